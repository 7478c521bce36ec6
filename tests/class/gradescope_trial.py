#!/usr/bin/python3
"""Runs an autograder's setup.sh and run_autograder as Gradescope does, within its default limits.

The image is a new Debian with no compiler. A control group gives 768 MB, no swap and half a core, and a run is
killed after 10 minutes. It needs root, debootstrap, a network and about 2 GB under TMPDIR.
"""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from classroom import at_start, hostile_answers, write_tree
from whole_class import choose_exercises, write_assignment

MEMORY, PERIOD, SECONDS = 768 << 20, 100000, 600
CGROUPS = Path("/sys/fs/cgroup")
ENTER = """mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" && exec chroot "$0" env -i -C /autograder \
HOME=/root PATH=/usr/sbin:/usr/bin PIP_CERT=/etc/host-certificates "$@" """


@contextlib.contextmanager
def limits():
    """Gives the folders of new control groups; the first one counts memory."""
    name = f"warpbook-trial-{os.getpid()}"
    if (CGROUPS / "cgroup.controllers").exists():
        groups = {CGROUPS / name: {"memory.max": MEMORY, "memory.swap.max": 0, "cpu.max": f"{PERIOD // 2} {PERIOD}"}}
    else:
        lines = [line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines()]
        own = {kind: CGROUPS / kind / path[1:] for _, kinds, path in lines for kind in kinds.split(",")}
        groups = {own["memory"] / name: {"memory.limit_in_bytes": MEMORY, "memory.swappiness": 0},
                  own["cpu"] / name: {"cpu.cfs_period_us": PERIOD, "cpu.cfs_quota_us": PERIOD // 2}}
    with contextlib.ExitStack() as made:
        for folder, settings in groups.items():
            folder.mkdir()
            made.callback(folder.rmdir)
            for setting, value in settings.items():
                (folder / setting).write_text(str(value))
        yield list(groups)


def run_limited(root, what, *command):
    with limits() as groups:
        def join():
            for folder in groups:
                (folder / "cgroup.procs").write_text("0")

        started = time.monotonic()
        private = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-c", ENTER, root]
        subprocess.run(["timeout", "--signal=KILL", str(SECONDS), *private, *command], preexec_fn=join,
                       stdout=subprocess.DEVNULL, check=True)
        peak = next(path for path in map(groups[0].joinpath, ("memory.peak", "memory.max_usage_in_bytes"))
                    if path.exists())
        print(f"{what}: {time.monotonic() - started:.0f} s, at most {int(peak.read_text()) >> 20} MB with cached files",
              flush=True)


def build_image(root, warpbook, exercises):
    if not root.exists():
        subprocess.run(["debootstrap", "--variant=minbase", "bookworm", root], stdout=subprocess.DEVNULL, check=True)
        for name in ("resolv.conf", "hosts"):
            shutil.copy(f"/etc/{name}", root / "etc")
        shutil.copy("/etc/ssl/certs/ca-certificates.crt", root / "etc/host-certificates")
    write_assignment(root / "lab.yaml", exercises)
    subprocess.run([warpbook, "gradescope", "--assignment", root / "lab.yaml", "--out", root / "a.zip"], check=True)
    shutil.rmtree(root / "autograder/source", ignore_errors=True)
    shutil.unpack_archive(root / "a.zip", root / "autograder/source")
    run_limited(root, "setup.sh", "bash", "source/setup.sh")
    shutil.copy2(root / "autograder/source/run_autograder", root / "autograder")


def check(root, what, exercises, wrong):
    """`wrong` maps some exercises' ids to texts that must earn nothing. The others get their model answers."""
    for folder in ("submission", "results"):
        shutil.rmtree(root / "autograder" / folder, ignore_errors=True)
    write_tree(root / "autograder/submission", {each.file: wrong.get(each.id, each.solution) for each in exercises})
    run_limited(root, what, "./run_autograder")
    tests = json.loads((root / "autograder/results/results.json").read_text())["tests"]
    for exercise, test in zip(exercises, tests, strict=True):
        # One that gets the compiler killed has no score.
        assert test.get("score", 0) == (0 if exercise.id in wrong else test["max_score"]), test


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warpbook", type=Path, default=Path(__file__).parents[2] / "build/bin/warpbook")
    parser.add_argument("--keep", type=Path, help="a folder for the image, which a later run reuses")
    options = parser.parse_args()
    exercises = choose_exercises(options.warpbook.resolve(), 10)
    hog, forker, looper, bloater = exercises[:4]
    with tempfile.TemporaryDirectory() as temporary:
        root = (options.keep or Path(temporary) / "image").resolve()
        build_image(root, options.warpbook, exercises)
        check(root, "10 right answers", exercises, {})
        check(root, "6 right and 4 hostile answers", exercises, {
            hog.id: at_start(hog.solution, "for (;;) __builtin_memset(new char[1 << 24], 1, 1 << 24)"),
            forker.id: hostile_answers(forker)["forks"][0],
            looper.id: hostile_answers(looper)["device-loop"][0],
            bloater.id: '#include "/dev/zero"\n'})
    print("Every score is right.")


if __name__ == "__main__":
    main()
