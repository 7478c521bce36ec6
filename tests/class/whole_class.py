#!/usr/bin/python3
"""Generates a class with known marks, grades it across a kill -9, and checks every mark.

Prints the time and the peak memory.
"""

import argparse
import ctypes
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from classroom import LIMITS, Exercise, grades, hostile_answers, link_entry, results, write_tree

PR_SET_CHILD_SUBREAPER = 36
SHARES = {"right": 52, "starter": 14, "wrong-fix": 20, "missing": 9, "hostile": 5}


def choose_exercises(warpbook, count):
    """A fifth of them in program form, spread over the book."""
    listed = json.loads(subprocess.check_output([warpbook, "list", "--json"], cwd="/"))
    chosen = []
    for form, wanted in (("program", count // 5), ("kernel", count - count // 5)):
        of_form = [entry for entry in listed if entry["form"] == form]
        assert len(of_form) >= wanted, f"the book has only {len(of_form)} {form} exercises"
        chosen += [Exercise(of_form[i * len(of_form) // wanted]) for i in range(wanted)]
    return chosen


def as_saved(rng, exercise, text):
    """The file's path and bytes, as some student's computer might have them."""
    stem = exercise.file.removesuffix(".cu")
    name = rng.choice([exercise.file] * 5 + [exercise.file.upper(), f"{stem}-1.cu", f"{stem} (1).cu"])
    folder = rng.choice(["", f"{exercise.chapter}/", "Lab 3/übungen/"])
    text = rng.choice(["", "", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\n", "\r\n"]))
    return folder + name, text


def generate(folder, exercises, students, seed):
    """Writes the class, and returns {student: {exercise: (what it is, points)}}."""
    rng = random.Random(seed)
    pools = {}
    for exercise in exercises:
        right, wrong = exercise.answers()
        pools[exercise.id] = {
            "right": [("right", text) for text in right],
            "starter": [("starter", exercise.starter)],
            "wrong-fix": [("wrong-fix", text) for text in wrong or [exercise.starter]],
            "missing": [("missing", None)],
            "hostile": [(name, text) for name, (text, _) in hostile_answers(exercise).items()],
        }
    known = {}
    for number in range(students):
        name = f"{rng.choice(['student', 'élève', '学生', 'student with spaces'])}-{number:03}"
        files, known[name] = {"__MACOSX/._notes.cu": "metadata", ".warpbook/progress.json": "{}"}, {}
        for index, exercise in enumerate(exercises):
            # The first students cover every sort, so that a small class does too.
            place = number * len(exercises) + index
            sort = list(SHARES)[place] if place < len(SHARES) else rng.choices(list(SHARES), list(SHARES.values()))[0]
            what, text = rng.choice(pools[exercise.id][sort])
            known[name][exercise.id] = (what, index + 1 if what == "right" else 0)
            if text:
                # Code, so that the PTX is distinct as well as the file.
                path, text = as_saved(rng, exercise, f"{text}\n__device__ int student_{number} = {number};\n")
                files[path] = text
        if number % 50 == 7:
            files = {"../escape.cu": "", **files} if number % 100 == 7 else {
                link_entry(exercise.file): str(exercise.solution_path) for exercise in exercises}
            known[name] = {exercise.id: ("hostile zip", 0) for exercise in exercises}
        write_tree(folder, {f"{name}.zip": files} if number % 3 == 1 or number % 50 == 7 else
                   {f"{name}/{path}": text for path, text in files.items()})
    return known


def write_assignment(path, exercises):
    entries = [{"id": exercise.id, "points": index + 1} for index, exercise in enumerate(exercises)]
    path.write_text(json.dumps({"format": 1, "title": "A generated class", "exercises": entries}))


def descendants(pid):
    found = []
    try:
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                found += [child] + descendants(child)
    except OSError:
        pass  # it has ended
    return found


def kilobytes(pid, field):
    try:
        return next(int(line.split()[1]) for line in open(f"/proc/{pid}/status") if line.startswith(field))
    except (OSError, StopIteration):
        return 0


class ProcessMonitor:
    """Adopts what the sandbox leaves unreaped, so that all CPU time is counted and no process is left behind."""

    def __init__(self):
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        self.grader_kb = self.all_kb = 0
        self.started = time.monotonic()
        self.cpu_before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def run(self, command, kill_when=lambda: False):
        grader, status, ended = os.posix_spawn(command[0], command, os.environ), None, None
        while True:
            try:
                pid, outcome = os.waitpid(-1, os.WNOHANG)
            except ChildProcessError:
                return os.waitstatus_to_exitcode(status)
            if pid == grader:
                status, ended = outcome, time.monotonic()
            if pid:
                continue
            assert not ended or time.monotonic() - ended < 60, f"left running: {descendants(os.getpid())}"
            self.grader_kb = max(self.grader_kb, kilobytes(grader, "VmHWM"))
            self.all_kb = max(self.all_kb, sum(kilobytes(pid, "VmRSS") for pid in descendants(os.getpid())))
            if not ended and kill_when():
                os.kill(grader, 9)
            time.sleep(0.1)

    def seconds(self):
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - self.cpu_before
        return time.monotonic() - self.started, cpu


def wrong_marks(out, known):
    marks, details = grades(out), results(out)
    assert set(marks) == set(known), f"students differ: {set(marks) ^ set(known)}"
    for student, cells in known.items():
        for exercise, (what, points) in cells.items():
            reason = details[student]["results"][exercise]["reason"]
            if marks[student][exercise] != str(points) or (points == 0 and not reason):
                yield f"{student} {exercise} ({what}): '{marks[student][exercise]}', not {points}; {reason}"
        if marks[student]["total"] != str(sum(points for _, points in cells.values())):
            yield f"{student}: total '{marks[student]['total']}'"


def check_resume(command, out, known):
    sorts = Counter(what for cells in known.values() for what, _ in cells.values())
    files = sum(sorts.values()) - sorts["missing"] - sorts["hostile zip"]
    print(dict(sorts), flush=True)
    monitor = ProcessMonitor()
    status = monitor.run(command, lambda: out.is_dir() and len(list(out.glob("verdicts/*.json"))) >= files // 3)
    assert status == -9, f"the first run ended by itself with {status}"
    kept = {path: path.stat().st_mtime_ns for path in out.glob("verdicts/*.json")}
    print(f"killed after {len(kept)} of {files} files", flush=True)
    status = monitor.run(command)
    wrong = list(wrong_marks(out, known))
    wall, cpu = monitor.seconds()
    print(*wrong, f"{len(wrong)} of {sum(sorts.values())} marks wrong; {wall:.0f} s, {cpu:.0f} s of CPU; peak memory "
          f"{monitor.grader_kb >> 10} MB for the grader, {monitor.all_kb >> 10} MB with all its children", sep="\n")
    assert all(path.stat().st_mtime_ns == stamp for path, stamp in kept.items()), "a kept file was judged again"
    assert len(list(out.glob("verdicts/*.json"))) == files and not (out / ".work").exists()
    return status == 0 and not wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warpbook", type=Path, default=Path(__file__).parents[2] / "build/bin/warpbook")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--exercises", type=int, default=10)
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder for the class and its marks")
    parser.add_argument("--generate-only", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = options.keep or Path(temporary)
        exercises = choose_exercises(options.warpbook.resolve(), options.exercises)
        known = generate(work / "class", exercises, options.students, options.seed)
        write_assignment(work / "lab.yaml", exercises)
        command = [str(options.warpbook), "grade", f"{work}/class", "--assignment", f"{work}/lab.yaml", *LIMITS]
        if options.generate_only:
            return True
        return check_resume(command + ["-j", options.jobs, "--out", f"{work}/marks"], work / "marks", known)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
