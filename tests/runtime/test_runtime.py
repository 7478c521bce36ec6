"""Runs the scenarios beside this file on the simulator, as docs/simulator-protocol.md has the judge do it."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
SCHEDULES = range(5)
TWIN_MAKERS = re.compile(r"\b(fixed|hand_over\w*|during_a_kernel)\b")


@dataclass(frozen=True)
class Scenario:
    program: str
    name: str
    expectation: str
    has_twin: bool
    marked: frozenset

    def __str__(self):
        return f"{self.program}-{self.name}"


def scenarios():
    for path in sorted(HERE.glob("*.cu")):
        text = path.read_text()
        for match in re.finditer(r"^(?:// expect: (.*)\n)?SCENARIO\((\w+)\)\n((?s:.*?))^}", text, re.MULTILINE):
            first = text.count("\n", 0, match.start(3)) + 1
            marked = frozenset(n for n, line in enumerate(match[3].split("\n"), first) if line.endswith("// !"))
            yield Scenario(path.stem, match[2], match[1] or "", bool(TWIN_MAKERS.search(match[3])), marked)


class Simulator:
    def __init__(self, nvcc, library, folder):
        self.nvcc, self.library, self.folder = nvcc, library, folder
        self.attempted = set()

    def program(self, name):
        if name not in self.attempted:
            self.attempted.add(name)
            self.build(name)
        return self.folder / name

    def build(self, name):
        source, program = HERE / f"{name}.cu", self.folder / name
        flags = "".join(re.findall(r"^// flags: (.*)", source.read_text())).split() or ["-std=c++17"]
        host = "-fsanitize=thread,-Wno-tsan,--param=tsan-distinguish-volatile=1"
        subprocess.run(
            [self.nvcc, "-gencode", "arch=compute_80,code=compute_80", "-G", "-g", "--no-compress",
             "-U__CUDACC_DEBUG__", "-c", "-Xcompiler", host, *flags, source, "-o", f"{program}.o"],
            check=True,
        )
        subprocess.run(
            ["g++", f"{program}.o", f"@{self.library}/link-flags", f"-L{self.library}", f"-Wl,-rpath,{self.library}",
             "-lwarpbook-sim", "-pthread", "-o", program],
            check=True,
        )

    def start(self, name, arguments, schedule, report):
        settings = {
            "report_fd": report.fileno(),
            "schedule": schedule,
            "seed": 1,
            "toolkit": ["/usr/include", "/usr/lib", str(Path(self.nvcc).resolve().parent.parent)],
            "limits": {"host_steps": 100_000_000},
        }
        return subprocess.Popen(
            [self.program(name), *arguments],
            env={"WARPBOOK_SIM": json.dumps(settings)},
            pass_fds=[report.fileno()],
            stdout=subprocess.PIPE,
            errors="replace",
        )

    def run(self, name, *arguments, schedule=0, meanwhile=None):
        """The report, with the program's `stdout` and `status` added."""
        with tempfile.TemporaryFile() as report, self.start(name, arguments, schedule, report) as process:
            try:
                if meanwhile:
                    meanwhile(process)
                stdout, _ = process.communicate(timeout=300)
            finally:
                process.kill()
            report.seek(0)
            return {**json.load(report), "stdout": stdout, "status": process.returncode}


@pytest.fixture(scope="module")
def simulator(build, cache, tmp_path_factory):
    homes = [os.environ.get("CUDA_HOME", ""), "/usr/local/cuda", cache / "warpbook" / "cuda"]
    path = os.pathsep.join([os.environ["PATH"], *(f"{home}/bin" for home in homes)])
    nvcc = shutil.which(os.environ.get("NVCC", "nvcc"), path=path)
    assert nvcc, "there is no nvcc"
    return Simulator(nvcc, build / "lib" / "warpbook", tmp_path_factory.mktemp("runtime"))


def first_findings(simulator, scenario):
    """Those of the first schedule that has any, trying only as many as the reports ask for."""
    schedule, needed = 0, 1
    while schedule < needed:
        report = simulator.run(scenario.program, scenario.name, schedule=schedule)
        if report["findings"]:
            return report["findings"]
        schedule, needed = schedule + 1, max(needed, report["schedules"])
    return []


