"""Programs written as tuned code is pass, with the bits that a GPU gave, and need each of their waits (tuned.h)."""

import re
from pathlib import Path

import pytest

import scenario

PROGRAMS = sorted(Path(__file__).parent.glob("*.cu"))


def root_findings(verdict):
    roots = [f for f in verdict["findings"] if f["severity"] == "error" and "consequence_of" not in f]
    return {scenario.spell(finding, with_cause) for finding in roots for with_cause in (False, True)}


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_it_matches_the_gpu_and_each_omission_is_caught(warpbook, program):
    text = program.read_text()
    verdict = scenario.check(warpbook, program)
    assert (verdict["verdict"], verdict["findings"]) == ("pass", [])
    assert f"// recorded: {verdict['stdout']}" in text

    needed = re.findall(r'NEEDED\(\s*(\d+),\s+"([^"]*)"', text)
    assert len(dict(needed)) == text.count("NEEDED(") > 0
    found = {number: root_findings(scenario.check(warpbook, program, number)) for number, _ in needed}
    assert [(number, expected, found[number]) for number, expected in needed if expected not in found[number]] == []
