"""The GPU's part of a verdict, with a stand-in driver and real recordings of compute-sanitizer."""

import itertools
import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent

# Answers for one tool with one recording, and for the others with the clean one.
SANITIZER = """#!/bin/sh
name=clean
[ "$2" = "$FAKE_TOOL" ] && name=$FAKE_RECORDING
cp "{recordings}/$name.xml" "$5"
cp "{recordings}/$name.log" "$7"
"""


@pytest.fixture(scope="session")
def fakes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fake-gpu")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", folder / "libcuda.so.1", HERE / "fake_gpu.c"], check=True)
    (folder / "sanitizer").write_text(SANITIZER.format(recordings=HERE / "sanitizer"))
    (folder / "sanitizer").chmod(0o755)
    return folder


@pytest.fixture
def machine(fakes, tmp_path):
    """The environment of a machine whose GPU behaves so. Each is a new machine to the cache."""

    def environment(mode="sound", **more):
        return {
            "LD_LIBRARY_PATH": f"{fakes}:{tmp_path}",
            "LD_PRELOAD": str(fakes / "libcuda.so.1"),
            "ASAN_OPTIONS": f"{os.environ.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0",
            "COMPUTE_SANITIZER": str(fakes / "sanitizer"),
            "CUDA_VISIBLE_DEVICES": "0",
            "FAKE_GPU": mode,
            "FAKE_GPU_LOG": str(tmp_path / "launches"),
            **more,
        }

    return environment


def launches(tmp_path):
    return (tmp_path / "launches").read_text().split() if (tmp_path / "launches").exists() else []


def test_twenty_runs_in_one_process(flip, machine, tmp_path):
    verdict = flip(flip.solution, "--gpu=require", env=machine())
    assert verdict["verdict"] == "pass"
    assert verdict["gpu"] == {
        "device": "Fake GPU",
        "runs": 20,
        "wrong_runs": 0,
        "sanitizer": "clean",
        "sanitizer_detail": None,
    }
    assert len(launches(tmp_path)) == 40 and len(set(launches(tmp_path))) == 1


def test_a_race_is_launched_and_fails_though_every_run_is_right(flip, machine):
    racy = flip.edited("    out[t] =", "    tile[0] = in[0];\n    out[t] =")
    verdict = flip(racy, "--gpu=auto", env=machine(FAKE_TOOL="racecheck", FAKE_RECORDING="race"))
    assert (verdict["verdict"], verdict["gpu"]["wrong_runs"], verdict["gpu"]["sanitizer"]) == ("fail", 0, "reported")
    assert not verdict["review"]


def test_what_could_fault_is_not_launched(flip, machine, tmp_path):
    verdict = flip(flip.edited("out[t] =", "out[t + 1] ="), "--gpu=auto", env=machine())
    assert (verdict["roots"], verdict["judges"]["gpu"]["status"]) == (["out-of-bounds"], "not-launched")
    assert verdict["gpu"] is None and not launches(tmp_path)


@pytest.mark.parametrize("mode, kind, runs, wrong", [("flaky", "wrong-result", 20, 4), ("faulting", "crash", 1, 1)])
def test_going_wrong_on_the_gpu_fails(flip, machine, mode, kind, runs, wrong):
    verdict = flip(flip.solution, "--gpu=auto", env=machine(mode))
    assert (verdict["status"], verdict["roots"], verdict["findings"][0]["judge"]) == (1, [kind], "gpu")
    assert (verdict["gpu"]["runs"], verdict["gpu"]["wrong_runs"]) == (runs, wrong)


def test_a_full_gpu_is_neither_a_pass_nor_the_learners_fault(flip, machine):
    verdict = flip(flip.solution, "--gpu=auto", env=machine("full"))
    assert (verdict["verdict"], verdict["status"], verdict["findings"], verdict["gpu"]) == ("unchecked", 3, [], None)
    assert "out of memory" in verdict["problem"]


@pytest.mark.parametrize(
    "mode, more, words",
    [
        ("sound", {"CUDA_VISIBLE_DEVICES": ""}, "CUDA_VISIBLE_DEVICES"),
        ("old-driver", {}, "supports CUDA 11.8, which is older than nvcc"),
        ("old-card", {}, "compute capability 6.0"),
        ("mismatched", {}, "through the NVIDIA driver"),
    ],
)
def test_a_gpu_that_will_never_do_matters_only_if_required(warpbook, flip, machine, mode, more, words):
    environment = machine(mode, **more)
    verdict = flip(flip.solution, "--gpu=auto", env=environment)
    assert (verdict["verdict"], verdict["gpu"]) == ("pass", None)
    assert words in verdict["judges"]["gpu"]["reason"]
    assert flip(flip.solution, "--gpu=require", env=environment)["status"] == 3
    doctor = warpbook("doctor", env=environment)
    assert doctor.returncode == 0 and words in doctor.stdout


def test_an_exercise_may_need_a_newer_gpu_or_none(flip, machine, changed_pack):
    yaml = "exercises/trial/flip/exercise.yaml"
    pack = changed_pack(yaml, "form:", "min_compute_capability: 9.0\nform:")
    assert "needs 9.0" in flip(flip.solution, "--gpu=auto", pack=pack, env=machine())["judges"]["gpu"]["reason"]
    changed_pack(yaml, "form:", "simulator_only: true\nform:")
    verdict = flip(flip.solution, "--gpu=require", pack=pack, env=machine())
    assert (verdict["verdict"], verdict["gpu"]) == ("pass", None)


@pytest.mark.parametrize(
    "tool, recording, kind, lines",
    [
        ("racecheck", "race", "shared-race", [7, 8]),
        ("memcheck", "overrun", "out-of-bounds", [13]),
        ("initcheck", "unwritten", "uninitialized-read", [18]),
        ("memcheck", "api", "api-error", []),
    ],
)
def test_what_the_sanitizer_alone_reports_is_a_note_for_review(flip, machine, tool, recording, kind, lines):
    verdict = flip(flip.solution, "--gpu=auto", env=machine(FAKE_TOOL=tool, FAKE_RECORDING=recording))
    assert (verdict["verdict"], verdict["review"], verdict["gpu"]["sanitizer_detail"]) == ("pass", True, tool)
    note = verdict["findings"][0]
    assert (note["kind"], note["severity"], [site["line"] for site in note["sites"]]) == (kind, "note", lines)


def test_a_sanitizer_that_checked_nothing_did_not_run(flip, machine):
    verdict = flip(flip.solution, "--gpu=auto", env=machine(FAKE_TOOL="synccheck", FAKE_RECORDING="no-cuda"))
    assert (verdict["verdict"], verdict["gpu"]["sanitizer"], verdict["findings"]) == ("pass", "not-run", [])


def test_users_take_turns(warpbook, flip, machine, tmp_path):
    environment = {**os.environ, **machine("slow")}
    commands = [flip.arguments(flip.solution, "--gpu=require", f"--seed={n}", name=f"{n}/a.cu") for n in range(3)]
    judges = [subprocess.Popen([warpbook.path, *words], env=environment, stdout=subprocess.PIPE) for words in commands]
    assert [(judge.communicate(), judge.returncode)[1] for judge in judges] == [0, 0, 0]
    assert [len(list(turn)) for _, turn in itertools.groupby(launches(tmp_path))] == [40, 40, 40]
