"""`verify` notices each way in which an exercise can fail its own claims."""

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
