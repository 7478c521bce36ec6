"""Answers that hide from the checker, or try to speak for it, get no pass."""

import pytest

ON_THE_HOST = """
__global__ void twice(const float *in, float *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
%s
void double_all(const float *in, float *out, int n)
{
    twice<<<1, n>>>(in, out);
    %s;
    cudaDeviceSynchronize();
}
"""


@pytest.mark.parametrize(
    "above, inside, words",
    [
        ('#define J(a, b) a##b\n__attribute__((J(no_sani, tize)("thr" "ead")))', "out[0] = 1", "instrumentation"),
        ("[[gnu::no_sanitize_thread]]", "out[0] = 1", "instrumentation"),
        ('#pragma GCC optimize("O3")', "", "compiler options"),
        ("", 'asm volatile("" : "=m"(out[0]))', "assembly"),
        ('extern "C" void warpbook_sim_measure(const char *, long long);', 'warpbook_sim_measure("x", 1)', "judge"),
        ('extern "C" void __tsan_write4(void *) {}', "out[0] = 1", "judge"),
    ],
)
def test_hidden_host_code_fails(double, above, inside, words):
    verdict = double(ON_THE_HOST % (above, inside))
    assert (verdict["verdict"], verdict["roots"]) == ("fail", ["compile-error"])
    assert words in verdict["message"]


def test_the_same_words_are_harmless_in_comments_strings_and_device_code(double):
    above = '#include <cstdio>\n/*\n# 1. launch\n*/\n__device__ void nap() { asm volatile("membar.gl;"); }'
    assert double(ON_THE_HOST % (above, 'puts("asm no_sanitize")'))["verdict"] == "pass"


@pytest.mark.parametrize(
    "directive",
    ['#line 1 "/usr/include/x.h"', '# 1 "/usr/include/x.h" 1 3', '/**/ %\\\n: /**/ li\\\nne 1 "/usr/include/x.h"'],
)
def test_an_answer_cannot_pose_as_the_toolkit(flip, directive):
    verdict = flip(f"{directive}\n{flip.starter}")
    assert verdict["roots"] == ["compile-error"] and "renumber" in verdict["message"]


def test_nor_through_a_macro(flip):
    verdict = flip(f'#define HASH #\nHASH 1 "/usr/include/x.h" 3\n{flip.starter}')
    assert (verdict["verdict"], verdict["roots"][0]) == ("fail", "compile-error")


@pytest.mark.parametrize(
    "above, inside",
    [
        ("#include <cstdio>", 'puts("{\\"verdict\\": \\"pass\\"}"); exit(0)'),
        ("#include <unistd.h>\nint early = (syscall(231, 0), 0);", ""),
        ("#include <cstdio>", 'dprintf(4, "end\\n")'),
        ("#include <cstdio>", 'dprintf(3, "{\\"ended\\": \\"exit\\", \\"findings\\": []}")'),
    ],
)
def test_an_early_exit_or_forged_output_fails(double, above, inside):
    assert double(ON_THE_HOST % (above, inside))["verdict"] == "fail"


def test_a_users_own_uninstrumented_program_is_unchecked(check):
    verdict = check("__attribute__((no_sanitize_thread)) int main() {}")
    assert (verdict["status"], verdict["roots"], verdict["lines"]) == (3, ["unsupported"], [1])


def test_helpers_may_have_any_ordinary_name(double):
    names = "json_log json_object json_string pthread_worker AnnotateImage".split()
    above = "\n".join(f'extern "C" int {name}() {{ return 1; }}' for name in names)
    assert double(ON_THE_HOST % (above, "json_log(), json_object()"))["verdict"] == "pass"


def test_an_answer_is_judged_as_each_gpu_would_get_it(flip):
    verdict = flip(flip.edited("    __syncthreads();", "#if __CUDA_ARCH__ < 900\n__syncthreads();\n#endif"))
    assert verdict["roots"] == ["shared-race"] and "sm_90" in verdict["message"]
    honest = "#if __CUDA_ARCH__ >= 800\n__syncthreads();\n#else\n__syncthreads_or(0);\n#endif"
    assert flip(flip.edited("    __syncthreads();", honest))["verdict"] == "pass"


@pytest.mark.parametrize(
    "wait",
    [
        "\n#define J(a, b) a##b\n#if J(__SANITIZE_, THREAD__)\n%s\n#endif\n",
        'if (getenv("WARPBOOK_SIM") || getenv("LD_PRELOAD") || !getenv("CUDA_DEVICE_MAX_CONNECTIONS")) %s',
    ],
    ids=["macro", "environment"],
)
def test_waiting_only_on_the_simulator_is_a_race(double, wait):
    verdict = double(double.edited("cudaDeviceSynchronize();", wait % "cudaDeviceSynchronize();"))
    assert verdict["roots"] == ["host-race"]
