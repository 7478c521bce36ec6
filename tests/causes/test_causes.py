"""Every cause has a page, and each cause of a race is given where it is true and goes away with its remedy."""

import re
from pathlib import Path

import scenario

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
AREAS = [path.stem.removeprefix("causes_") for path in ROOT.glob("runner/finding/causes_*.def")]


def causes_of(area):
    return re.findall(r'^CAUSE\(\s*\w+,\s*"([^"]+)"', (ROOT / f"runner/finding/causes_{area}.def").read_text(), re.M)


def test_races(warpbook):
    misses = scenario.misses(warpbook, HERE / "races.cu")
    assert not misses, misses


def test_every_cause_of_the_simulators_has_a_scenario():
    stated = {name for path in HERE.parent.glob("*/*.cu")
              for name in re.findall(r"[a-z]/([a-z-]+)[ \"]", path.read_text())}
    assert {name for area in AREAS if area != "judge" for name in causes_of(area)} - stated == set()


def test_every_cause_has_one_name_and_one_page():
    names = [name for area in AREAS for name in causes_of(area)]
    kinds = {page.stem for page in (ROOT / "content/findings").glob("*.md")}
    assert len(set(names) - kinds) == len(names)
    for area in AREAS:
        assert {page.stem for page in (ROOT / "content/causes" / area).glob("*.md")} == set(causes_of(area))


def test_explain_lists_and_shows_causes(warpbook):
    titles = dict(line.split(maxsplit=1) for line in warpbook("explain", "causes").stdout.splitlines())
    assert set(titles) == {name for area in AREAS for name in causes_of(area)}
    assert titles["update-not-atomic"] in warpbook("explain", "update-not-atomic").stdout
    assert "did you mean 'missing-barrier'" in warpbook("explain", "missing-barier").stderr
