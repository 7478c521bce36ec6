"""`verify` notices each way in which an exercise can fail its own claims."""

import json
import shutil

import pytest

YAML = "exercises/trial/flip/exercise.yaml"
ANSWERS = "solutions/trial/flip/answers.yaml"


def test_a_sound_exercise_verifies(warpbook, flip):
    report = warpbook.json("--pack", flip.arguments("")[1], "verify", "--gpu=off", "flip")
    (exercise,) = report["exercises"]
    assert exercise["holds"]
    assert [(answer["name"], answer["seed"], answer["verdict"]) for answer in exercise["answers"]] == [
        ("starter", 1, "fail"),
        ("model", 1, "pass"),
        ("fence", 1, "fail"),
        ("model", 2, "pass"),
        ("model", 3, "pass"),
    ]


@pytest.mark.parametrize(
    "file, old, new, complaint",
    [
        (YAML, "[shared-race]", "[shared-race, wrong-result]", "its root causes are shared-race"),
        (YAML, "at_most: 8", "at_most: 1", "model should pass, but fails with goal-missed"),
        (ANSWERS, "__threadfence_block();", "__syncthreads_or(0);", "fence should fail with shared-race, but passes"),
        (ANSWERS, "[shared-race]", "[deadlock]", "fence should fail with deadlock, but gets shared-race"),
        (ANSWERS, 'find: "__sync', 'find: "no__sync', "answers.yaml"),
    ],
)
def test_a_false_claim_is_reported(warpbook, changed_pack, file, old, new, complaint):
    result = warpbook("--pack", changed_pack(file, old, new), "verify", "--gpu=off", "--seeds=1", "flip")
    assert result.returncode == 1
    assert complaint in result.stdout and "0 of 1 exercises verified" in result.stdout


def test_stated_causes_are_held_to(warpbook, changed_pack):
    def verify(pack, answer):
        return warpbook("--pack", pack, "verify", "--gpu=off", "--seeds=1", "--json", "--answer", answer, "flip")

    changed_pack(YAML, "at_most: 8", "at_most: 1")
    changed_pack(ANSWERS, "__threadfence_block();", "__syncthreads();")
    pack = changed_pack(ANSWERS, "[shared-race]", "goal-missed\n    cause: above-goal")
    (answer,) = json.loads(verify(pack, "fence").stdout)["exercises"][0]["answers"]
    assert (answer["name"], answer["causes"], answer["complaint"]) == ("fence", ["above-goal"], None)
    result = verify(changed_pack(YAML, "cases:", "cause: above-goal\ncases:"), "starter")
    assert result.returncode == 1 and "should get the cause above-goal, but gets" in result.stdout
    assert "no answer named fense" in verify(pack, "fense").stdout


def test_a_header_that_grading_would_hide_is_refused_until_its_folder_is_named(warpbook, changed_pack, tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/lab.h").write_text("#define LAB 1\n")
    pack = changed_pack("solutions/trial/flip/flip.cu", "__global__",
                        f'#include "{tmp_path}/include/lab.h"\n__global__')
    command = ["--pack", pack, "verify", "--gpu=off", "--seeds=1", "--answer=model", "flip"]
    result = warpbook(*command)
    assert result.returncode == 1 and "lab.h, which `grade` would not let the compiler read" in result.stdout

    changed_pack(YAML, "cases:", f"nvcc_flags: [-I{tmp_path}/include]\ncases:")
    assert warpbook(*command).returncode == 0
    (tmp_path / "class/ana").mkdir(parents=True)
    shutil.copy(pack / "solutions/trial/flip/flip.cu", tmp_path / "class/ana")
    result = warpbook("--pack", pack, "grade", tmp_path / "class", "--exercise=flip", "--gpu=off",
                      "--out", tmp_path / "out")
    assert result.returncode == 0, result.stderr
    assert '"pass"' in (tmp_path / "out/results.json").read_text()
