"""Part marks, races, hidden cases, overrides, lateness and copies."""

import csv
import io

import pytest

from classroom import write_tree

FILE = "add-up.cu"
EXERCISE = """\
format: 1
title: Total
form: kernel
task: write
fails_with: [wrong-result]
cases: [{name: one warp, n: 32}, {name: two warps, n: 64}]
hidden_cases: [{name: secret size, n: 77}]
goals: [{measure: reading_threads, at_least: 32, message: Use every thread.}]
story: Add up the values.
"""
DRIVER = """\
#include "warpbook.h"
void drive(wb::Case &c)
{
    int n = c.integer("n");
    auto values = c.input<int>("values", n).random(1, 999);
    auto sum = c.inout<int>("sum", 1);
    sum[0] = 0;
    c.reference([&] { for (int value : values) sum[0] += value; });
    c.attempt([&] { c.launch("total", {1, n}, values, sum); });
}
"""


def answer(body):
    return f"__global__ void total(const int *values, int *sum)\n{{\n    int t = threadIdx.x;\n    {body}\n}}\n"


THROUGH_SHARED = """__shared__ int copy[128];
    copy[t] = values[t];
    {}
    int other = blockDim.x - 1 - t;
    atomicAdd(sum, copy[other]);"""
RIGHT = answer("atomicAdd(sum, values[t]);")
ANSWERS = {
    "right": answer(THROUGH_SHARED.format("__syncthreads();")),
    "renamed": "// Mine.\n" + answer(
        THROUGH_SHARED.format("__syncthreads( ) ;").replace("copy", "s").replace("other", "o")),
    "short": RIGHT,
    "short-too": RIGHT,
    "unspoiled": answer("atomicAdd(sum, values[t]); __shared__ int last; last = t; if (last < 0) *sum = 0;"),
    "lost-update": answer("*sum += values[t];"),
    "no-barrier": answer(THROUGH_SHARED.format("")),
    "racy-and-wrong": answer("*sum = values[t];"),
    "one-warp": answer("if (t < 32) atomicAdd(sum, values[t]);"),
    "open-only": answer("if (t < 64) atomicAdd(sum, values[t]);"),
    "one-thread": answer("for (int i = 0; t == 0 && i < blockDim.x; i++) *sum += values[i];"),
}
IN_PARTS = "marks: {cases: {one warp: 2, two warps: 4}, hidden_cases: 4, race_deduction: 25%}"


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("pack"), {
        "exercises/own/add-up/exercise.yaml": EXERCISE, "exercises/own/add-up/driver.cu": DRIVER,
        f"exercises/own/add-up/{FILE}": answer(""), f"solutions/own/add-up/{FILE}": RIGHT})


@pytest.fixture
def mark(grade, pack, tmp_path):
    def run(files, *arguments, scheme=IN_PARTS, more="", **options):
        (tmp_path / "lab.yaml").write_text(f"format: 1\nexercises:\n  - {{id: add-up, {scheme}}}\n{more}")
        return grade(files, "--pack", pack, "--assignment", tmp_path / "lab.yaml", *arguments, **options)

    return run


def class_of(*names):
    return {f"{name}/{FILE}": ANSWERS[name] for name in names}


def test_part_marks_do_not_depend_on_what_the_schedule_spoiled(mark):
    graded = mark(class_of(*ANSWERS))
    assert graded.totals() == {
        "right": "10", "renamed": "10", "short": "10", "short-too": "10", "unspoiled": "7.5", "lost-update": "7.5",
        "no-barrier": "7.5", "racy-and-wrong": "0", "one-warp": "2", "open-only": "6", "one-thread": "0"}
    spoiled = [any(finding["kind"] == "wrong-result" for finding in graded.result(name, "add-up")["findings"])
               for name in ("unspoiled", "lost-update", "no-barrier")]
    assert spoiled == [False, True, True]
    assert [(row["student"], row["status"]) for row in graded.reviews()] == [
        ("racy-and-wrong", "fail"), ("renamed", "copy"), ("right", "copy")]
    assert "goal-missed: Use every thread." in graded.feedback("one-thread")


def test_as_a_whole_the_hidden_cases_count_and_any_race_earns_partial(mark):
    graded = mark(class_of("right", "unspoiled", "lost-update", "racy-and-wrong", "open-only"),
                  scheme="points: 5, partial: 2")
    assert graded.totals() == {
        "right": "5", "unspoiled": "2", "lost-update": "2", "racy-and-wrong": "0", "open-only": "0"}
    told = graded.feedback("open-only") + (graded.out / "junit.xml").read_text()
    assert "Hidden case 1: wrong-result" in told and "secret" not in told
    assert "should be" not in graded.feedback("open-only")


