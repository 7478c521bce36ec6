"""`check`, on programs of the user's own."""

import json
import os
import select
import subprocess

import pytest

RACY_HEADER = """
template <class T> __global__ void bump(T *total)
{
    *total += STEP;
}
"""

ECHO = """
#include <cstdio>
__global__ void count(int *total) { atomicExch(total, threadIdx.x); }
int main(int, char **argv)
{
    int *total, given = 0, stored = 0;
    cudaMalloc(&total, 4);
    cudaMemset(total, 0, 4);
    count<<<2, 2>>>(total);
    if (scanf("%d", &given) != 1 || fscanf(fopen(argv[1], "r"), "%d", &stored) != 1)
        return 9;
    printf("%d %s\\n", given + stored, __FILE__);
    return cudaDeviceSynchronize();
}
"""


def test_arguments_input_and_files_reach_every_schedule(check):
    verdict = check({"program.cu": ECHO, "my data": "30"}, "--", "my data", input="12")
    assert (verdict["verdict"], verdict["stdout"]) == ("pass", "42 program.cu\n")
    assert verdict["judges"]["simulator"]["schedules"] > 1


def test_an_exit_status_is_a_wrong_result(check):
    verdict = check({"program.cu": ECHO, "my data": "30"}, "--", "my data", input="no number")
    assert (verdict["status"], verdict["roots"]) == (1, ["wrong-result"])
    assert "status 9" in verdict["message"]


def test_input_that_never_ends_holds_nothing_up(warpbook, tmp_path):
    (tmp_path / "quiet.cpp").write_text("int main() {}")
    ours, theirs = os.pipe()
    result = subprocess.run([warpbook.path, "check", "--gpu=off", "quiet.cpp"], cwd=tmp_path, stdin=ours, timeout=300)
    os.close(ours)
    os.close(theirs)
    assert result.returncode == 0


def test_several_files_headers_and_flags(check):
    files = {
        "src/main.cpp": "void work();\nint main() { work(); }",
        "src/work.cu": '#include "bump.h"\n#include <step.h>\n'
        "void work() { int *p; cudaMalloc(&p, 4); cudaMemset(p, 0, 4); bump<<<1, THREADS>>>(p); }",
        "src/bump.h": RACY_HEADER,
        "my include/step.h": "#define THREADS 2",
    }
    flags = ["--nvcc=-I 'my include' -DSTEP=1", "--nvcc=-O3 -arch=sm_75 -o out -lm"]
    verdict = check(files, *flags)
    assert verdict["roots"] == ["global-race"]
    assert {(site["file"], site["line"]) for site in verdict["findings"][0]["sites"]} == {("src/bump.h", 4)}
    assert {"name": "src/bump.h", "text": RACY_HEADER} in verdict["sources"]

    # The cache watches headers.
    assert check({**files, "my include/step.h": "#define THREADS 1"}, *flags)["verdict"] == "pass"


def test_a_library_that_the_simulator_lacks_is_unsupported_by_name(check):
    verdict = check('extern "C" int cublasCreate_v2(void *);\nint main() { cublasCreate_v2(0); }', "--nvcc=-lcublas")
    assert (verdict["verdict"], verdict["status"], verdict["lines"]) == ("unchecked", 3, [2])
    assert "does not have cublasCreate," in verdict["message"]


def test_a_function_of_the_users_that_is_missing_is_a_compile_error(check):
    verdict = check({"main.cpp": "int helper(int);\nint main() { return helper(1); }"})
    assert (verdict["roots"], verdict["lines"]) == (["compile-error"], [2])
    assert verdict["message"] == "helper(int) is used but never defined."


def test_a_device_launch_is_unsupported(check):
    source = "__global__ void b() {}\n__global__ void a() { b<<<1, 1>>>(); }\nint main() { a<<<1, 1>>>(); }"
    assert check(source, "--nvcc=-rdc=true")["verdict"] == "unchecked"


def test_device_code_is_linked_across_files(check):
    files = {
        "bump.cu": "__device__ int total;\n__device__ void bump() { total++; }",
        "main.cu": "__device__ void bump();\n__global__ void k() { bump(); }\nint main() { k<<<1, 2>>>(); }",
    }
    assert check(files, "--nvcc=-rdc=true")["roots"] == ["global-race"]


def test_code_for_a_newer_gpu_is_unsupported(check):
    source = "__global__ void k(unsigned *p) { *p = __clusterDimIsSpecified(); }\nint main() {}"
    verdict = check(source, "--nvcc=-arch=sm_90")
    assert (verdict["verdict"], verdict["roots"]) == ("unchecked", ["unsupported"])


def test_usage_errors(warpbook, tmp_path):
    (tmp_path / "a.cu").write_text("int main() {}")
    for words, said in [
        (["--nvcc=--no-such-flag", "a.cu"], "no-such-flag"),
        (["a.cu", "input.txt"], "go after --"),
        (["--gpu=yes", "a.cu"], "auto, require or off"),
        (["--max-seconds=0", "a.cu"], "whole number"),
        (["--seed=-1", "a.cu"], "whole number"),
    ]:
        result = warpbook("check", *words, cwd=tmp_path)
        assert result.returncode == 2 and said in result.stderr


def test_the_verdict_says_what_was_not_checked(check):
    header = "__device__ void fill(int *p)\n{\n#if __CUDA_ARCH__ >= 900\n    *p = 1;\n#endif\n}\n"
    program = '#include "fill.h"\n__device__ int x;\n__global__ void k() { fill(&x); }\nint main() { k<<<1, 2>>>(); }\n'
    verdict = check({"program.cu": program, "fill.h": header})
    assert (verdict["verdict"], verdict["results_compared"]) == ("pass", False)
    assert verdict["judges"]["simulator"]["architecture"] == "compute_80"
    (note,) = verdict["findings"]
    assert (note["severity"], note["cause_id"]) == ("note", "other-architecture") and "sm_90" in note["cause"]
    assert [(site["file"], site["line"]) for site in note["sites"]] == [("fill.h", 4)]


def test_a_prompt_is_shown_before_the_program_waits(warpbook, tmp_path):
    (tmp_path / "ask.cpp").write_text(
        '#include <cstdio>\nint main() { int n = 0; printf("\\033[2JSize? "); scanf("%d", &n); return n != 7; }\n'
    )
    ours, theirs = os.openpty()
    command = [warpbook.path, "check", "--json", "--gpu=off", "ask.cpp"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, stdin=theirs, **pipes) as process:
        shown = b""
        while not shown.endswith(b"Size? ") and select.select([process.stderr], [], [], 60)[0]:
            shown += os.read(process.stderr.fileno(), 100) or pytest.fail(f"it ended after {shown}")
        os.write(ours, b"7\n")
        assert json.load(process.stdout)["verdict"] == "pass"
    os.close(ours)
    os.close(theirs)
    assert shown.endswith(b"Size? ") and b"\033" not in shown
