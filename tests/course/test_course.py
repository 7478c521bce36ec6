"""The built-in course: every exercise proves its claims, and its teaching material is complete."""

import json
import re
from pathlib import Path

import pytest

REPO = Path(__file__).resolve().parents[2]
CHAPTERS = sorted(path.name for path in (REPO / "exercises").iterdir())
THE_FIVE_CASES = """
    spare-threads load-then-scale flat-index all-fifteen
    block-broadcast neighbour-hits tile-edge barrier-in-helper debug-log
    write-back back-edge barrier-in-branch not-the-kernel
    uneven-rounds shared-counter fence-is-no-barrier
    wrong-stream other-thread no-sledgehammer
""".split()


@pytest.fixture(scope="module")
def exercises(warpbook):
    return warpbook.json("list")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_chapter_verifies(warpbook, exercises, chapter):
    ids = [exercise["id"] for exercise in exercises if exercise["chapter"] == chapter]
    result = warpbook("verify", "--gpu=off", "--json", *ids, timeout=1800)
    assert result.stdout, result.stderr
    proofs = json.loads(result.stdout)["exercises"]
    complaints = [
        f"{proof['id']} {claim.get('name', '')}: {claim['complaint']}"
        for proof in proofs
        for claim in [proof, *proof["answers"]]
        if claim["complaint"]
    ]
    assert complaints == []
    assert result.returncode == 0
    assert [proof["id"] for proof in proofs] == ids
    for proof in proofs:
        wrong = [answer for answer in proof["answers"] if answer["role"] == "wrong"]
        assert len(wrong) >= 2, proof["id"]


def test_course_holds_the_five_cases_and_more(exercises):
    ids = [exercise["id"] for exercise in exercises]
    assert set(THE_FIVE_CASES) <= set(ids)
    assert len(ids) >= 40


def test_every_exercise_has_its_place_in_the_book(exercises):
    listed = re.findall(r"^ {6}- (\S+)$", (REPO / "content/book.yaml").read_text(), re.MULTILINE)
    assert listed == [exercise["id"] for exercise in exercises]


def test_every_chapter_has_a_lesson():
    assert sorted(path.stem for path in (REPO / "content/lessons").glob("*.md")) == CHAPTERS


def test_every_exercise_has_three_hints():
    for path in REPO.glob("exercises/*/*/exercise.yaml"):
        hints = path.read_text().partition("\nhints:\n")[2].partition("\ndebrief:")[0]
        assert len(re.findall(r"^  - ", hints, re.MULTILINE)) == 3, path


def test_starters_fit_a_small_terminal(exercises):
    for exercise in exercises:
        assert max(map(len, Path(exercise["starter"]).read_text().splitlines())) <= 80, exercise["id"]


def test_only_the_first_starters_point_at_their_fault(exercises):
    marked = [exercise for exercise in exercises if "TODO" in Path(exercise["starter"]).read_text()]
    assert marked == exercises[:2]


def test_the_table_in_the_docs_matches_the_course(exercises):
    rows = re.findall(r"^\|[^|]*\| `([a-z-]+)` \|[^|]*\| (\w+) \| ([^|]*) \|", (REPO / "docs/exercises.md").read_text(),
                      re.MULTILINE)
    assert rows == [(each["id"], each["form"], ", ".join(each["fails_with"])) for each in exercises]
