"""From an instructor's bundle to a student's zip, and Gradescope's autograder."""

import json
import resource
import signal
import subprocess
import zipfile

from classroom import unzip, write_tree


def test_bundle_to_submission_to_marks(warpbook, grade, kernel, tmp_path):
    lab = write_tree(tmp_path, {
        "lab.yaml": "format: 1\ntitle: Lab\nhints: false\nexercises: [write-back, neighbour-hits, first-race]\n"
    }) / "lab.yaml"
    assert warpbook("bundle", "--assignment", lab, "--out", tmp_path / "lab3.zip").returncode == 0
    files = unzip(tmp_path / "lab3.zip", tmp_path)
    assert not [name for name in files if "solutions" in name or "/other-thread/" in name]
    description = files["lab3/share/warpbook/exercises/reuse/write-back/exercise.yaml"].decode()
    assert "hints:" not in description and "debrief: The explanation of this exercise is withheld" in description

    student = type(warpbook)(tmp_path / "lab3/bin/warpbook", tmp_path / "work")
    assert str(student.path) in student("init", tmp_path / "work", cwd=tmp_path).stdout
    paths = {entry["id"]: tmp_path / "work" / entry["file"] for entry in student.json("list")}
    assert set(paths) == {"write-back", "neighbour-hits", "first-race"}
    assert student("solution", kernel.id).returncode == student("hint", kernel.id).returncode == 2

    paths[kernel.id].write_text(kernel.solution)
    paths["neighbour-hits"].write_text("not CUDA")
    submitted = student("submit", "--gpu=off")
    assert submitted.returncode == 0 and "Passing: 1 of 3" in submitted.stdout
    said = {line.split()[0]: line.split(None, 1)[1] for line in submitted.stdout.splitlines() if line[:1].islower()}
    assert said[kernel.id] == "passes" and said["first-race"] == "still fails: not started"
    assert said["neighbour-hits"].startswith("still fails: compile-error")
    assert grade(tmp_path / "work/submission.zip", "--assignment", lab).totals() == {"submission": "1"}


def test_submit_writes_its_zip_without_a_compiler(warpbook, workspace, kernel):
    (workspace / "reuse" / kernel.file).write_text(kernel.solution)
    submitted = warpbook("submit", cwd=workspace, env={"NVCC": "/absent/nvcc"})
    assert submitted.returncode == 0 and "not checked" in submitted.stdout
    assert zipfile.ZipFile(workspace / "submission.zip").read(f"reuse/{kernel.file}").decode() == kernel.solution


def test_nothing_of_the_users_is_overwritten(warpbook, workspace, kernel):
    own = workspace / "reuse" / kernel.file
    assert warpbook("submit", "--out", own, cwd=workspace).returncode == 2
    assert warpbook("bundle", "--out", workspace).returncode == 2
    assert own.read_text() == kernel.starter and not (workspace / "bin").exists()


def test_a_bundle_of_a_pack_saved_as_utf16(warpbook, tmp_path):
    warpbook("new", "ring", "--pack", tmp_path / "pack")
    description = tmp_path / "pack/exercises/extra/ring/exercise.yaml"
    description.write_text(description.read_text(), "utf-16")
    assert warpbook("bundle", "--pack", tmp_path / "pack", "--out", tmp_path / "lab").returncode == 0
    assert [entry["id"] for entry in type(warpbook)(tmp_path / "lab/bin/warpbook", tmp_path).json("list")] == ["ring"]


def test_a_bundle_that_cannot_be_written_leaves_nothing(warpbook, tmp_path):
    def small_files_only():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 16, 1 << 16))

    assert warpbook("bundle", "--out", tmp_path, preexec_fn=small_files_only).returncode == 2
    assert not list(tmp_path.iterdir())


def test_gradescope(warpbook, kernel, assignment, autograder):
    assignment.write_text(assignment.read_text() + "  - first-race\n  - neighbour-hits\n  - load-then-scale\n")
    built = warpbook("gradescope", "--assignment", assignment, "--out", autograder / "a.zip", "--seed", 5,
                     "--visibility", "after_due_date")
    assert built.returncode == 0, built.stderr
    files = unzip(autograder / "a.zip", autograder / "source")
    assert {"setup.sh", "run_autograder"} < set(files) and not [name for name in files if "solutions" in name]
    write_tree(autograder / "submission", {f"lab/{kernel.file}": kernel.solution,
                                           "notes.7z": "x", "neighbour-hits.cu": "",
                                           "first-race.cu": "void f() { k<<<1, 1>>>(); }"})
    subprocess.run([autograder / "source/run_autograder", autograder], check=True)
    results = json.loads((autograder / "results/results.json").read_text())
    assert (results["score"], results["visibility"], results["test_output_format"]) == (10, "after_due_date", "text")
    assert [(test.get("score"), test["max_score"], test["status"]) for test in results["tests"]] == [
        (10, 10, "passed"), (0, 1, "failed"), (0, 1, "failed"), (None, 1, "failed")]
    hidden_seed = files["hidden-seed"].decode().strip()
    assert f"--hidden-seed {hidden_seed}." in built.stdout and hidden_seed not in json.dumps(results)
    for secret in "hidden-seed", "share/warpbook/exercises/reuse/write-back/exercise.yaml":
        assert not (autograder / "source" / secret).stat().st_mode & 0o077
    assert "--seed 5" in results["tests"][0]["output"] and "<<<1, 1>>>" in results["tests"][1]["output"]
