"""`check --build`, on projects as their owners keep them."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("project_builds")
SAMPLE = Path(__file__).parent / "sample"


def contents(folder):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def project(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "my course")
    return tmp_path / "my course" / "app"


@pytest.fixture
def check(warpbook):
    """Checks a project, and that its folder and the one above stay as they were."""

    def run(folder, command, program, *words):
        before = contents(folder.parent)
        flags = ["--json", "--gpu=off"]
        result = warpbook("check", *flags, "--build", command, program, *words, cwd=folder)
        assert contents(folder.parent) == before and result.stdout, result.stderr
        return {**json.loads(result.stdout), "status": result.returncode}

    return run


@pytest.fixture
def folder(tmp_path):
    """Makes a project from a few texts."""

    def make(**files):
        (tmp_path / "small").mkdir()
        for name, text in files.items():
            (tmp_path / "small" / name.replace("_", ".")).write_text(text)
        return tmp_path / "small"

    return make


def places(verdict):
    return {(site["file"], site["line"]) for site in verdict["findings"][0]["sites"]}


def test_a_makefile_with_libraries_relocatable_code_and_data(check, project):
    subprocess.run(["make", "-s", "data.o", "lib/libpeek.so"], cwd=project, check=True)  # left from an earlier build
    verdict = check(project, 'make NVCC="$(command -v nvcc)"', "./app", "--", "right")
    assert (verdict["verdict"], verdict["stdout"], verdict["findings"]) == ("pass", "42\n", [])
    assert {source["name"] for source in verdict["sources"]} == {"main.cu", "data.c", "lib/device.cu", "lib/shared.cpp"}
    assert verdict["measures"]["launches"] == 1


def test_a_race_is_shown_in_the_projects_own_header(check, project):
    verdict = check(project, "make", "app", "--", "device-race")
    assert (verdict["findings"][0]["kind"], places(verdict)) == ("global-race", {("include/bump.h", 4)})
    assert {"name": "include/bump.h", "text": (project / "include/bump.h").read_text()} in verdict["sources"]


def test_cmake_and_a_race_in_a_shared_library(check, project):
    verdict = check(project, "cmake -B build && cmake --build build", "build/app", "--", "host-race")
    assert verdict["findings"][0]["kind"] == "host-race" and ("lib/shared.cpp", 5) in places(verdict)
    assert verdict["judges"]["simulator"]["architecture"] == "compute_90"


def test_a_build_that_names_its_folder_by_the_full_path_still_writes_in_the_copy(check, folder):
    small = folder(main_cpp='#include <cstdio>\nint main(int, char **argv) { return !fopen(argv[1], "w"); }')
    (small / "Makefile").write_text(f"all:\n\tcd {small} && {shutil.which('g++')} -o {small}/app main.cpp\n")
    assert check(small, "make", small / "app", "--", small / "out.txt")["verdict"] == "pass"


def test_code_that_the_build_does_not_compile_is_not_trusted(check, folder):
    small = folder(main_cpp="int given();\nint main() { return given(); }", given_cpp="int given() { return 0; }")
    subprocess.run("g++ -g -c given.cpp && ar rcs libgiven.a given.o", shell=True, cwd=small, check=True)
    verdict = check(small, "g++ main.cpp -L. -lgiven -lm", "a.out")
    (finding,) = verdict["findings"]
    assert (verdict["status"], finding["cause_id"]) == (3, "not-instrumented") and "libgiven.a" in finding["message"]


def test_nor_is_code_that_switches_the_instrumentation_off(check, folder):
    verdict = check(folder(main_cpp="\n__attribute__((no_sanitize_thread)) int main() {}"), "g++ main.cpp", "a.out")
    assert (verdict["status"], places(verdict)) == (3, {("main.cpp", 2)})


def test_a_build_that_fails_says_whose_fault_it_is(check, folder):
    small = folder(wrong_cpp="int main()\n{\n    return x;\n}", alone_cpp="int f();\nint main() { f(); }",
                   ok_c="int main() {}")
    verdict = check(small, "g++ wrong.cpp", "a.out")
    assert (verdict["status"], places(verdict)) == (1, {("wrong.cpp", 3)})
    verdict = check(small, "g++ alone.cpp", "a.out")
    assert verdict["status"] == 1 and "undefined reference to `f()'" in verdict["findings"][0]["message"]
    for command, said in [("make", "no makefile found"), ("cc -o other ok.c", "did not make a.out. It linked other.")]:
        verdict = check(small, command, "a.out")
        assert verdict["status"] == 2 and said in verdict["problem"]


def test_what_no_gpu_would_accept_does_not_build(check, folder):
    small = folder(big_cu="__global__ void big(int *p) { __shared__ int s[16384]; s[*p] = 1; *p = s[1]; }\n"
                          "int main() {}")
    (finding,) = check(small, "nvcc big.cu", "a.out")["findings"]
    assert finding["kind"] == "compile-error" and "too much shared data" in finding["message"]


def test_a_folder_past_the_limit_is_refused_before_it_is_copied(warpbook, folder):
    small = folder()
    with open(small / "huge.bin", "wb") as huge:
        huge.truncate(5 << 30)
    result = warpbook("check", "--gpu=off", "--build", "make", "app", cwd=small)
    assert result.returncode == 2 and "too large to copy" in result.stderr