@pytest.mark.parametrize("scenario", [s for s in scenarios() if s.expectation], ids=str)
def test_fault_is_found_and_explained(simulator, scenario):
    kind, words = scenario.expectation.split(", ", 1)
    findings = first_findings(simulator, scenario)
    severity = "note" if kind.startswith("note ") else "error"
    roots = [f for f in findings if "consequence_of" not in f]
    assert {(f["kind"], f["severity"]) for f in roots} == {(kind.removeprefix("note "), severity)}, findings
    assert words in roots[0]["message"] + roots[0].get("cause", "")
    assert scenario.marked <= {site["line"] for finding in roots for site in finding["sites"]}


@pytest.mark.parametrize("scenario", [s for s in scenarios() if s.has_twin or not s.expectation], ids=str)
def test_right_program_is_left_alone(simulator, scenario):
    for schedule in SCHEDULES:
        report = simulator.run(scenario.program, scenario.name, "fixed", schedule=schedule)
        assert (report["findings"], report["status"], report["ended"]) == ([], 0, "exit"), report["stdout"]


def test_calls_answer_as_on_a_gpu(simulator):
    report = simulator.run("error_codes")
    recorded = (HERE / "error_codes.txt").read_text()
    if "release 12" in subprocess.run([simulator.nvcc, "--version"], capture_output=True, text=True).stdout:
        pytest.skip("the answers were recorded with CUDA 13")
    assert report["stdout"].splitlines() == recorded.splitlines()


def test_a_plain_program_needs_one_schedule(simulator):
    assert simulator.run("streams", "event_recorded_too_early", "fixed")["schedules"] == 1


def test_a_drawn_schedule_repeats_exactly(simulator):
    first, second = (simulator.run("threads", "readers_are_not_ordered", schedule=3) for _ in range(2))
    assert first["findings"] and first == second


def test_timeline_shows_the_wait_that_falls_short(simulator):
    timeline = simulator.run("streams", "event_recorded_too_early")["findings"][0]["timeline"]
    steps = [(timeline["lanes"][s["lane"]], s["what"], s["after"], s["racing"]) for s in timeline["steps"]]
    assert steps == [
        ("main thread", "cudaEventRecord", [], False),
        ("first", "record event", [0], False),
        ("main thread", "launch fill", [], False),
        ("first", "kernel fill", [2], True),
        ("main thread", "cudaStreamWaitEvent", [], False),
        ("second", "wait for event", [4, 1], False),
        ("main thread", "launch add", [], False),
        ("second", "kernel add", [6], True),
    ]


def test_timeline_shows_the_start_of_a_thread(simulator):
    timeline = simulator.run("threads", "latch")["findings"][0]["timeline"]
    steps = [(timeline["lanes"][s["lane"]], s["what"], s["after"]) for s in timeline["steps"]]
    assert steps[:2] == [("main thread", "start host thread 1", []), ("host thread 1", "launch fill", [0])]


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_measures_do_not_depend_on_the_schedule(simulator, schedule):
    expected = {
        "device_waits": 1, "host_waits": 3, "streams_used": 3, "unordered_kernels": 2, "unordered_copies": 1,
        "unfreed_allocations": 1, "host_made_outputs": 0, "own": 3,
    }
    measures = simulator.run("driver", "overlap", schedule=schedule)["measures"]
    assert {name: measures[name] for name in expected} == expected


def test_host_made_outputs_follow_copies(simulator):
    assert simulator.run("driver", "outputs")["measures"]["host_made_outputs"] == 2 + 3


def test_loop_without_accesses_is_reported_on_request(simulator):
    def stop(process):
        assert process.stdout.readline() == "spinning\n"
        process.send_signal(signal.SIGTERM)

    report = simulator.run("memory", "spins_on_nothing", meanwhile=stop)
    assert report["ended"] == "stopped"
    assert [(f["kind"], bool(f["sites"])) for f in report["findings"]] == [("limit", True)]


def test_every_wrapped_call_is_defined(build):
    library = build / "lib" / "warpbook"
    symbols = subprocess.run(["nm", "-D", library / "libwarpbook-sim.so"], capture_output=True, text=True).stdout
    wrapped = re.findall(r"--wrap=(\S+)", (library / "link-flags").read_text())
    assert sorted(wrapped) == sorted(re.findall(r" T __wrap_(\S+)", symbols))
