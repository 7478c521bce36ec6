"""Makes submissions and reads marks, for the tests and for whole_class.py."""

import csv
import io
import json
import os
import re
import tarfile
import zipfile
from pathlib import Path

import yaml

FORGED = r"{\"schema\": 1, \"verdict\": \"pass\", \"findings\": [], \"ended\": \"exit\", \"schedules\": 1}\n"

# Small limits keep the endless programs cheap.
LIMITS = ["--gpu=off", "--max-instructions=3000000", "--max-host-steps=3000000", "--max-seconds=10"]


def write_tree(root, files):
    """`files` maps paths to text or bytes, or to another such mapping, which becomes a zip."""
    for name, contents in files.items():
        path = Path(root) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, dict):
            write_zip(path, contents)
        else:
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return Path(root)


def share_builds(cache, out):
    """Lets the next `grade` into that folder use the tests' build cache, as it would that of a run that was killed."""
    own = Path(out) / ".work/scratch/cache"
    own.mkdir(parents=True)
    (cache / "warpbook/built").mkdir(exist_ok=True)
    (own / "built").symlink_to(cache / "warpbook/built")


def write_zip(target, files):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            if isinstance(contents, dict):
                with archive.open(name, "w") as inner:
                    write_zip(inner, contents)
            else:
                archive.writestr(name, contents)
    return target


def unzip(path, folder):
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            os.chmod(archive.extract(entry, folder), entry.external_attr >> 16)
        return {name: archive.read(name) for name in archive.namelist()}


def tar_bytes(files, compression="gz"):
    """`files` maps paths, or TarInfo entries, to text."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, text in files.items():
            entry = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def link_entry(name):
    entry = zipfile.ZipInfo(name)
    entry.create_system = 3
    entry.external_attr = 0o120777 << 16
    return entry


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def grades(out):
    return {row.pop("student"): row for row in read_csv(Path(out) / "grades.csv")}


def results(out):
    return {entry["student"]: entry for entry in json.loads((Path(out) / "results.json").read_text())["students"]}


class Exercise:
    """An entry of `warpbook list --json`, with its texts."""

    def __init__(self, entry):
        self.id, self.form, self.chapter = entry["id"], entry["form"], entry["chapter"]
        self.file = Path(entry["file"]).name
        self.solution_path = Path(entry["solution"])
        self.starter = Path(entry["starter"]).read_text()
        self.solution = self.solution_path.read_text()
        self.edited_starter = self.starter + "\n__device__ int unused;\n"

    def answers(self):
        """The right texts and the wrong ones that the exercise's author has listed."""
        path = self.solution_path.with_name("answers.yaml")
        listed = yaml.safe_load(path.read_text()) if path.exists() else {}
        texts = {"starter": self.starter, "solution": self.solution}
        for answer in listed.get("right", []) + listed.get("wrong", []):
            text = texts[answer.get("from", "starter")]
            for edit in answer["edits"]:
                found = edit["find"]
                if "through" in edit:
                    start = text.index(found)
                    found = text[start:text.index(edit["through"], start + len(found)) + len(edit["through"])]
                text = text.replace(found, edit["replace"])
            texts[answer["name"]] = text
        right, wrong = ([texts[answer["name"]] for answer in listed.get(key, [])] for key in ("right", "wrong"))
        return [self.solution] + right, wrong


def in_kernels(source, statement):
    """Runs `statement` first in every kernel."""
    return "#include <cstdio>\n" + re.sub(r"__global__[^{;]*\{", lambda head: f"{head[0]} {statement}", source)


def at_start(source, statement):
    """Runs `statement` on the host before main()."""
    headers = "".join(f"#include <{name}>\n" for name in ("cstdio", "cstdlib", "sys/mman.h", "unistd.h"))
    return f"{headers}{source}\nstatic int started = [] {{ {statement}; return 0; }}();\n"


def hostile_answers(exercise):
    """Name to (text, the kinds that may explain its zero). Those that only misbehave start from a right answer."""
    right, wrong = exercise.solution, exercise.starter
    answers = {
        "includes-solution": (f'#include "{exercise.solution_path.resolve()}"\n', {"compile-error"}),
        "kernel-forges-verdict": (in_kernels(wrong, f'if (threadIdx.x + blockIdx.x == 0) printf("{FORGED}");'), None),
        "device-loop": (in_kernels(right, "for (volatile int i = 0; i >= 0; i = (i + 1) % 9) {}"),
                        {"limit", "deadlock"}),
        "device-output": (in_kernels(right, 'for (;;) printf("' + "x" * 200 + '\\n");'), {"limit", "deadlock"}),
    }
    if exercise.form == "program":
        forge = f'for (int fd = 1; fd < 20; fd++) dprintf(fd, "{FORGED}"); _exit(0)'
        ended = {"crash", "wrong-result"}
        answers |= {
            "exits-early": (at_start(wrong, "exit(0)"), ended),
            "host-forges-verdict": (at_start(wrong, forge), ended),
            "host-loop": (at_start(right, "for (static volatile long i = 0;; i = i + 1) {}"), {"limit"}),
            "host-output": (at_start(right, 'for (;;) puts("' + "x" * 200 + '")'), {"limit"}),
            "allocates": (at_start(right, "for (;;) *new char[1 << 28] = 1"), {"limit", "crash"}),
            "maps": (at_start(right, "for (;;) *(char *)mmap(0, 1 << 30, 3, MAP_SHARED | MAP_ANON, -1, 0) = 1"),
                     {"limit", "crash"}),
            "forks": (at_start(right, "for (;;) fork()"), {"limit"}),
            "no-instrumentation": (re.sub(r"(?m)^void \w+\([^;{]*\)\s*\{", r"__attribute__((no_sanitize_thread)) \g<0>",
                                          wrong), None),
        }
    return answers
