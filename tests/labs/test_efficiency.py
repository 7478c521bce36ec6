"""Bank conflicts, sectors and divergent branches: against hand counts, and as goals."""

import json
import re
from pathlib import Path

import pytest

PROGRAM = Path(__file__).with_name("efficiency.cu")
MEASURES = "bank_conflicts", "global_sectors", "divergent_branches"


def test_each_line_has_its_hand_count(warpbook):
    expected = {}
    for number, line in enumerate(PROGRAM.read_text().splitlines(), 1):
        counts = re.search(r"// (\d+) (\d+) (\d+)$", line)
        expected |= {(number, name): int(n) for name, n in zip(MEASURES, counts.groups() if counts else ()) if n != "0"}
    verdict = warpbook.json("check", "--gpu=off", "--efficiency", PROGRAM)
    assert verdict["verdict"] == "pass"
    assert {(cost["line"], cost["measure"]): cost["total"] for cost in verdict["efficiency"]} == expected
    for name in MEASURES:
        assert verdict["measures"][name] == sum(n for (_, measure), n in expected.items() if measure == name)


def test_the_costs_stand_beside_the_source(warpbook):
    shown = warpbook("check", "--gpu=off", "--efficiency", PROGRAM).stdout
    assert re.search(r"^ +31 +4 +\d+ . out\[threadIdx.x\] = tile\[32 \* threadIdx.x\];", shown, re.MULTILINE)


def test_a_run_that_does_not_ask_measures_nothing(warpbook, repo):
    verdict = warpbook.json("run", "first-race", "--gpu=off",
                            "--file", repo / "solutions/start/first-race/first-race.cu")
    assert verdict["verdict"] == "pass" and "efficiency" not in verdict and not set(MEASURES) & set(verdict["measures"])


@pytest.mark.parametrize("exercise, edits, expected", [
    ("tile-columns", {"[TILE + 1]": "[TILE]"},
     ["bank conflicts is 3968", "One warp reads shared memory on line 19", "lanes 0 1 2 3 4", "takes 32 passes"]),
    ("warp-per-row", {"col = lane; col < cols; col += 32": "col = 8 * lane; col < min(cols, 8 * lane + 8); col++"},
     ["8192 of them, where 1024 would hold the same bytes", "byte 32 | 1 . . . . . . . |", "this access needs 32"]),
    ("idle-lanes", {"THREADS / 2; step > 0; step /= 2": "1; step < THREADS; step *= 2",
                    "t < step": "t % (2 * step) == 0"},
     ["at a branch is 192", "One warp at the branch on line 13"]),
])
def test_a_missed_goal_draws_the_lanes(warpbook, repo, tmp_path, exercise, edits, expected):
    text = (repo / f"solutions/efficiency/{exercise}/{exercise}.cu").read_text()
    for old, new in edits.items():
        text = text.replace(old, new)
    (tmp_path / "answer.cu").write_text(text)
    ran = warpbook("run", exercise, "--gpu=off", "--file", tmp_path / "answer.cu", env={"LC_ALL": "C"})
    assert ran.returncode == 1 and "Failed: goal-missed" in ran.stdout
    assert not [words for words in expected if words not in " ".join(ran.stdout.split())], ran.stdout


def test_json_has_the_totals_unless_they_are_turned_off(warpbook):
    asked = warpbook.json("check", "--gpu=off", "--efficiency", PROGRAM)["measures"]
    assert json.loads(warpbook("check", "--gpu=off", "--json", PROGRAM).stdout)["measures"] == asked
    assert not set(MEASURES) & set(warpbook.json("check", "--gpu=off", PROGRAM)["measures"])
