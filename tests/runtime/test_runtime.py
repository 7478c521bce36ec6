"""The CUDA runtime and the host's side of the checker, through `warpbook check`."""

import re
import subprocess
from pathlib import Path

import pytest
import scenario

HERE = Path(__file__).resolve().parent
PROGRAMS = ["cublas", "driver", "hopper", "libraries", "memory", "registers", "repeats", "streams", "threads"]


def run(warpbook, program, name, *flags):
    return warpbook.json("check", "--gpu=off", *flags, HERE / f"{program}.cu", "--", name)


def timeline_of(verdict):
    timeline = verdict["findings"][0]["timeline"]
    return [(timeline["lanes"][step["lane"]], step["what"], step["after"]) for step in timeline["steps"]]


@pytest.mark.parametrize("program", PROGRAMS)
def test_scenarios(warpbook, program):
    misses = scenario.misses(warpbook, HERE / f"{program}.cu")
    assert not misses, misses


@pytest.mark.parametrize("program", ["error_codes", "hopper_answers"])
def test_calls_answer_as_on_a_gpu(warpbook, program):
    answers = scenario.check(warpbook, HERE / f"{program}.cu")["stdout"].splitlines()
    if "cudaErrorInvalidDeviceFunction" in "".join(answers) or answers == ["needs CUDA 13"]:
        pytest.skip("the answers were recorded with CUDA 13")
    assert answers == (HERE / f"{program}.txt").read_text().splitlines()


def test_a_plain_program_needs_one_schedule(warpbook):
    verdict = scenario.check(warpbook, HERE / "streams.cu", "event_recorded_too_early", "fixed")
    assert verdict["judges"]["simulator"]["schedules"] == 1


def test_timeline_shows_the_wait_that_falls_short(warpbook):
    verdict = run(warpbook, "streams", "event_recorded_too_early")
    assert timeline_of(verdict) == [
        ("main thread", "cudaEventRecord", []),
        ("first", "record event", [0]),
        ("main thread", "launch fill", []),
        ("first", "kernel fill", [2]),
        ("main thread", "cudaStreamWaitEvent", []),
        ("second", "wait for event", [4, 1]),
        ("main thread", "launch add", []),
        ("second", "kernel add", [6]),
    ]
    assert [i for i, step in enumerate(verdict["findings"][0]["timeline"]["steps"]) if step["racing"]] == [3, 7]


def test_timeline_folds_a_loop(warpbook):
    steps = run(warpbook, "streams", "waits_for_the_wrong_stream_in_a_loop")["findings"][0]["timeline"]["steps"]
    assert [(step["what"], step.get("repeats", 0)) for step in steps] == [
        ("launch fill", 0), ("kernel fill", 0), ("cudaEventRecord", 20), ("record tick", 20),
        ("cudaStreamSynchronize(other)", 0), ("read", 0),
    ]


def test_timeline_shows_the_start_of_a_thread(warpbook):
    steps = timeline_of(scenario.check(warpbook, HERE / "threads.cu", "latch"))
    assert steps[:2] == [("main thread", "start host thread 1", []), ("host thread 1", "launch fill", [0])]


@pytest.mark.parametrize("name, expected", [
    ("overlap", {"device_waits": 1, "host_waits": 3, "streams_used": 3, "unordered_kernels": 2, "unordered_copies": 1,
                 "unfreed_allocations": 1, "host_made_outputs": 0, "own": 3}),
    ("overlap_with_useless_work", {"streams_used": 2, "unordered_kernels": 0, "unordered_copies": 0}),
    ("outputs", {"host_made_outputs": 2 + 3}),
    ("host_adds_up", {"words_read_by_host": 64 + 10}),
    ("waits_without_a_waiting_call", {"host_waits": 1}),
])
def test_measures(warpbook, name, expected):
    measures = run(warpbook, "driver", name)["measures"]
    assert {name: measures[name] for name in expected} == expected


@pytest.mark.parametrize("name, limit, budget", [
    ("endless_host_loop", "--max-host-steps=10000000", "host-steps"),
    ("spins_on_nothing", "--max-seconds=1", "seconds"),
])
def test_an_endless_host_loop_is_stopped_at_its_line(warpbook, name, limit, budget):
    findings = run(warpbook, "memory", name, limit)["findings"]
    assert [(f["kind"], f["budget"], f["sites"][0]["function"]) for f in findings] == [("limit", budget, f"run_{name}")]


@pytest.mark.parametrize("name", ["too_much_memory", "new_runs_out_of_memory", "malloc_runs_out_of_memory"])
def test_running_out_of_memory_is_unchecked(warpbook, name):
    verdict = run(warpbook, "memory", name)
    assert verdict["verdict"] == "unchecked"
    assert [(f["budget"], f["sites"][0]["function"]) for f in verdict["findings"]] == [("memory", f"run_{name}")]


def test_timeline_puts_a_dependent_kernel_beside_its_primary(warpbook):
    assert timeline_of(scenario.check(warpbook, HERE / "hopper.cu", "dependent_does_not_wait")) == [
        ("main thread", "launch step", []), ("stream", "kernel step", [0]),
        ("main thread", "launch step", []), ("stream, started early", "kernel step", [2]),
    ]


def test_only_launches_that_can_start_early_are_counted(warpbook):
    assert scenario.check(warpbook, HERE / "hopper.cu", "only_a_kernel_is_overtaken")["measures"]["early_launches"] == 1


def test_a_timing_loop_runs_its_first_and_last_launch_and_counts_all(warpbook):
    once, often = (scenario.check(warpbook, HERE / "repeats.cu", *name) for name in (["one_launch"], ["timing_loop"]))
    assert often["measures"]["launches"] == 20
    assert often["measures"]["global_loads"] == 20 * once["measures"]["global_loads"]


def test_every_wrapped_call_is_defined(build):
    library = build / "lib" / "warpbook"
    symbols = subprocess.run(["nm", "-D", library / "libwarpbook-sim.so"], capture_output=True, text=True).stdout
    wrapped = re.findall(r"--wrap=(\S+)", (library / "link-flags").read_text())
    assert sorted(wrapped) == sorted(re.findall(r" T __wrap_(\S+)", symbols))
