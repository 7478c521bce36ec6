"""Labs in several files: with a driver, and with a Makefile of their own."""

import zipfile

import pytest

from classroom import write_tree

SCALE = {
    "exercise.yaml": """\
format: 1
title: Scale
form: kernel
files: [scale.cu, factor.cuh]
provided: [limits.h, data]
hidden_files: [data/1.txt]
fails_with: [wrong-result]
cases: [{name: open, file: 0}]
hidden_cases: [{name: hidden, file: 1}]
story: Scale the values.
""",
    "driver.cu": """\
#include "warpbook.h"
#include <cstdio>
void drive(wb::Case &c)
{
    auto data = c.inout<int>("data", 2);
    FILE *file = fopen(c.integer("file") ? "data/1.txt" : "data/0.txt", "r");
    if (fscanf(file, "%d %d", &data[0], &data[1]) != 2)
        return;
    c.reference([&] { data[0] *= 3, data[1] *= 3; });
    c.attempt([&] { c.launch("scale", {1, 2}, data); });
}
""",
    "limits.h": "#pragma once\nconstexpr int WANTED = 3;\n",
    "factor.cuh": '#pragma once\n#include "limits.h"\n__device__ int scaled(int *at) { return *at; }\n',
    "scale.cu": '#include "factor.cuh"\n'
                '__global__ void scale(int *data) { data[threadIdx.x] = scaled(data + threadIdx.x); }\n',
    "data/0.txt": "1 2\n",
    "data/1.txt": "-5 6\n",
}
FACTOR = SCALE["factor.cuh"].replace("*at;", "WANTED * *at;")

SUM = {
    "exercise.yaml": """\
format: 1
title: Sum
form: project
build: make
program: sum
files: [src/kernel.cu]
fails_with: [wrong-result]
goals: [{measure: global_sectors, at_most: 8, message: Too many sectors.}]
cases:
  - {name: argument, arguments: "'data/open one.txt'", expect: expected/three.txt}
  - {name: piped, stdin: data/open one.txt, expect: expected/three.txt}
hidden_cases: [{name: hidden, arguments: [data/secret.txt], expect: expected/secret.txt}]
hidden_files: [data/secret.txt]
story: Add up the values.
""",
    "Makefile": "sum: main.cpp src/kernel.cu\n\tnvcc -O3 -o $@ $^\n",
    "main.cpp": """\
#include <cstdio>
int sum(const int *values);
int main(int argc, char **argv)
{
    int values[2];
    if (fscanf(argc > 1 ? fopen(argv[1], "r") : stdin, "%d %d", values, values + 1) == 2)
        printf("sum %d\\n", sum(values));
}
""",
    "src/kernel.cu": """\
#include <cstdio>
__managed__ int data[3];
__global__ void add() { STUB; }
int sum(const int *values)
{
    data[0] = values[0], data[1] = values[1];
    add<<<1, 2>>>();
    cudaDeviceSynchronize();
    return data[2];
}
""",
    "data/open one.txt": "1 2\n",
    "data/secret.txt": "40 2\n",
    "expected/three.txt": "\ufeffsum 3\r\n",
    "expected/secret.txt": "sum 42\n",
}


def kernel(statement):
    return SUM["src/kernel.cu"].replace("STUB", statement)


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("labs"), {
        **{f"exercises/labs/scale/{name}": text for name, text in SCALE.items()},
        "solutions/labs/scale/scale.cu": SCALE["scale.cu"],
        "solutions/labs/scale/factor.cuh": FACTOR,
        "solutions/labs/scale/answers.yaml": """\
format: 1
wrong:
  - {name: positive, from: solution, fails_with: [wrong-result],
     edits: [{file: factor.cuh, find: "*at;", replace: abs(*at);}]}
""",
        **{f"exercises/labs/sum/{name}": text for name, text in (SUM | {"src/kernel.cu": kernel("")}).items()},
        "solutions/labs/sum/src/kernel.cu": kernel("atomicAdd(&data[2], data[threadIdx.x])"),
    })


@pytest.fixture
def work(warpbook, pack, tmp_path):
    assert warpbook("init", tmp_path / "work", "--pack", pack).returncode == 0
    return tmp_path / "work"


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_verify_tries_the_hidden_cases(warpbook, pack):
    verified = warpbook("verify", "--pack", pack, "--gpu=off", "--seeds=1", "scale")
    assert verified.returncode == 0 and "1 right, 1 wrong" in verified.stdout, verified.stdout


def test_a_workspace_and_a_bundle_have_all_but_the_hidden_files(warpbook, pack, work, tmp_path):
    expected = {"scale": ["data/0.txt", "factor.cuh", "limits.h", "scale.cu"],
                "sum": ["Makefile", "data/open one.txt", "expected/three.txt", "main.cpp", "src/kernel.cu"]}
    warpbook("bundle", "--pack", pack, "--out", tmp_path / "lab")
    type(warpbook)(tmp_path / "lab/bin/warpbook", tmp_path)("init", "from-bundle")
    for lab, files in expected.items():
        assert files_in(work / "labs" / lab) == files_in(tmp_path / "from-bundle/labs" / lab) == files
        bundled = files_in(tmp_path / "lab/share/warpbook/exercises/labs" / lab)
        assert set(bundled) <= {*files, "driver.cu", "exercise.yaml"}


