import itertools
import subprocess
import tempfile
from pathlib import Path

import pytest

from classroom import LIMITS, Exercise, grades, read_csv, results, share_builds, write_tree


@pytest.fixture(scope="session")
def book(warpbook):
    return {entry["id"]: Exercise(entry) for entry in warpbook.json("list")}


@pytest.fixture(scope="session")
def kernel(book):
    """Its starter gives right results, and races."""
    return book["write-back"]


@pytest.fixture(scope="session")
def program(book):
    return book["other-thread"]


class Graded:
    def __init__(self, process, out):
        self.status, self.stdout, self.stderr, self.out = process.returncode, process.stdout, process.stderr, out
        if (out / "grades.csv").exists() and self.status != 2:
            self.grades, self.students = grades(out), results(out)

    def result(self, student, exercise="write-back"):
        return self.students[student]["results"][exercise]

    def reviews(self):
        return read_csv(self.out / "review.csv")

    def feedback(self, student):
        return " ".join((self.out / f"feedback/{student}.txt").read_text().split())

    def totals(self):
        return {student: row["total"] for student, row in self.grades.items()}


@pytest.fixture(scope="session")
def grade(warpbook, kernel, cache, tmp_path_factory):
    """Grades a path, or a tree of files. Each run starts with the verdicts and builds of those before it."""
    root, numbers, earlier = tmp_path_factory.mktemp("graded"), itertools.count(), {}

    def run(files, *arguments, out=None, fresh=False, hidden_seed=99, **options):
        folder = root / str(next(numbers))
        path = write_tree(folder / "class", files) if isinstance(files, dict) else files
        if not out:
            out = folder / "marks"
            write_tree(out / "verdicts", {} if fresh else earlier)
            if not fresh:
                share_builds(cache, out)
        if "--assignment" not in arguments and "--exercise" not in arguments:
            arguments += ("--exercise", kernel.id)
        if hidden_seed:
            arguments += ("--hidden-seed", hidden_seed)
        graded = Graded(warpbook("grade", path, "--out", out, *LIMITS, *arguments, **options), out)
        earlier.update({path.name: path.read_bytes() for path in out.glob("verdicts/*.json")})
        return graded

    return run


@pytest.fixture
def assignment(tmp_path):
    path = tmp_path / "lab.yaml"
    path.write_text("format: 1\ntitle: Lab 3\nexercises:\n  - {id: write-back, points: 10, partial: 2.5}\n")
    return path


@pytest.fixture
def autograder(cache):
    """Gradescope's /autograder. It is not below pytest's folder, which is closed to the unprivileged user."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        folder.chmod(0o755)
        if (cache / "warpbook/cuda").exists():
            subprocess.run(["cp", "-RH", cache / "warpbook/cuda", folder / "cuda"], check=True)
        yield folder
