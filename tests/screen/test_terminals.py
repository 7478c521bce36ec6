"""Terminals of every size and kind, and leaving them as they were found."""

import os
import random
import re
import signal
import time
from pathlib import Path

import pytest

COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:3[0-8]|9[0-7])[;m]")


def test_resizing_down_to_nothing_and_back(screen):
    screen.press("p").wait("goes wrong")
    for columns, rows in [(200, 60), (150, 7), (40, 12), (24, 6)]:
        screen.resize(columns, rows).wait(re.compile(rf"\A.{{{columns - 4}}}0/5\n"))
        screen.type("1234576l?qq").wait("q quit")
    screen.resize(20, 3).wait("Too small")
    screen.resize(1, 1).type("5jGlq")
    screen.resize(2, 2).wait("To")
    screen.resize(80, 24).press("g").wait("error[shared-race]", "q quit")
    screen.quit()


@pytest.mark.parametrize("env, heading", [
    ({"WARPBOOK_THEME": "dark"}, 111),
    ({"WARPBOOK_THEME": "light", "COLORFGBG": "15;0"}, 25),
    ({"COLORFGBG": "0;default;15"}, 25),
    ({}, 32),
])
def test_themes(terminal, desk, env, heading):
    screen = terminal().start(desk.root, **env)
    screen.wait("Test pack")
    assert f"38;5;{heading}m" in screen.text(styled=True).splitlines()[0]


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "vt100"}])
def test_nothing_rests_on_colour(terminal, desk, env):
    screen = terminal().start(desk.root, **env)
    screen.press("v").wait("[5 Verdict]", "Failed", "^^^^^^^", "~~~~~~~")
    assert not COLOUR.search(screen.text(styled=True))


def test_ascii_in_the_c_locale(terminal, desk):
    desk.file("flip").write_text(desk.file("flip").read_text() + "// café\n")
    screen = terminal((200, 60)).start(desk.root, LC_ALL="C")
    assert screen.wait("Timeline", "Map", "// cafe").isascii()
    assert screen.press("p").wait("goes wrong").isascii()
    assert screen.press("l").wait("pending").isascii()


def test_control_characters_are_shown_not_obeyed(terminal, desk):
    printing = r'if (t == 0) printf("\033]2;taken\a\033[2Jout\n");'
    source = desk.file("flip").read_text().replace("// TODO: wait here", printing)
    desk.file("flip").write_bytes(b"#include <cstdio> // \x1b[31m caf\xe9\r\n" + source.encode())
    screen = terminal((200, 90)).start(desk.root)
    screen.press("o").wait("^[]2;taken^G^[[2Jout", r"// ^[[31m caf\xE9", "Test pack", without=["^M"])
    assert screen.ask("pane_title") != "taken"


def test_unknown_key_sequences_are_not_commands(screen):
    screen.type("\x1b[27;5;113x").press("Tab").wait("[2 Lesson]")


def test_ctrl_z_under_a_parent_such_as_make(terminal, warpbook, desk):
    screen = terminal()
    screen.shell(f"sh -c '\"$@\"; exit' - {warpbook.path} -C '{desk.root}' --gpu=off")
    screen.wait("Failed")
    screen.press("C-s", "C-z").wait("Stopped")
    screen.assert_sane()
    screen.shell("fg")
    screen.wait("Failed")
    screen.quit()


def test_ctrl_z_and_fg(screen):
    screen.press("C-z").wait("Stopped")
    screen.assert_sane()
    screen.resize(100, 30).shell("fg")
    screen.wait(re.compile(r"\A.{96}0/5\n"))
    screen.press("Down", "2", "Down", "Down").wait("[2 Lesson]", without=["Waiting"])
    screen.quit()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGSEGV, signal.SIGABRT])
def test_signals_and_crashes_leave_the_terminal_sane(terminal, desk, number):
    screen = terminal()
    screen.shell("ulimit -c 0")
    screen.start(desk.root, ASAN_OPTIONS="handle_segv=0:detect_leaks=0").wait("Failed")
    os.kill(screen.pid, number)
    assert screen.assert_sane() == (0 if number in (signal.SIGINT, signal.SIGTERM) else 128 + number)


def test_without_a_terminal(warpbook, desk):
    result = warpbook(cwd=desk.root)
    assert (result.returncode, result.stdout) == (2, "")
    assert "warpbook run ID" in result.stderr


@pytest.mark.parametrize("kind", ["dumb", "no-such-terminal"])
def test_terminal_that_cannot_draw(terminal, desk, kind):
    # A newterm that fails leaks inside ncurses.
    screen = terminal((200, 24)).start(desk.root, TERM=kind, ASAN_OPTIONS="detect_leaks=0")
    screen.wait(f"TERM={kind}", "warpbook run ID")
    assert screen.assert_sane() == 2


def test_idle_uses_no_noticeable_cpu(screen):
    process = Path(f"/proc/{screen.pid}")

    def cpu_seconds():
        fields = (process / "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    screen.until(lambda: not any(name.read_text() == "judge\n" for name in process.glob("task/*/comm")))
    before = cpu_seconds()
    time.sleep(2)  # the period measured
    assert cpu_seconds() - before <= 0.05


def test_run_prints_the_same_pictures(warpbook, terminal, desk):
    piped = warpbook("run", "flip", "--gpu=off", cwd=desk.root, env={"LC_ALL": "C"}).stdout
    for part in ("^^^^^^^", "= cause:", "nothing orders these", "Map -", "Failed: shared-race"):
        assert part in piped
    assert piped.isascii() and "\x1b" not in piped

    screen = terminal((80, 70)).start(desk.root, "run", "flip", "--gpu=off")
    screen.wait("Timeline ─", "✗ Failed: shared-race")
    assert COLOUR.search(screen.text(styled=True))


@pytest.mark.parametrize("size", [(80, 24), (160, 40)])
def test_any_keys_in_any_order(terminal, desk, size):
    keys = [*"12345678hvwpfsxynrlcdgGjkb[]/? amoRDSu", "Tab", "BTab", "Enter", "Escape", "Left", "Right", "NPage",
            "BSpace"]
    chosen = random.Random(size[0])
    screen = terminal(size).start(desk.root)
    for _ in range(6):
        screen.wait(re.compile("Failed|Passed"))
        screen.press(*chosen.choices(keys, k=40))
        screen.mouse(chosen.choice([0, 64, 65]), chosen.randrange(80), chosen.randrange(24))
    screen.press(*["Escape"] * 6, "?").wait("[Keys]")
    screen.press("q").quit()
