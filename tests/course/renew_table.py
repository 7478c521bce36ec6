#!/usr/bin/env python3
"""Rewrites the table of exercises in docs/exercises.md.

    tests/course/renew_table.py                after adding or changing an exercise; keeps the GPU's columns
    tests/course/renew_table.py REPORT.json    also renews them, from `warpbook verify --gpu=require --json`
"""

import argparse
import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

REPO = Path(__file__).resolve().parents[2]
PAGE = REPO / "docs/exercises.md"
HEADER = [
    "| Chapter | Exercise | Title | Task | Form | The starter fails with | Wrong GPU runs | compute-sanitizer |",
    "|---|---|---|---|---|---|---|---|",
]
TABLE = re.compile(r"^\| Chapter \|.*?\n(?=\n)", re.MULTILINE | re.DOTALL)
SOURCE = re.compile(r"(?<=`warpbook verify --gpu=require --json` on ).*(?=\.$)", re.MULTILINE)

Json = dict[str, Any]


class GpuColumns(NamedTuple):
    wrong_runs: str
    sanitizer: str


NOT_RECORDED = GpuColumns("not recorded", "not recorded")


def columns_in(page: str) -> dict[str, GpuColumns]:
    rows = re.findall(r"^\|[^|]*\| `([a-z0-9-]+)` \|.*\| ([^|]+) \| ([^|]+) \|$", "".join(TABLE.findall(page)), re.M)
    return {name: GpuColumns(wrong_runs, sanitizer) for name, wrong_runs, sanitizer in rows}


def starters_in(report: Json) -> dict[str, Json]:
    return {
        proof["id"]: answer
        for proof in report["exercises"]
        for answer in proof["answers"]
        if answer["role"] == "starter"
    }


def columns_of(starter: Json) -> GpuColumns:
    status, gpu = starter["judges"]["gpu"]["status"], starter["gpu"]
    if status == "not-launched":
        return GpuColumns("not launched", "not launched")
    if status != "ran":
        return NOT_RECORDED
    sanitizer = {"reported": gpu["sanitizer_detail"], "clean": "nothing", "not-run": "not run"}[gpu["sanitizer"]]
    return GpuColumns(f"{gpu['wrong_runs']} of {gpu['runs']}", sanitizer)


def table(exercises: list[Json], columns: dict[str, GpuColumns]) -> str:
    lines, chapter = list(HEADER), None
    for exercise in exercises:
        cells = [
            exercise["chapter"] if exercise["chapter"] != chapter else "",
            f"`{exercise['id']}`",
            exercise["title"],
            exercise["task"],
            exercise["form"],
            ", ".join(exercise["fails_with"]),
            *columns.get(exercise["id"], NOT_RECORDED),
        ]
        lines.append(f"| {' | '.join(cells)} |")
        chapter = exercise["chapter"]
    return "\n".join(lines) + "\n"


def renewed(page: str, exercises: list[Json], report: Json | None = None) -> str:
    columns = columns_in(page)
    if report is not None:
        starters = starters_in(report)
        devices = sorted({starter["gpu"]["device"] for starter in starters.values() if starter["gpu"]})
        if not devices:
            raise ValueError("no starter in this report ran on a GPU")
        # Nothing of an earlier run is kept, since the page names one GPU for the whole table.
        columns = {name: columns_of(starter) for name, starter in starters.items()}
        page = SOURCE.sub(lambda _: f"an {' and '.join(devices)}, with {report['toolchain']}", page)
    return TABLE.sub(lambda _: table(exercises, columns), page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("report", nargs="?", type=Path)
    report_path = parser.parse_args().report
    warpbook = REPO / os.environ.get("WARPBOOK_BUILD", "build") / "bin/warpbook"
    exercises = json.loads(subprocess.check_output([warpbook, "--pack", REPO, "list", "--json"]))
    try:
        report = json.loads(report_path.read_text()) if report_path else None
        PAGE.write_text(renewed(PAGE.read_text(), exercises, report))
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
