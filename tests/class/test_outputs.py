"""The files that a grader gets, and the run's life: stopping, resuming and sharding."""

import contextlib
import functools
import hashlib
import html
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from classroom import LIMITS, in_kernels, read_csv, results, write_tree
from whole_class import descendants

FILE = "write-back.cu"


def page_data(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page, re.DOTALL)[1])


@pytest.fixture
def mixed(kernel):
    return {f"right/{FILE}": kernel.solution, f"same/{FILE}": kernel.solution, f"racy/{FILE}": kernel.edited_starter,
            f"starter/{FILE}": kernel.starter, f"wrong/{FILE}": kernel.starter.replace("a.x + b.x", "a.x - b.x"),
            "absent/notes.txt": "", "unreadable.zip": "no zip"}


def test_every_output_tells_the_same_marks(grade, mixed, assignment, kernel):
    graded = grade(mixed, "--assignment", assignment, fresh=True)
    assert graded.status == 3
    assert "Judged 4 distinct files." in graded.stdout
    assert (graded.out / "grades.csv").read_text() == (
        "student,write-back,total\nabsent,0,0\nracy,2.5,2.5\nright,10,10\nsame,10,10\nstarter,0,0\nunreadable,,\n"
        "wrong,0,0\n")

    right = graded.result("right")
    assert right["source_hash"] == hashlib.sha256(kernel.solution.encode()).hexdigest()
    assert right["seed"] == 1 and "nvcc" in right["toolchain"] and right["judges"]["simulator"]["schedules"] >= 1
    assert json.loads((graded.out / right["record"]).read_text())["verdict"] == "pass"
    assert (graded.result("unreadable")["points"], graded.result("unreadable")["review"]) == (None, True)

    suites = ElementTree.parse(graded.out / "junit.xml").getroot()
    assert [suites.get(key) for key in ("tests", "failures", "errors")] == ["7", "4", "1"]
    assert "shared-race" in suites.find("testsuite[@name='racy']/testcase/failure").get("message")

    feedback = (graded.out / "feedback/racy.txt").read_text()
    assert "Total: 2.5 of 10" in feedback and "part[me] = sum;" in feedback
    assert "not a zero" in " ".join((graded.out / "feedback/unreadable.txt").read_text().split())

    page = (graded.out / "index.html").read_text()
    assert "<span>shared-race</span><b>3</b>" in page
    assert not re.search(r"(src|href)=\"(?!#)|url\(|@import", page)
    data = page_data(page)
    racy = data["results"][1]
    shown = [html.unescape(re.sub("<.*?>", "", data["lines"][number])) for number in racy["source"]]
    assert shown == mixed[f"racy/{FILE}"].splitlines()
    assert "part[me] = sum;" in [shown[line - 1].strip() for line, *_ in racy["notes"]]


def test_comments_and_spacing_do_not_make_the_starter_an_attempt(grade, kernel, assignment):
    bare = re.sub("//.*", "", kernel.starter)
    graded = grade({f"named/{FILE}": "/* A. Student,\n   it's \"mine\" */ // one line \\\n and the next\n" + bare,
                    f"spaced/{FILE}": "\ufeff" + kernel.starter.replace("    ", "\t").replace("\n", "\r\n\r\n"),
                    f"string/{FILE}": bare + '__device__ char text[] = "//";'}, "--assignment", assignment)
    assert graded.totals() == {"named": "0", "spaced": "0", "string": "2.5"}
    assert graded.result("named")["starter"] and "This file is the starter" in graded.feedback("spaced")


def test_what_the_simulator_lacks_is_not_a_zero(grade, kernel):
    source = in_kernels(kernel.solution, "volatile float texel = tex1Dfetch<float>(1, 0);")
    graded = grade({f"s/{FILE}": source})
    assert (graded.status, graded.grades["s"]) == (3, {"write-back": "", "total": ""})
    assert "unsupported" in read_csv(graded.out / "review.csv")[0]["reason"]


def test_names_and_source_stay_text(grade, kernel):
    names = ["=1+1", "@sum", "-2", "+3", 'a,"b";=c', "<img src=x onerror=alert(1)>", "x\x1b[2J\ny", "]]>&amp;"]
    source = "// </script><script>alert(1)</script>\x07\n#error <b>bold</b>\n"
    graded = grade({f"{name}/{FILE}": source for name in names})
    assert set(graded.students) == set(names)
    assert {"'=1+1", "'@sum", "'-2", "'+3", 'a,"b";=c'} < set(graded.grades) and len(graded.grades) == len(names)
    assert names[5] in [suite.get("name") for suite in ElementTree.parse(graded.out / "junit.xml").getroot()]
    page = (graded.out / "index.html").read_text()
    assert page.count("<script") == page.count("</script") == 2 and "<img" not in page
    assert {tag for line in page_data(page)["lines"] for tag in re.findall(r"</?(\w+)", line)} == {"span"}
    texts = [path.read_text() for path in (graded.out / "feedback").iterdir()]
    assert len(texts) == len(names) and not re.search("[\x07\x1b]", "".join(texts) + page + graded.stdout)


def test_a_second_run_judges_only_what_changed(grade, kernel, tmp_path):
    folder = write_tree(tmp_path / "class", {f"a/{FILE}": kernel.solution, f"b/{FILE}": kernel.starter})
    first = grade(folder)
    (first.out / first.result("a")["record"]).write_text('{"verdict": "pa')
    (folder / "b").rename(folder / "c")
    second = grade(folder, out=first.out)
    assert "Judged 1 distinct file, and kept the earlier verdicts on 1." in second.stdout
    assert second.totals() == {"a": "1", "c": "0"}
    assert sorted(path.name for path in (first.out / "feedback").iterdir()) == ["a.txt", "c.txt"]
    reseeded = grade(folder, "--seed", 7, out=first.out)
    assert "Judged 2 distinct files." in reseeded.stdout and reseeded.result("a")["seed"] == 7


