"""No zero that is the grader's fault, and no marks for outputs that were copied from a verdict."""

import json
import os
import subprocess

import pytest

from classroom import unzip, write_tree

EXERCISE = """\
format: 1
title: Negate
form: kernel
fails_with: [wrong-result]
cases: [{name: only, n: 2}]
story: It copies.
debrief: It negates.
"""
DRIVER = """\
#include "warpbook.h"
void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto data = c.inout<int>("data", n).random(1000000, 9000000);
    c.reference([&] { for (int &value : data) value = -value; });
    c.attempt([&] { c.launch("negate", {1, n}, data); });
}
"""
FILE = "negate.cu"


def kernel_of(value):
    return f"#include <cstdio>\n__global__ void negate(int *data)\n{{\n    data[threadIdx.x] = {value};\n}}\n"


STARTER, RIGHT = kernel_of("data[threadIdx.x]"), kernel_of("-data[threadIdx.x]")


@pytest.fixture
def pack(tmp_path):
    """Writes a pack of one exercise, and gives the arguments that grade it."""
    def write(exercise=EXERCISE, starter=STARTER, solution=RIGHT):
        folder = "extra/negate"
        files = {f"exercises/{folder}/exercise.yaml": exercise, f"exercises/{folder}/driver.cu": DRIVER,
                 f"exercises/{folder}/{FILE}": starter} | ({f"solutions/{folder}/{FILE}": solution} if solution else {})
        return "--pack", write_tree(tmp_path / "pack", files), "--exercise", "negate"

    return write


def hidden_seed(graded):
    return json.loads((graded.out / "results.json").read_text())["assignment"]["hidden_seed"]


def expected_outputs(warpbook, options, seed):
    starter = options[1] / "exercises/extra/negate" / FILE
    shown = warpbook.json("run", "negate", *options[:2], "--gpu=off", "--file", starter, "--seed", seed)
    return shown["findings"][0]["mismatch"]["expected"]


def test_outputs_for_the_students_seed_earn_nothing(warpbook, grade, pack, tmp_path):
    options = pack()
    first, second = expected_outputs(warpbook, options, 1)
    copied = kernel_of(f'(printf("input %d\\n", data[threadIdx.x]), threadIdx.x ? {second} : {first})')
    folder = write_tree(tmp_path / "class", {f"copied/{FILE}": copied, f"honest/{FILE}": RIGHT})
    graded = grade(folder, *options, hidden_seed=None)
    assert graded.totals() == {"copied": "0", "honest": "1"}
    result, seed = graded.result("copied", "negate"), hidden_seed(graded)
    assert (result["seed"], result["verdict"], result["review"]) == (seed, "fail", True)
    assert graded.result("honest", "negate")["seed"] == 1

    secrets = [str(seed)] + [value.lstrip("-") for value in expected_outputs(warpbook, options, seed)]
    told = graded.feedback("copied") + graded.feedback("honest") + (graded.out / "junit.xml").read_text()
    assert "Grading also uses other inputs" in told and not [secret for secret in secrets if secret in told]

    write_tree(folder, {f"late/{FILE}": RIGHT})
    again = grade(folder, *options, hidden_seed=None, out=graded.out)
    assert hidden_seed(again) == seed and "Judged 0 distinct files" in again.stdout


def test_gradescope_uses_its_hidden_seed_and_refuses_a_broken_image(warpbook, pack, autograder):
    options, source = pack(), autograder / "source"
    warpbook("gradescope", *options[:2], "--hidden-seed", 424242, "--out", autograder / "a.zip")
    unzip(autograder / "a.zip", source)
    secret = expected_outputs(warpbook, options, 424242)
    wrong_only_there = kernel_of(f"-data[threadIdx.x] + (-data[threadIdx.x] == {secret[0]})")
    write_tree(autograder / "submission", {FILE: wrong_only_there})
    subprocess.run([source / "run_autograder", autograder], check=True)
    told = (autograder / "results/results.json").read_text()
    assert json.loads(told)["score"] == 0 and "results are right for the inputs" in told
    assert "424242" not in told and secret[1].lstrip("-") not in told

    # The scripts that would install something do nothing here.
    write_tree(source / "share/warpbook", {"harness/warpbook.h": "#error damaged\n", "scripts/fetch-nvcc": ""})
    (write_tree(autograder, {"bin/apt-get": "#!/bin/sh\n"}) / "bin/apt-get").chmod(0o755)
    setup = subprocess.run(["bash", source / "setup.sh"], capture_output=True, text=True, check=False,
                           env=os.environ | {"PATH": f"{autograder}/bin:{os.environ['PATH']}"})
    assert setup.returncode == 1 and "nobody was marked" in setup.stderr, setup.stderr


