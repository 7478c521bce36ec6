"""Each scenario of the programs beside this file gets exactly the root causes that it states."""

import json
import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SCENARIO = re.compile(r'^SCENARIO\((\w+), "([^"]*)"(?:, "([^"]*)")?\)', re.MULTILINE)


def mismatch(verdict, expected, words):
    findings = verdict["findings"]
    roots = {f["kind"] for f in findings if f["severity"] == "error" and "consequence_of" not in f}
    notes = {f"note:{f['kind']}" for f in findings if f["severity"] == "note"}
    got = " ".join(sorted(roots or notes)) or "clean"
    told = json.dumps(findings[0]) if findings else verdict["stdout"]
    outcome = "unchecked" if expected == "unsupported" else "fail" if roots else "pass"
    if got == expected and words in told and verdict["verdict"] == outcome:
        return None
    return f"expected {expected} with {words!r}, got {got}: {[(f['message'], f.get('cause')) for f in findings]}"


@pytest.mark.parametrize("program", sorted(HERE.glob("*.cu")), ids=lambda path: path.stem)
def test_scenarios(warpbook, program):
    """One test for a program, so that only one worker compiles it."""
    scenarios = SCENARIO.findall(program.read_text())
    assert len(scenarios) == program.read_text().count("\nSCENARIO(")
    misses = []
    for name, expected, words in scenarios:
        verdict = warpbook.json("check", "--json", "--gpu=off", program, "--", name)
        if why := mismatch(verdict, expected, words):
            misses.append(f"{name}: {why}")
    assert not misses, "\n".join(misses)