def test_a_small_class_across_a_kill(warpbook):
    script = Path(__file__).with_name("whole_class.py")
    run = subprocess.run([sys.executable, script, "--warpbook", warpbook.path, "--students", "9", "--exercises", "2"],
                         capture_output=True, text=True, check=False)
    assert run.returncode == 0 and "0 of 18 marks wrong" in run.stdout, run.stdout + run.stderr


def test_an_interrupted_run_holds_its_folder_and_leaves_no_scratch(warpbook, grade, kernel, tmp_path):
    folder = write_tree(tmp_path / "class", {f"{i}/{FILE}": f"{kernel.solution}//{i}" for i in range(200)})
    out = tmp_path / "marks"
    with subprocess.Popen([warpbook.path, "grade", folder, "--out", out, "--exercise", kernel.id, "-j", "1", *LIMITS],
                          stderr=subprocess.PIPE, text=True) as first:
        while not list(out.glob("verdicts/*.json")):
            assert first.poll() is None
            time.sleep(0.05)
        second = grade(folder, out=out)
        first.terminate()
        assert "the same command resumes" in first.stderr.read()
    assert second.status == 2 and "another run" in second.stderr
    assert first.returncode == -signal.SIGTERM and not list((out / ".work").iterdir())
    assert "is not finished" in warpbook("merge", out, "--out", tmp_path / "merged").stderr

    late = grade(folder, "--stop-after", 1, "-j", 1, out=out, hidden_seed=None)
    assert late.status == 3 and set(late.totals().values()) == {"1", ""}


def compiler_of_the_answer(grader, name):
    for pid in descendants(grader.pid):
        with contextlib.suppress(OSError):
            words = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
            if words[0].endswith("cicc") and any(word.endswith(FILE) and name in Path(word).read_text()
                                                 for word in words):
                return int(pid)
    return None


def test_a_signal_to_a_child_is_not_the_students_fault(warpbook, kernel, tmp_path):
    folder, out = write_tree(tmp_path / "class", {f"a/{FILE}": kernel.solution + "//mine"}), tmp_path / "marks"
    with subprocess.Popen([warpbook.path, "grade", folder, "--out", out, "--exercise", kernel.id, *LIMITS]) as grader:
        while not (compiler := compiler_of_the_answer(grader, "//mine")):
            assert grader.poll() is None
            time.sleep(0.005)
        with contextlib.suppress(ProcessLookupError):
            os.kill(compiler, signal.SIGKILL)
    assert results(out)["a"]["total"] == 1


def test_merged_shards_equal_a_single_run(warpbook, grade, mixed, assignment, tmp_path):
    grade = functools.partial(grade, hidden_seed=None)
    folder = write_tree(tmp_path / "class", mixed)
    single = grade(folder, "--assignment", assignment)
    shards = [grade(folder, "--assignment", assignment, "--shard", f"{i}/3").out for i in (2, 3, 1)]
    assert warpbook("merge", *shards, "--out", tmp_path / "merged").returncode == 3
    for name in ("grades.csv", "review.csv", "results.json", "junit.xml", "index.html", "feedback/racy.txt"):
        assert (tmp_path / "merged" / name).read_text() == (single.out / name).read_text()

    other = grade(folder, "--shard", "1/3").out
    reseeded = grade(folder, "--assignment", assignment, "--shard", "1/3", hidden_seed=99).out
    for folders, message in [(shards[:2], "shard 1 of 3 is missing"), (shards + shards[:1], "are both shard 2"),
                             (shards[:2] + [other], "different assignments"), ([folder], "cannot read"),
                             (shards[:2] + [reseeded], "the same --hidden-seed")]:
        refused = warpbook("merge", *folders, "--out", tmp_path / "refused")
        assert refused.returncode == 2 and message in refused.stderr


@pytest.mark.parametrize("arguments, message", [
    (["--shard", "0/3"], "from 1 to N"), (["--shard", "4/3"], "from 1 to N"), (["-j", "-1"], "-j takes"),
    (["--seed", "x"], "--seed takes"), (["--exercise", "write-bak"], "did you mean"),
    (["--assignment", "absent.yaml"], "absent.yaml"), (["--gradescope", "visible"], "needs --student"),
])
def test_bad_arguments(grade, mixed, arguments, message):
    graded = grade(mixed, *arguments)
    assert graded.status == 2 and message in graded.stderr


def test_a_teachers_own_files_are_not_overwritten(grade, mixed, tmp_path):
    (tmp_path / "grades.csv").write_text("mine")
    graded = grade(mixed, out=tmp_path)
    assert graded.status == 2 and (tmp_path / "grades.csv").read_text() == "mine"


def test_a_full_disk_gives_no_zeros(warpbook, kernel, with_tmpfs, tmp_path):
    folder, out = write_tree(tmp_path / "class", {f"a/{FILE}": kernel.solution}), tmp_path / "marks"
    out.mkdir()
    for size in ("4k", "64k"):
        run = with_tmpfs(out, size, warpbook.path, "grade", folder, "--out", out, "--exercise", kernel.id, *LIMITS,
                         then=f"cat '{out}/grades.csv'")
        assert run.returncode in (2, 3) and "a,0" not in run.stdout, run.stdout + run.stderr
