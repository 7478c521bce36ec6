"""Review: approving and rejecting other people's patches."""

import re

# By what only that patch has: the keys of the right answer, and the checker's verdict.
PATCHES = {
    "100 + n - 1 - t": (["a"], "Passed"),
    "__threadfence_block": (["r", "s"], "error[shared-race]"),
    "if (t < 32)": (["r", "b"], "error[divergent-barrier]"),
    "+  9 │     __syncthreads();": (["a"], "Passed"),
}


def patch_on_show(screen, number):
    shown = screen.wait(f"Patch {number} of", "Do you approve it?", without=["error[", "Passed", "nobody"])
    return next(code for code in PATCHES if code in shown)


def test_a_round_after_an_exercise(screen, desk):
    screen.press("R").wait("pass it first")
    desk.solve("flip")
    screen.wait("R  Review other people's fixes")
    screen.press("R", "n").wait("Decide first")
    seen = []
    for number in (1, 2, 3):
        seen.append(patch_on_show(screen, number))
        keys, verdict = PATCHES[seen[-1]]
        screen.press(*keys).wait("✓ Right to", verdict)
        screen.press("n")
    screen.wait("right about 3 of 3")
    assert len(set(seen)) == 3 and {PATCHES[code][0][0] for code in seen} == {"a", "r"}
    screen.press("q").wait("Debrief")


def test_the_drill_brings_back_what_was_missed(terminal, desk):
    desk.solve("flip")
    screen = terminal((160, 48)).start(desk.root)
    screen.wait("Passed")
    screen.press("D").wait("finish one first")
    desk.solve("same")
    screen.press("c").wait("2 passed")
    screen.press("D").wait("Patch 1 of 5")
    for number in range(1, 6):
        shown = screen.wait(f"Patch {number} of", "Do you approve it?")
        if "__threadfence_block" in shown:
            screen.press("a").wait("You approved it, but the patch fails.", "A fence waits for nobody.", "come back")
        elif "if (t < 32)" in shown:
            screen.press("r", "b").wait("for the right reason")
        else:
            screen.press("a").wait("Right to approve it")
        screen.press("n")
    screen.wait("right about 4 of 5")
    screen.press("q", "q").assert_sane()

    # Of four patches, all seen, a round shows three: the missed one must be among them.
    screen.start(desk.root, "review", "flip", "--gpu=off")
    replies = []
    for number in (1, 2, 3):
        patch_on_show(screen, number)
        replies.append(screen.press("r", "o").wait("The checker's verdict", "The bug report", "n next"))
        screen.press("n")
    assert any("A fence waits for nobody." in reply and "but your reason" in reply for reply in replies)
    assert any("You rejected it, but the patch passes." in reply for reply in replies)
    screen.wait("right about 0 of 3")


def test_no_review_without_solutions(terminal, bare_desk, tmp_path):
    (tmp_path / "lab.yaml").write_text("format: 1\ntitle: Lab\nsolutions: false\nexercises: [flip]\n")
    desk = bare_desk.init("--assignment", tmp_path / "lab.yaml")
    desk.solve("flip")
    screen = terminal((100, 24)).start(desk.root)
    screen.wait("Passed", without=[re.compile("[Rr]eview")])
    for key in "RD":
        screen.press("1").wait(without=["not available"])
        screen.press(key).wait("solutions are not available in this assignment", without=["patch"])
    screen.quit()

    (desk.root / ".warpbook/assignment.yaml").unlink()
    (desk.pack / "solutions").rename(tmp_path / "removed")
    screen.start(desk.root, "review").wait("this pack comes with no solution")
    assert screen.assert_sane() == 2
