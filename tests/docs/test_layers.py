"""Includes run one way, as docs/architecture.md says."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

RUNNER = Path(__file__).resolve().parents[2] / "runner"
MOST_C_FILES = 28
# From the bottom up. A folder may include earlier rows, but not its neighbours in a row.
# A folder that is not named belongs to the nearest one above it that is.
SIMULATOR = [
    "finding sim/base", "sim/alu", "sim/ptx", "sim/ptx/read sim/ptx/optimise", "sim/ptx/lower", "sim/model",
    "sim/schedule sim/events", "sim/report", "sim/check sim/measure", "sim/exec", "sim/runtime", "sim/runtime/explain",
    "sim/runtime/host", "sim/runtime/cuda", "sim/runtime/cublas",
]
PROGRAM = [
    "finding", "book", "judge/base", "judge/sandbox judge/verdict", "judge/build", "judge/project", "judge/subject",
    "judge/simulate judge/gpu", "judge/witness", "judge", "report study", "class tui", "cli",
]
SHARED_HEADERS = {"sim/model/target.h", "sim/schedule/numbers.h"}


def includes():
    for source in RUNNER.rglob("*.[ch]"):
        for name in re.findall(r'^#include "(.*/.*)"', source.read_text(), re.MULTILINE):
            if (RUNNER / name).exists():
                yield source.relative_to(RUNNER), Path(name)


def layer_of(path, heights):
    return next((str(folder) for folder in path.parents if str(folder) in heights), None)


def test_folders_include_only_lower_ones():
    upward = []
    for source, header in includes():
        rows = SIMULATOR if source.parts[0] == "sim" else PROGRAM
        heights = {folder: height for height, row in enumerate(rows) for folder in row.split()}
        own, other = layer_of(source, heights), layer_of(header, heights)
        if own != other and heights.get(other, len(rows)) >= heights[own] and str(header) not in SHARED_HEADERS:
            upward.append(f"{source} includes {header}")
    assert not upward, "\n".join(upward)


def test_headers_form_no_cycle():
    graph = TopologicalSorter()
    for source, header in includes():
        graph.add(source, header)
    assert list(graph.static_order())


def test_only_the_screen_uses_curses_and_the_simulator_no_glib():
    def users(pattern):
        return {path.relative_to(RUNNER).parts[0] for path in RUNNER.rglob("*.[ch]")
                if re.search(pattern, path.read_text())}

    assert users(r"#include <\w*curses") == {"tui"}
    assert not users(r"#include <(glib|gio)") & {"sim", "finding"}


def test_a_listing_shows_the_parts():
    sizes = {str(folder): len(list(folder.glob("*.c"))) for folder in RUNNER.rglob("*") if folder.is_dir()}
    assert {folder: size for folder, size in sizes.items() if size > MOST_C_FILES} == {}
