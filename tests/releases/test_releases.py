"""What an earlier release wrote still opens, and its JSON keys are all still given.

Each folder here is named for a release's commit and holds that release's own output, so its files are never
edited. Only the paths of the recording machine were replaced, by /PLACE. To record a new release, run
`test_releases.py WARPBOOK FOLDER`, then `git add --force FOLDER`: a workspace has a .gitignore of its own.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/keys.json"))
RING = ["--pack", "pack", "--gpu=off"]
GRADE = ["grade", "class", "--assignment", "lab.yaml", *RING]
ANSWER = "pack/solutions/extra/ring/ring.cu"
COMMANDS = {
    "list": ["-C", "built-in", "list"],
    "verify": ["verify", *RING],
    "pass": ["run", "ring", "--file", ANSWER, *RING],
    "race": ["run", "ring", "--file", "class/racy/ring.cu", "--replay", *RING],
    "wrong result": ["run", "ring", "--file", "class/wrong/ring.cu", *RING],
    "compile error": ["run", "ring", "--file", "class/broken/ring.cu", *RING],
    "missed goal": ["run", "ring", "--file", "serial.cu", *RING],
    "check": ["check", "streams.cu", "--gpu=off"],
}
STREAMS = """\
__global__ void set(int *value) { *value = 1; }
int main()
{
    int *value;
    cudaStream_t first, second;
    cudaMalloc(&value, sizeof *value);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    set<<<1, 1, 0, first>>>(value);
    cudaMemsetAsync(value, 0, sizeof *value, second);
    cudaDeviceSynchronize();
}
"""


def keys(value, path=""):
    """The path and type of every value that is not null, such as "findings[].sites[].line: number"."""
    if isinstance(value, dict):
        return set().union(*(keys(inner, f"{path}.{key}") | {f"{path}.{key}"} for key, inner in value.items()))
    if isinstance(value, list):
        return set().union(*(keys(inner, f"{path}[]") for inner in value))
    kind = {bool: "boolean", str: "string", int: "number", float: "number"}.get(type(value))
    return {f"{path}: {kind}"} if kind else set()


def replace_in_files(folder, old, new):
    for path in folder.rglob("*"):
        if path.is_file() and path.suffix != ".zip":
            path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module", params=RELEASES, ids=lambda path: path.name)
def stored(request, tmp_path_factory):
    folder = shutil.copytree(request.param, tmp_path_factory.mktemp("release") / "files")
    replace_in_files(folder, "/PLACE", str(folder))
    return folder


def test_a_workspace_keeps_its_answers_and_progress(warpbook, stored):
    for name, exercise, hints in [("built-in", "write-back", 1), ("of-the-pack", "ring", 2)]:
        workspace = stored / name
        own = {path: data for path, data in contents(workspace).items() if path.name.startswith(f"{exercise}.")}
        assert len(own) == 2, "the answer, and the backup that a reset made"
        entry = next(entry for entry in warpbook.json("list", cwd=workspace) if entry["id"] == exercise)
        record = json.loads((workspace / ".warpbook/progress.json").read_text())["exercises"][exercise]
        assert entry["done"] and record["hints"] == hints
        assert set(own.values()) <= set(contents(workspace).values())
        assert warpbook("run", exercise, "--gpu=off", cwd=workspace).returncode == 0


def test_a_workspace_keeps_its_assignment(warpbook, stored):
    assert {entry["id"] for entry in warpbook.json("list", cwd=stored / "built-in")} == {"write-back", "first-race"}
    assert warpbook("solution", "write-back", cwd=stored / "built-in").returncode == 2


def test_a_pack_still_verifies(warpbook, stored):
    before = contents(stored / "pack")
    verified = warpbook("verify", *RING, cwd=stored)
    assert verified.returncode == 0, verified.stdout + verified.stderr
    assert contents(stored / "pack") == before


def test_a_results_folder_merges_and_regrades_to_the_same_marks(warpbook, stored):
    old = json.loads((stored / "marks/results.json").read_text())
    marks = (stored / "marks/grades.csv").read_text()
    verdicts = {path.name: json.loads(path.read_text()) for path in stored.glob("marks/verdicts/*.json")}

    assert warpbook("merge", "marks", "--out", "merged", cwd=stored).returncode == 0
    assert (stored / "merged/grades.csv").read_text() == marks
    assert json.loads((stored / "merged/results.json").read_text())["students"] == old["students"]
    for name, verdict in verdicts.items():
        assert not keys(verdict) - keys(json.loads((stored / "merged/verdicts" / name).read_text()))
    assert "data[t] = ring[(t + 1) % n];" in (stored / "merged/feedback/racy.txt").read_text()

    assert warpbook(*GRADE, "--out", "marks", cwd=stored).returncode == 0
    # The release withheld partial credit if its schedule happened to spoil the result.
    assert (stored / "marks/grades.csv").read_text() == marks.replace("racy,0,0", "racy,2.5,2.5")
    assert not keys(old) - keys(json.loads((stored / "marks/results.json").read_text()))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_json_key_is_still_given(warpbook, stored, name):
    promised = set(json.loads((stored / "keys.json").read_text())[name])
    assert not promised - keys(warpbook.json(*COMMANDS[name], cwd=stored))


def record(program, folder):
    def run(*arguments):
        return subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, check=False).stdout

    def write(name, text):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)

    run("new", "ring", "--pack", "pack")
    write("lab.yaml", "format: 1\ntitle: Lab 1\nexercises:\n  - {id: ring, points: 10, partial: 2.5}\n")
    write("built-in.yaml", "format: 1\ntitle: Lab 2\nhints: true\nsolutions: false\n"
          "exercises: [first-race, write-back]\n")
    run("init", "built-in", "--assignment", "built-in.yaml")
    run("init", "of-the-pack", "--pack", "pack")
    for workspace, exercise, hints in [("built-in", "write-back", 1), ("of-the-pack", "ring", 2)]:
        entry = next(entry for entry in json.loads(run("-C", workspace, "list", "--json")) if entry["id"] == exercise)
        solution = next(Path(entry["starter"]).parents[3].glob(f"solutions/*/{exercise}/{exercise}.cu"))
        write(f"{workspace}/{entry['file']}", "// A first try.\n")
        run("-C", workspace, "reset", exercise)
        for _ in range(hints):
            run("-C", workspace, "hint", exercise)
        write(f"{workspace}/{entry['file']}", solution.read_text())
        run("-C", workspace, "run", exercise, "--gpu=off")

    right = (folder / ANSWER).read_text()
    write("class/racy/ring.cu", right.replace("__syncthreads", "__threadfence_block"))
    write("class/partial/ring.cu", right.replace("ring[t] =", "__shared__ int last;\n    last = t;\n    ring[t] ="))
    write("class/wrong/ring.cu", right.replace("t + 1", "t + 2"))
    write("class/broken/ring.cu", right.replace("int t", "int u"))
    write("class/absent/notes.txt", "Nothing yet.\n")
    write("serial.cu", right.replace("data[t] = ring[(t + 1) % n];",
                                     "for (int i = 0; t == 0 && i < n; i++) data[i] = ring[(i + 1) % n];"))
    write("streams.cu", STREAMS)
    run("-C", "of-the-pack", "submit", "--gpu=off", "--out", folder / "class/right.zip")
    run(*GRADE, "--out", "marks")
    (folder / "marks/index.html").unlink()  # large, and never read back
    given = {name: sorted(keys(json.loads(run("--json", *command)))) for name, command in COMMANDS.items()}
    write("keys.json", json.dumps(given, indent=0) + "\n")
    replace_in_files(folder, str(folder), "/PLACE")
    for editor in folder.glob("*/.warpbook/editor"):
        shutil.rmtree(editor)  # links into the recording machine's CUDA toolkit


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        record(os.path.abspath(sys.argv[1]), Path(temporary).resolve())
        shutil.copytree(temporary, sys.argv[2], symlinks=True)
