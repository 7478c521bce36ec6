"""Verdicts on exercises."""

import hashlib

import pytest

YAML = "exercises/trial/flip/exercise.yaml"
DRIVER = "exercises/trial/flip/driver.cu"


def test_a_right_answer_passes_and_says_what_ran(flip):
    verdict = flip(flip.solution)
    assert (verdict["schema"], verdict["verdict"], verdict["status"], verdict["findings"]) == (1, "pass", 0, [])
    assert verdict["gpu"] is None
    assert verdict["judges"]["simulator"].items() >= {"schedules": 1, "cases": 2, "architecture": "compute_80"}.items()
    assert verdict["source_hash"] == hashlib.sha256(flip.solution.encode()).hexdigest()


def test_a_race_is_found_once_over_all_cases_with_the_wrong_result_under_it(flip):
    verdict = flip(flip.starter)
    assert (verdict["status"], verdict["roots"], verdict["lines"]) == (1, ["shared-race"], [5, 6])
    assert [f["consequence_of"] for f in verdict["findings"] if f["kind"] == "wrong-result"] == [0]
    assert {site["file"] for site in verdict["findings"][0]["sites"]} == {"answer.cu"}


def test_a_replay_runs_both_orders(flip):
    first, second = flip(flip.starter, "--replay")["replay"]
    assert first["reached"] and second["reached"]
    assert first["read"] != second["read"]


def test_a_wrong_result_has_its_grid(flip):
    verdict = flip(flip.edited("out[t] =", "if (t != 4) out[t] ="))
    assert verdict["roots"] == ["wrong-result"]
    assert 'In case "small", out[1][1] was never written' in verdict["message"]
    grid = verdict["findings"][0]["mismatch"]
    assert (grid["rows"], grid["columns"], grid["cells"], grid["actual"][4]) == (2, 3, [4], None)


def test_the_seed_picks_the_inputs(flip):
    def expected(seed):
        return flip(flip.edited("= tile[n - 1 - t]", "= 0"), f"--seed={seed}")["findings"][0]["mismatch"]["expected"]

    assert expected(5) != expected(6)


def test_one_thread_misses_the_goal(flip):
    body = "for (int i = 0; threadIdx.x == 0 && i < n; i++) out[i] = in[n - 1 - i];"
    verdict = flip(f"__global__ void flip(const int *in, int *out, int n) {{ {body} }}")
    assert (verdict["roots"], verdict["message"]) == (["goal-missed"], "Share out the work.")


def test_a_goal_that_nobody_measures_is_a_setup_error(flip, changed_pack):
    verdict = flip(flip.solution, pack=changed_pack(YAML, "busiest_thread_accesses", "bussiest"))
    assert (verdict["verdict"], verdict["status"]) == ("unchecked", 2)
    assert "exercise.yaml:9" in verdict["problem"] and "bussiest" in verdict["problem"]


@pytest.mark.parametrize(
    "old, new, words",
    [('integer("rows")', 'integer("row")', "no parameter 'row'"), ("int rows =", "rows =", "does not compile")],
)
def test_a_broken_driver_is_not_the_learners_fault(flip, changed_pack, old, new, words):
    verdict = flip(flip.solution, pack=changed_pack(DRIVER, old, new))
    assert (verdict["verdict"], verdict["status"]) == ("unchecked", 2)
    assert words in verdict["problem"]


@pytest.mark.parametrize(
    "old, new, line, words",
    [
        ("in[t];", "in[u];", 5, '"u" is undefined'),
        ("void flip", "void flop", None, "no __global__ function of that name"),
        ("int n)", "float n_)\n#define n 6", 1, "(pointer, pointer, 4-byte integer)"),
        ("extern __shared__ int tile[]", "__shared__ int tile[16384]", 1, "too much shared data"),
        ("    int t = threadIdx.x;", "    __device__ int where();\n    int t = where();", 4, "'where'"),
        ("__syncthreads();", 'asm("no.such.op;");', 6, "no"),
        ("__global__", '#include "absent.h"\n__global__', 1, "absent.h"),
    ],
)
def test_what_does_not_build_is_a_compile_error_on_its_line(flip, old, new, line, words):
    verdict = flip(flip.edited(old, new))
    assert (verdict["status"], verdict["roots"][0], verdict["lines"]) == (1, "compile-error", [line] if line else [])
    assert words in verdict["message"]


def test_a_fix_may_change_what_a_pointer_points_at(flip):
    assert flip('extern "C" ' + flip.edited("int *out", "volatile unsigned *__restrict__ out"))["verdict"] == "pass"


def test_no_host_code_runs_in_a_kernel_exercise(flip, tmp_path):
    mark = tmp_path / "ran"
    verdict = flip(f'#include <cstdio>\nFILE *file = fopen("{mark}", "w");\n{flip.solution}')
    assert verdict["verdict"] == "pass" and not mark.exists()


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_files_as_people_save_them_give_the_same_lines(flip, line_end):
    text = flip.starter.replace("in[t];", "in[t];\t// caf\xe9").rstrip().replace("\n", line_end)
    verdict = flip(b"\xef\xbb\xbf" + text.encode("latin-1"), name="é 'a' \"b\"/$x, y.cu")
    assert (verdict["roots"], verdict["lines"]) == (["shared-race"], [5, 6])
    assert verdict["findings"][0]["sites"][0]["file"] == "$x, y.cu"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_utf16_is_named(flip, encoding):
    verdict = flip(flip.solution.encode(encoding))
    assert verdict["roots"] == ["compile-error"] and "UTF-16" in verdict["message"]