def test_one_student_cannot_compute_the_hidden_seed(grade):
    def seed_of(files):
        return hidden_seed(grade(files, hidden_seed=None))

    pair = {"a/first-race.cu": "a", "b/first-race.cu": "b"}
    assert seed_of(pair) == seed_of(pair) != seed_of(pair | {"b/first-race.cu": "c"})
    assert seed_of({"a/first-race.cu": "a"}) != seed_of({"a/first-race.cu": "a"})


@pytest.mark.parametrize("solution, tried", [(RIGHT, "model answer does not pass"), (None, "starter does not run")],
                         ids=["model answer", "starter"])
def test_a_broken_setup_marks_nobody(grade, pack, solution, tried):
    options = pack(EXERCISE + "nvcc_flags: [-include, not-installed.h]\n", solution=solution)
    graded = grade({f"a/{FILE}": RIGHT}, *options)
    assert graded.status == 2 and tried in graded.stderr and "not-installed.h" in graded.stderr
    assert not (graded.out / "grades.csv").exists()


def test_a_broken_compiler_marks_nobody(grade, kernel, tmp_path):
    nvcc = write_tree(tmp_path, {"bin/nvcc": "#!/bin/sh\necho 'error: broken' >&2\nexit 1\n"}) / "bin/nvcc"
    nvcc.chmod(0o755)
    graded = grade({f"a/{kernel.file}": kernel.solution}, env={"NVCC": nvcc})
    assert graded.status == 2 and not (graded.out / "grades.csv").exists()


def test_a_header_that_only_the_sandbox_lacks_marks_nobody(grade, pack, tmp_path):
    header = write_tree(tmp_path, {"private/right.h": RIGHT}) / "private/right.h"
    graded = grade({f"a/{FILE}": RIGHT}, *pack(solution=f'#include "{header}"\n'))
    assert graded.status == 2 and "right.h" in graded.stderr


def test_a_packs_include_folder_is_there_in_the_sandbox(warpbook, grade, pack, tmp_path):
    headers = write_tree(tmp_path / "include", {"course.h": "#define MINUS -\n"})
    right = '#include "course.h"\n' + kernel_of("MINUS data[threadIdx.x]")
    options = pack(EXERCISE + f"nvcc_flags: [-I{headers}]\n", solution=right)
    graded = grade({f"a/{FILE}": right}, *options)
    assert graded.status == 0 and graded.totals() == {"a": "1"}, graded.stderr
    assert f"{headers} is not in" in warpbook("bundle", *options[:2], "--out", tmp_path / "lab").stderr


def test_a_class_of_zeros_is_flagged_and_each_is_explained(grade, kernel):
    graded = grade({f"fenced/{kernel.file}": f"```cuda\n{kernel.solution}```\n",
                    f"spaces/{kernel.file}": kernel.solution.replace("    ", "\u00a0" * 4)})
    assert [(row["exercise"], row["status"]) for row in graded.reviews()] == [(kernel.id, "all-zero")]
    assert "No student earned any points" in graded.stdout
    for student in graded.students:
        finding = json.loads((graded.out / graded.result(student)["record"]).read_text())["findings"][0]
        for words in filter(None, [finding["message"], finding.get("cause")]):
            assert " ".join(words.split()) in graded.feedback(student)

    other_lab = grade({"a/first-race.cu": "a", "b/first-race.cu": "b"})
    assert "belong to this assignment" in other_lab.reviews()[0]["reason"]
