"""docs/authoring-a-lab.md, run as it is written."""

import os
import re
import subprocess

import pytest

from classroom import share_builds

BLOCK = re.compile(r"(?:^`([^`\n]+)`\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def guide(warpbook, repo, cache, tmp_path_factory):
    """Saves each named block and runs each shell block. A text block is how the output before it ends."""
    folder, outputs = tmp_path_factory.mktemp("guide"), []
    share_builds(cache, folder / "marks")
    environment = {**os.environ, "PATH": f"{warpbook.path.parent}:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": ""}
    for name, language, text in BLOCK.findall((repo / "docs/authoring-a-lab.md").read_text()):
        if name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        elif language == "sh":
            ran = subprocess.run(["sh", "-ec", text], cwd=folder, env=environment, capture_output=True, text=True)
            assert ran.returncode == 0, ran.stdout + ran.stderr
            outputs.append(ran.stdout)
        else:
            assert outputs[-1].endswith(text), outputs[-1]
    return folder, outputs


def test_the_class_gets_its_known_marks(guide):
    folder, outputs = guide
    assert (folder / "marks/grades.csv").read_text().split()[1:] == [
        "ada,10,10", "bo,8,8", "cy,5,5", "di,6,6", "ed,3,3"]
    assert re.search(r"^ +0 +220 +\d+ +in total", outputs[0], re.MULTILINE)
    assert "Judged 0 distinct files" in outputs[-1]


def test_feedback_explains_the_deduction_the_goal_and_the_override(guide):
    def feedback(student):
        return " ".join((guide[0] / f"marks/feedback/{student}.txt").read_text().split())

    assert "-5 Race deduction: 50% of the 10 points from cases that race" in feedback("cy")
    assert "0 of 2 Goal on global_sectors: not met" in feedback("bo")
    assert "The course's staff set this mark: A correct design on paper." in feedback("ed")
    assert "equals" not in feedback("ada")


def test_hidden_cases_reach_only_the_staff(guide):
    folder = guide[0]
    shown = [*folder.glob("marks/feedback/*"), *(path for path in folder.glob("lab4/share/**/*") if path.is_file())]
    assert any(path.name == "smooth.h" for path in shown)
    assert not [path for path in shown
                if re.search(rb"last block that is not|than the radius|n: 300", path.read_bytes())]
    assert "a last block that is not full: out-of-bounds" in (folder / "marks/results.json").read_text()


def test_a_bundle_cannot_give_the_hidden_points(warpbook, guide):
    folder = guide[0]
    student = type(warpbook)(folder / "lab4/bin/warpbook", folder)
    assert student("init", "work").returncode == 0
    assert sorted(os.listdir(folder / "work/labs/smooth")) == ["smooth.cu", "smooth.h"]
    refused = student("grade", "class", "--out", "other")
    assert refused.returncode == 2 and "has no hidden cases here" in refused.stderr


def test_sources_are_collected_for_other_tools(guide):
    collected = guide[0] / "marks/collected-sources/smooth"
    assert sorted(os.listdir(collected)) == ["ada", "bo", "cy", "di"]
    assert (collected / "bo/smooth.cu").read_text() == (guide[0] / "class/bo/smooth.cu").read_text()


def test_shards_merge_to_the_same_results(warpbook, guide):
    folder = guide[0]
    for index in 1, 2:
        (folder / f"shard{index}").mkdir()
        subprocess.run(["cp", "-r", "marks/verdicts", f"shard{index}"], cwd=folder, check=True)
        warpbook("grade", "class", "--pack", "pack", "--assignment", "lab.yaml", "--out", f"shard{index}",
                 "--shard", f"{index}/2", cwd=folder)
    merged = warpbook("merge", "shard1", "shard2", "--out", "merged", "--overrides", "marks/overrides.yaml", cwd=folder)
    assert merged.returncode == 0, merged.stderr
    for name in "results.json", "review.csv", "feedback/di.txt":
        assert (folder / "merged" / name).read_text() == (folder / "marks" / name).read_text()
