"""A lab: an exercise with several of the learner's files."""

KERNEL = """#include "value.cuh"
__global__ void number(int *out)
{
    out[threadIdx.x] = value(threadIdx.x);
}
"""
HEADER = """__device__ int value(int t)
{{
    // TODO: count from zero
    return t + {};
}}
"""


def test_every_file_is_shown_watched_and_compared(terminal, bare_desk, tmp_path):
    for folder, start in (("exercises", 1), ("solutions", 0)):
        (bare_desk.pack / folder / "others/grid/grid.cu").write_text(KERNEL)
        (bare_desk.pack / folder / "others/grid/value.cuh").write_text(HEADER.format(start))
    with (bare_desk.pack / "exercises/others/grid/exercise.yaml").open("a") as description:
        description.write("files: [grid.cu, value.cuh]\n")
    desk = bare_desk.init()
    header = desk.root / "others/grid/value.cuh"
    (desk.root / ".warpbook/current").write_text("grid\n")
    editor = tmp_path / "vi"
    editor.write_text(f'#!/bin/sh\necho "$@" >{tmp_path}/told\n')
    editor.chmod(0o755)

    screen = terminal().start(desk.root, EDITOR=editor)
    screen.wait("Failed: wrong-result", "others/grid/grid.cu", "others/grid/value.cuh", without=["guess"])
    screen.press("S").wait("this is a lab")
    told = tmp_path / "told"
    screen.press("e")
    assert screen.until(lambda: told.exists() and told.read_text().strip()) == f"+3 {header}"
    header.write_text(HEADER.format("1 - 1"))
    screen.wait("Passed", " 1/5")
    screen.press("G").wait("Your value.cuh and the model answer", "return t + 0;")
    assert desk.done() == ["grid"]