@pytest.mark.parametrize("scheme, complaint", [
    ("marks: {cases: 4}", "give their points as 'hidden_cases'"),
    ("marks: {cases: {one warp: 1}, hidden_cases: 1}", "'two warps' is missing"),
    ("marks: {cases: {one wrap: 1}, hidden_cases: 1}", "did you mean 'one warp'?"),
    ("marks: {cases: 1, hidden_cases: 1, goals: {barriers: 1}}", "has a goal on the measure 'barriers'"),
    ("marks: {cases: 1, hidden_cases: 1, race_deduction: 0.5}", "such as 50%"),
    ("points: 3, marks: {cases: 1, hidden_cases: 1}", "add up to 2"),
    ("partial: 1, marks: {cases: 1, hidden_cases: 1}", "'race_deduction' instead"),
])
def test_marks_that_do_not_fit_are_refused(mark, scheme, complaint):
    graded = mark(class_of("short"), scheme=scheme)
    assert graded.status == 2 and "lab.yaml:3" in graded.stderr and complaint in graded.stderr


def test_an_assignment_draws_on_both_packs(warpbook, mark, pack, kernel, tmp_path):
    graded = mark(class_of("short") | {f"short/{kernel.file}": kernel.solution}, more=f"  - {kernel.id}\n")
    assert graded.grades == {"short": {"add-up": "10", "total": "11", kernel.id: "1"}}
    options = "--pack", pack, "--assignment", tmp_path / "lab.yaml"
    warpbook("init", tmp_path / "work", *options)
    warpbook("bundle", "--out", tmp_path / "lab", *options)
    student = type(warpbook)(tmp_path / "lab/bin/warpbook", tmp_path)
    for listed in warpbook.json("list", cwd=tmp_path / "work"), student.json("list"):
        assert [entry["id"] for entry in listed] == ["add-up", kernel.id]


def test_overrides_survive_regrading(mark, tmp_path):
    folder = write_tree(tmp_path / "class", class_of("one-warp") | {
        f"Two Files/{FILE}": ANSWERS["one-warp"], "Two Files/new/final.txt": RIGHT, f"lost/{FILE}": RIGHT})
    overrides = write_tree(tmp_path, {"overrides.yaml": """\
format: 1
overrides:
  - {student: one-warp, points: 4.5, reason: Nearly right.}
  - {student: two files, file: new/final.txt}
  - {student: lost, file: absent.cu}
"""}) / "overrides.yaml"
    first = mark(folder, "--overrides", overrides)
    again = mark(folder, out=first.out)
    assert first.totals() == again.totals() == {"one-warp": "4.5", "Two Files": "10", "lost": ""}
    assert again.result("one-warp", "add-up")["override"] == {
        "reason": "Nearly right.", "status": "partial", "points": 2}
    assert "no file absent.cu" in again.reviews()[0]["reason"]
    overrides.unlink()
    assert "which is gone" in mark(folder, out=first.out).stderr


@pytest.mark.parametrize("entries, complaint", [
    ("{student: shrot, points: 1, reason: x}", "did you mean 'short'?"),
    ("{student: short, points: 1}", "'reason' is missing"),
    ("{student: short, points: 11, reason: x}", "more than the exercise's 10 points"),
    ("{student: short, exercise: other, file: x}", "not part of the assignment"),
    ("{student: short, reason: x}", "give 'points'"),
    ("{student: short, file: a}, {student: short, file: b}", "same student and exercise"),
])
def test_a_mistaken_override_stops_the_run(mark, tmp_path, entries, complaint):
    (tmp_path / "overrides.yaml").write_text(f"format: 1\noverrides: [{entries}]\n")
    graded = mark(class_of("short"), "--overrides", tmp_path / "overrides.yaml")
    assert graded.status == 2 and "overrides.yaml:2" in graded.stderr and complaint in graded.stderr


def test_lateness_from_canvas(mark):
    graded = mark({f"ames_LATE_101_1_{FILE}": RIGHT, f"best_102_2_{FILE}": RIGHT})
    assert {name: row["late"] for name, row in graded.grades.items()} == {"ames": "yes", "best": ""}
    assert [(row["student"], row["status"]) for row in graded.reviews()] == [("ames", "late")]


def test_moodle_says_who_was_late_and_gets_the_reasons(mark, tmp_path):
    (tmp_path / "sheet.csv").write_text("""\
Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments
Participant 11,Ames,Submitted for grading - 2 hours 5 mins late - Graded,,10,Warpbook: from an earlier run
Participant 12,Best,Submitted for grading,,10,Well done
""")
    graded = mark({f"Ames_11_assignsubmission_file/{FILE}": ANSWERS["one-warp"],
                   f"Best_12_assignsubmission_file/{FILE}": RIGHT}, "--sheet", tmp_path / "sheet.csv")
    assert {name: row["late"] for name, row in graded.grades.items()} == {"Ames": "2 hours 5 mins", "Best": ""}
    ames, best = csv.DictReader(io.StringIO((graded.out / "sheet.csv").read_text()))
    assert (ames["Grade"], best["Grade"], best["Feedback comments"]) == ("2", "10", "Well done")
    assert ames["Feedback comments"].startswith("Warpbook: 2 of 10<br>add-up: 2 of 10. wrong-result")
    assert ames["Feedback comments"].endswith("<br>Hidden case 1: 0 of 4. wrong-result")
