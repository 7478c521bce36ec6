"""A small pack of the judge's own, so that these tests do not move with the course."""

import json
import shutil
from pathlib import Path

import pytest

PACK = Path(__file__).parent / "pack"


class Answers:
    """Judges texts as answers to one exercise of the pack."""

    def __init__(self, warpbook, folder, exercise):
        self.warpbook = warpbook
        self.folder = folder
        self.exercise = exercise
        self.starter = (PACK / "exercises" / "trial" / exercise / f"{exercise}.cu").read_text()
        self.solution = (PACK / "solutions" / "trial" / exercise / f"{exercise}.cu").read_text()

    def edited(self, old, new):
        assert old in self.solution
        return self.solution.replace(old, new)

    def arguments(self, text, *flags, pack=PACK, name="answer.cu"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return ["--pack", pack, "run", self.exercise, "--file", path, "--json", "--gpu=off", *flags]

    def __call__(self, text, *flags, pack=PACK, name="answer.cu", **options):
        return verdict_of(self.warpbook(*self.arguments(text, *flags, pack=pack, name=name), **options))


def verdict_of(result):
    """The JSON, with the exit status and a digest of the errors added."""
    assert result.stdout, result.stderr
    verdict = json.loads(result.stdout)
    errors = [finding for finding in verdict["findings"] if finding["severity"] == "error"]
    roots = [finding for finding in errors if "consequence_of" not in finding]
    verdict["status"] = result.returncode
    verdict["roots"] = [finding["kind"] for finding in roots]
    verdict["message"] = roots[0]["message"] if roots else verdict["problem"]
    verdict["lines"] = sorted(site["line"] for site in roots[0]["sites"]) if roots else []
    return verdict


@pytest.fixture
def flip(warpbook, tmp_path):
    return Answers(warpbook, tmp_path, "flip")


@pytest.fixture
def double(warpbook, tmp_path):
    return Answers(warpbook, tmp_path, "double")


@pytest.fixture
def check(warpbook, tmp_path):
    """Writes the files, and checks those that are not headers or data."""

    def run(files, *words, gpu="off", **options):
        files = {"program.cu": files} if isinstance(files, str) else files
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        sources = [name for name in files if name.endswith((".cu", ".cpp"))]
        return verdict_of(warpbook("check", "--json", f"--gpu={gpu}", *sources, *words, cwd=tmp_path, **options))

    return run


@pytest.fixture
def changed_pack(tmp_path):
    """A copy of the pack with one edit."""

    def make(file, old, new):
        copy = tmp_path / "pack"
        if not copy.exists():
            shutil.copytree(PACK, copy)
        text = (copy / file).read_text()
        assert old in text
        (copy / file).write_text(text.replace(old, new))
        return copy

    return make
