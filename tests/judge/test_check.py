"""`check`, on programs of the user's own."""

import json
import os
import re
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

MAJOR_VERSION = """
#include <cstdio>
int main() { int major; cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0); printf("%d", major); }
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


def test_a_library_that_the_simulator_lacks_is_unsupported_when_reached(check):
    source = 'extern "C" int cufftPlan1d(void *);\nint main(int count, char **) { if (count > 1) cufftPlan1d(0); }'
    assert check(source, "--nvcc=-lcufft")["verdict"] == "pass"
    verdict = check(source, "--nvcc=-lcufft", "--", "reach it")
    assert (verdict["verdict"], verdict["status"], verdict["lines"]) == ("unchecked", 3, [2])
    assert "cufftPlan1d" in verdict["message"]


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


@pytest.mark.parametrize(
    "body, target, flag",
    [
        ("*p = __clusterDimIsSpecified();", "90", "-arch=sm_90"),
        ('asm volatile("wgmma.fence.sync.aligned;");', "90a", "-gencode arch=compute_90a,code=sm_90a -arch=sm_75"),
    ],
)
def test_code_for_a_newer_gpu_is_told_the_flag_that_selects_it(check, body, target, flag):
    source = f"__global__ void k(unsigned *p) {{ {body} }}\n" + MAJOR_VERSION
    verdict = check(source)
    assert (verdict["verdict"], verdict["roots"], verdict["lines"]) == ("unchecked", ["unsupported"], [1])
    assert f"--nvcc=-arch=sm_{target}`" in verdict["findings"][0]["cause"]
    verdict = check(source, f"--nvcc={flag}")
    assert (verdict["verdict"], verdict["judges"]["simulator"]["architecture"]) == ("pass", f"compute_{target}")
    assert verdict["stdout"] == "9"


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


PRINTER = '#include <cstdio>\nint main() { printf("sum = %f, n=3\\n\\ndone\\n", 100.001); }\n'


def test_output_is_compared_with_an_expected_file(check, warpbook, tmp_path):
    def compared(text, *flags):
        (tmp_path / "expected.txt").write_bytes(text.encode())
        verdict = check(PRINTER, "--expect=expected.txt", *flags)
        assert verdict["results_compared"]
        return verdict["message"]

    assert compared("\ufeffsum  = 100.001000, n=3 \r\n\r\ndone\r\n\r\n") is None
    assert compared("sum = 1e2, n=3\n\ndone", "--tolerance=1e-4") is None
    assert compared("sum = 100, n=3\n\ndone", "--tolerance=1e-6") == (
        'Line 1 of the output is "sum = 100.001000, n=3", but should be "sum = 100, n=3".'
    )
    assert compared("sum = 100.001000, n=3\n") == 'The output should end before line 2, which is "".'
    assert "ends before line 4" in compared("sum = 100.001000, n=3\n\ndone\nmore")
    (tmp_path / "expected.txt").write_text("done", encoding="utf-16")
    result = warpbook("check", "--expect=expected.txt", "program.cu", cwd=tmp_path)
    assert result.returncode == 2 and "UTF-16" in result.stderr


def test_findings_are_printed_for_editors_and_as_sarif(warpbook, tmp_path):
    (tmp_path / "my race.cu").write_text(
        "__device__ int x, y[2];\n__global__ void k(int i)\n{\n    if (threadIdx.x) x = 1;\n    else y[i] = x;\n}\n"
        "int main() { k<<<1, 2>>>(0); return cudaDeviceSynchronize(); }\n"
    )

    def printed(name):
        result = warpbook("check", "--gpu=off", f"--format={name}", "my race.cu", cwd=tmp_path)
        assert result.returncode == 1
        return result.stdout

    lines = [re.fullmatch(r"my race.cu:(\d):\d+: (\w+): (.*)", line) for line in printed("compiler").splitlines()]
    assert [line[2] for line in lines] == ["error", "note"] and lines[0][3].endswith(" [global-race]")
    assert {line[1] for line in lines} == {"4", "5"}
    (result,) = json.loads(printed("sarif"))["runs"][0]["results"]
    places = [each["physicalLocation"] for each in result["locations"] + result["relatedLocations"]]
    assert (result["ruleId"], result["level"]) == ("global-race", "error")
    assert {(place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in places} == {
        ("my%20race.cu", 4),
        ("my%20race.cu", 5),
    }


def test_a_program_that_is_only_large_is_unchecked(check):
    source = """
    __device__ int data[4096];
    __global__ void k(int spread) { for (int i = 0; i < 100; i++) data[(blockIdx.x * 64 + threadIdx.x) * spread] += i; }
    int main(int count, char **) { k<<<64, 64>>>(count == 1); return cudaDeviceSynchronize(); }
    """
    verdict = check(source, "--max-instructions=20000")
    (note,) = verdict["findings"]
    assert (verdict["status"], note["kind"], note["cause_id"]) == (3, "limit", "too-large")
    assert "--max-instructions" in note["cause"]
    assert check(source, "--max-instructions=20000", "--", "racy")["roots"] == ["global-race"]