def test_a_huge_file_is_refused(flip):
    verdict = flip(flip.solution + "//" + "x" * (1 << 20))
    assert verdict["roots"] == ["limit"] and "1 MB" in verdict["message"]


def test_a_missing_file_is_a_usage_error(warpbook, flip, tmp_path):
    arguments = flip.arguments("")
    (tmp_path / "answer.cu").unlink()
    result = warpbook(*arguments)
    assert result.returncode == 2 and "cannot read" in result.stderr


def test_a_program_exercise(double):
    assert double(double.solution)["verdict"] == "pass"
    assert double(double.starter)["roots"] == ["host-race"]


def test_results_are_compared_within_the_tolerance(double):
    assert double(double.edited("= 2 *", "= 2.0000005f *"))["verdict"] == "pass"
    assert double(double.edited("= 2 *", "= 2.00005f *"))["roots"] == ["wrong-result"]


def test_a_renamed_function_is_explained(double):
    verdict = double(double.edited("double_all", "twice_all"))
    assert verdict["roots"] == ["compile-error"] and "The exercise calls double_all" in verdict["message"]


def test_state_kept_between_calls_fails_without_a_gpu_too(double):
    verdict = double(double.edited("    twice<<<", "    static int calls;\n    if (!calls++) twice<<<"))
    assert verdict["roots"] == ["wrong-result"] and "call before" in verdict["findings"][0]["cause"]


def test_progress_is_recorded_in_a_workspace(warpbook, flip, tmp_path):
    pack = flip.arguments("")[1]
    workspace = tmp_path / "workspace"
    assert warpbook("--pack", pack, "init", workspace).returncode == 0

    def run_and_list():
        status = warpbook("run", "flip", "--gpu=off", cwd=workspace).returncode
        return status, {entry["id"]: entry["done"] for entry in warpbook.json("list", cwd=workspace)}["flip"]

    assert run_and_list() == (1, False)
    (workspace / "trial" / "flip.cu").write_text(flip.solution)
    assert run_and_list() == (0, True)
    assert "A barrier orders the writes" in warpbook("run", "flip", "--gpu=off", cwd=workspace).stdout


def test_printing_is_not_counted_as_work(flip):
    chatty = "#include <cstdio>\n" + flip.edited("    out[t] =", '    printf("thread %d is here\\n", t);\n    out[t] =')
    assert flip(chatty)["verdict"] == "pass"


def test_barriers_are_counted_by_whom_they_hold(check):
    program = """
        #include <cuda/barrier>
        __global__ void meet()
        {
            __shared__ cuda::barrier<cuda::thread_scope_block> all;
            if (!threadIdx.x) init(&all, 64);
            __syncthreads();
            asm volatile("bar.sync %0, 32;" ::"r"(1 + threadIdx.x / 32));
            all.arrive_and_wait();
        }
        int main() { meet<<<1, 64>>>(); return cudaDeviceSynchronize(); }"""
    assert check(program)["measures"]["barriers"] == 2


def test_a_library_that_the_toolkit_lacks_is_no_failure(check):
    verdict = check("#include <cudnn_absent.h>\nint main() {}")
    assert (verdict["verdict"], verdict["roots"]) == ("unchecked", ["unsupported"])


@pytest.mark.parametrize(
    "above, old, new, line, cause, words",
    [
        ("Here's the fix:\n```cuda\n", "}\n", "}\n```\n", 2, "markdown-fence", "Markdown fence"),
        ("// a\u00a0comment\n/*\n```\n*/\n", "    ", "\u00a0 \u00a0 ", 7, "pasted-character", "no-break space"),
        ("", "n - 1", "n \u2013 1", 7, "pasted-character", "dash"),
    ],
    ids=["fence", "space", "dash"],
)
def test_pasted_code_gets_one_message_with_the_cause(flip, above, old, new, line, cause, words):
    (finding,) = flip(above + flip.edited(old, new))["findings"]
    assert (finding["kind"], finding["cause_id"], finding["sites"][0]["line"]) == ("compile-error", cause, line)
    assert words in finding["message"]


def test_output_is_kept_by_case_and_a_missed_goal_is_said_in_words(flip):
    text = flip.edited("    __syncthreads();", 'if (t == 0) for (int i = 0; i < n; i++) tile[i] = in[i];\n@')
    text = text.replace("tile[t] = in[t];", 'if (t == 0) printf("n=%d\\n", n);').replace("@", "__syncthreads();")
    verdict = flip("#include <cstdio>\n" + text)
    assert verdict["stdout"] == "n=6\nn=65\n" and verdict["results_compared"]
    assert [(each["case"], each["stdout"]) for each in verdict["case_output"]] == [
        ("small", "n=6\n"), ("large", "n=65\n")]
    assert verdict["findings"][0]["cause"] == (
        'In case "small", the number of memory accesses by the busiest thread is 14, but the limit is 8.'
    )