def test_progress_submit_and_reset_follow_every_file(warpbook, work):
    def is_done():
        return warpbook.json("list", cwd=work)[0]["done"]

    lab = work / "labs/scale"
    (lab / "factor.cuh").write_text(FACTOR.replace("*at;", "at[2];"))
    site = warpbook.json("run", "scale", "--gpu=off", cwd=work)["findings"][0]["sites"][0]
    assert (site["file"], site["line"]) == ("labs/scale/factor.cuh", 3)

    (lab / "factor.cuh").write_text(FACTOR)
    (lab / "limits.h").write_text("#error not used\n")
    ran = warpbook("run", "scale", "--gpu=off", cwd=work)
    assert ran.returncode == 0 and "limits.h are not used" in ran.stderr and is_done()
    assert "Passing: 1 of 2" in warpbook("submit", "--gpu=off", cwd=work).stdout
    assert zipfile.ZipFile(work / "submission.zip").namelist() == [
        "labs/scale/factor.cuh", "labs/scale/scale.cu", "labs/sum/src/kernel.cu", "warpbook-submission.json"]

    warpbook("reset", "scale", cwd=work)
    assert not is_done() and (lab / "factor.cuh").read_text() == SCALE["factor.cuh"]
    assert (work / ".warpbook/backups/scale.1.factor.cuh").read_text() == FACTOR


def test_grading_takes_the_students_files_and_the_instructors_others(grade, pack):
    graded = grade({
        "whole_1_1_scale.cu": SCALE["scale.cu"], "whole_1_2_factor-1.cuh": FACTOR,
        "header_2_3_factor.cuh": FACTOR,
        "changed_3_4_lab.zip": {"scale.cu": SCALE["scale.cu"], "factor.cuh": FACTOR.replace("WANTED", "MINE"),
                                "limits.h": "constexpr int MINE = 3;\n"},
    }, "--pack", pack, "--exercise", "scale")
    assert graded.totals() == {"whole": "1", "header": "1", "changed": "0"}
    assert [row["student"] for row in graded.reviews()] == ["header"]
    assert graded.result("changed", "scale")["reason"].startswith("compile-error")


@pytest.mark.usefixtures("project_builds")
def test_a_lab_with_a_makefile_verifies_and_is_done_in_a_workspace(warpbook, pack, work):
    assert warpbook("verify", "--pack", pack, "--gpu=off", "--seeds=1", "sum").returncode == 0
    own = work / "labs/sum/src/kernel.cu"
    own.write_text(kernel("data[2] += data[threadIdx.x]"))
    racy = warpbook("run", "sum", "--gpu=off", "--format=compiler", cwd=work)
    assert racy.returncode == 1 and racy.stdout.startswith("labs/sum/src/kernel.cu:3:"), racy.stdout + racy.stderr
    own.write_text(kernel("atomicAdd(&data[2], data[threadIdx.x])"))
    assert warpbook("run", "sum", "--gpu=off", cwd=work).returncode == 0
    assert [each["done"] for each in warpbook.json("list", cwd=work)] == [False, True]


@pytest.mark.usefixtures("project_builds")
def test_a_lab_with_a_makefile_is_graded_as_it_stands(grade, pack, tmp_path):
    (tmp_path / "lab.yaml").write_text("""\
format: 1
exercises: [{id: sum, marks: {cases: 4, hidden_cases: 3, goals: {global_sectors: 3}, race_deduction: 50%}}]
""")
    looks = 'fprintf(stderr, "%d%d\\n", !fopen("expected/three.txt", "r"), !fopen("data/secret.txt", "r"));\n    return'
    graded = grade({
        "racy/kernel.cu": kernel("data[2] += data[threadIdx.x]"), "racy/Makefile": "sum:\n\tfalse\n",
        "constant/src/kernel.cu": kernel("if (threadIdx.x) data[2] = 3").replace("return", looks),
    }, "--pack", pack, "--assignment", tmp_path / "lab.yaml")
    assert graded.status == 0, graded.stderr
    assert graded.totals() == {"racy": "5", "constant": "6"}
    assert "global-race" in graded.feedback("racy") and "src/kernel.cu:3" in graded.feedback("racy")
    assert graded.feedback("constant").count(" 11 ") == 2 and "42" not in graded.feedback("constant").split("SHA")[0]


@pytest.mark.parametrize("old, new, complaint", [
    ("[limits.h, data]", "[../sum/main.cpp]", "outside the exercise's folder"),
    ("[limits.h, data]", "[limit.h]", "there is no file or folder"),
    ("[scale.cu, factor.cuh]", "[scale.cu, data/0.txt]", "in folders"),
    ("story:", "build: make\nstory:", "only for an exercise with 'form: project'"),
])
def test_a_mistake_in_the_files_is_named(warpbook, tmp_path, old, new, complaint):
    write_tree(tmp_path / "exercises/labs/scale", SCALE | {"exercise.yaml": SCALE["exercise.yaml"].replace(old, new)})
    listed = warpbook("list", "--pack", tmp_path)
    assert listed.returncode == 2 and complaint in listed.stderr
