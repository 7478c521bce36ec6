"""Hopper's instructions give a GPU's results, and each misuse gets its cause."""

from pathlib import Path

import scenario

HERE = Path(__file__).parent


def test_results_are_those_of_a_gpu(warpbook):
    verdict = scenario.check(warpbook, HERE / "recorded.cu")
    assert (verdict["verdict"], verdict["findings"]) == ("pass", [])
    assert verdict["stdout"].splitlines() == (HERE / "recorded.txt").read_text().splitlines()


def test_faults(warpbook):
    misses = scenario.misses(warpbook, HERE / "faults.cu")
    assert not misses, misses
