"""Hints, solutions, resets, the editor, and progress."""

import re
import subprocess

import pytest


def test_hints_come_singly_and_are_remembered(screen, desk):
    screen.press("h").wait("Hint 1 of 3", "Look at the lines.", without=["Think about order."])
    screen.press("h").wait("Think about order.", without=["Use the tool."])
    screen.quit().start(desk.root).wait("[1 Task]")
    screen.press("h").wait("Look at the lines.", "Think about order.", without=["Use the tool."])
    screen.press("h", "h").wait("Use the tool.", "That was the last hint.")


def test_solution_needs_confirmation_before_a_pass(screen):
    screen.press("7").wait("appears here once your file passes", without=["+  9"])
    screen.press("s").wait("Show the model answer anyway?")
    screen.press("n").wait("appears here", without=["anyway?", "+  9"])
    screen.press("s", "y").wait(re.compile(r"\+  9 │ +__syncthreads"), re.compile(r"-  9 │ +// TODO"))


def test_pass_shows_the_debrief_and_both_fixes(terminal, desk):
    desk.file("flip").write_text(desk.file("flip").read_text().replace("// TODO: wait here", "__syncthreads(); // me"))
    screen = terminal((200, 60)).start(desk.root)
    screen.wait("Passed", "The debrief of flip.", re.compile(r"-  9 │ +__syncthreads\(\); // me +\+  9 │ +__sync"))
    screen.press("s").wait("The whole model answer", without=["anyway?"])
    screen.press("n").wait("The story of same.", without=["Skipped"])


def test_assignment_withholds_hints_and_solutions(terminal, bare_desk, tmp_path):
    assignment = tmp_path / "lab.yaml"
    assignment.write_text("format: 1\ntitle: Lab 3\nhints: false\nsolutions: false\nexercises: [flip]\n")
    desk = bare_desk.init("--assignment", assignment)
    screen = terminal().start(desk.root)
    screen.wait("Lab 3", " 0/1", without=["h hint"])
    screen.press("h").wait("Hints are not available in this assignment.")
    screen.press("s").wait("Solutions are not available in this assignment.")
    desk.solve("flip")
    screen.wait("Passed", "Every exercise is done.", "The debrief of flip.", without=["model answer"])


def test_reset_asks_and_keeps_a_backup(screen, desk):
    starter = desk.file("flip").read_text()
    desk.solve("flip")
    screen.wait("Passed")
    screen.press("x").wait("Reset flip.cu to its starter?")
    screen.press("n").wait("Passed", without=["Reset flip.cu"])
    assert desk.file("flip").read_text() == desk.solution("flip")
    shown = screen.press("x", "y").wait("Your version is in", "Failed: shared-race", " 0/5")
    assert desk.file("flip").read_text() == starter
    assert (desk.root / re.search(r"\.warpbook/\S+", shown).group()).read_text() == desk.solution("flip")


def test_skip_ahead_and_resume_there(screen, desk):
    screen.press("n").wait("The story of same.", "Skipped flip")
    screen.quit().start(desk.root).wait("The story of same.")


def test_editing_a_passed_file_makes_it_pending(screen, desk):
    starter = desk.file("flip").read_text()
    desk.solve("flip")
    screen.wait("Passed", " 1/5")
    desk.file("flip").write_text(starter)
    screen.wait("Failed", " 0/5")


def test_damaged_progress_is_set_aside_and_rebuilt(screen, desk):
    desk.solve("flip")
    screen.wait("Passed")
    screen.press("n", "n").wait("The story of grid.")
    screen.quit()
    desk.solve("same")
    next((desk.root / ".warpbook").glob("progress*")).write_bytes(b"\0not progress")
    screen.start(desk.root).wait("damaged", " 0/5")
    screen.press("c").wait("Checked 2 edited files: 2 passed.", " 2/5")
    assert desk.done() == ["flip", "same"]


def test_opened_twice_at_once(screen, terminal, desk):
    other = terminal().start(desk.root)
    other.wait("[1 Task]")
    other.press("n").wait("The story of same.")
    desk.solve("flip")
    desk.solve("same")
    for each in (screen, other):
        each.wait("Passed")
    screen.press("l").wait(" 2/5")
    assert desk.done() == ["flip", "same"]


def test_workspace_survives_git_a_move_and_an_upgrade(screen, desk, tmp_path):
    desk.solve("flip")
    screen.wait("Passed")
    screen.quit()
    git = ["git", "-C", desk.root, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Work"], ["clone", "-q", ".", tmp_path / "clone"]):
        subprocess.run([*git, *words], check=True)
    desk.root = (tmp_path / "clone").rename(tmp_path / "moved")
    for starter in desk.pack.glob("exercises/races/*/[fs]*.cu"):
        starter.write_text("// Newer.\n" + starter.read_text())
    screen.start(desk.root).wait(" 1/5")
    assert desk.file("flip").read_text() == desk.solution("flip")
    assert desk.file("same").read_text().startswith("// Newer.")


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_editor_opens_at_the_fault_and_comes_back(terminal, desk, tmp_path):
    (tmp_path / "fix").write_text(desk.solution("flip"))
    editor = script(tmp_path / "ed", f'trap "echo ouch" INT; echo "editing $1 $2"\n'
                                     f'until read -r word; do :; done; cp "{tmp_path}/$word" "$3"')
    screen = terminal().start(desk.root, VISUAL=f"{editor} -w", EDITOR="false")
    screen.wait("Failed")
    screen.press("e").wait(re.compile(r"editing -w \+(8|10)\n"))
    screen.press("C-c").wait("ouch")
    screen.press("C-z").wait("Stopped")
    screen.shell("fg")
    screen.shell("fix")
    screen.wait("Passed", "q quit")
    screen.press("Down", "l").wait("[Exercises]")


@pytest.mark.parametrize("name, expected", [("code", "--goto {}:9"), ("hx", "{}:9"), ("vi", "+9 {}")])
def test_editor_is_told_the_line_in_its_own_way(terminal, desk, tmp_path, name, expected):
    told = tmp_path / "told"
    editor = script(tmp_path / name, f'echo "$@" >{told}')
    # With no verdict, the line is the TODO's.
    screen = terminal().start(desk.root, EDITOR=editor, NVCC="/no/such/nvcc")
    screen.wait("Unchecked")
    screen.press("e")
    assert screen.until(lambda: told.exists() and told.read_text().strip()) == expected.format(desk.file("flip"))


def test_missing_editor_and_missing_nvcc_are_explained(terminal, desk):
    screen = terminal().start(desk.root, EDITOR="no-such-editor", NVCC="/no/such/nvcc")
    screen.wait("Unchecked", "/no/such/nvcc")
    screen.press("e").wait("no-such-editor was not found")
