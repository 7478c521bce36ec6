"""A real terminal, in tmux, with a shell in it; and a workspace of the small pack beside this file."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import pytest

PACK = Path(__file__).parent / "pack"
PATIENCE = float(os.environ.get("WARPBOOK_TEST_PATIENCE", 180))  # seconds; only a failing test waits so long
PROMPT = "shell>"
SETTINGS = "set -g status off\nset -g escape-time 0\nset -g default-terminal screen-256color\n"
UNWANTED = ("TMUX", "NO_COLOR", "COLORFGBG", "WARPBOOK_THEME", "VISUAL", "EDITOR", "LINES", "COLUMNS")


def until(condition, complaint=lambda: "it did not happen"):
    """Polls until `condition()` is true, and returns its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, complaint()
        time.sleep(0.04)
    return value


def children(pid):
    listed = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True, check=False)
    return [int(child) for child in listed.stdout.split()]


class Terminal:
    until = staticmethod(until)

    def __init__(self, program, size):
        self.program = program
        # A socket's path must be short.
        self.folder = Path(tempfile.mkdtemp(prefix="warpbook-tmux-"))
        (self.folder / "settings").write_text(SETTINGS)
        self.tmux("-f", self.folder / "settings", "new-session", "-d", "-x", size[0], "-y", size[1],
                  "env", f"PS1={PROMPT} ", "HISTFILE=", "bash", "--norc", "--noprofile", "--noediting")
        self.wait(PROMPT)

    def tmux(self, *arguments):
        env = {name: value for name, value in os.environ.items() if name not in UNWANTED}
        command = ["tmux", "-u", "-S", self.folder / "socket", *arguments]
        return subprocess.run(list(map(str, command)), env={**env, "LC_ALL": "C.UTF-8"}, capture_output=True,
                              encoding="utf-8", check=True).stdout

    def close(self):
        running = self.pid
        self.tmux("kill-server")
        until(lambda: not running or not self.is_alive(running), lambda: "it outlived its terminal")
        shutil.rmtree(self.folder)

    @staticmethod
    def is_alive(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False

    def ask(self, variable):
        return self.tmux("display-message", "-p", f"#{{{variable}}}").strip()

    @property
    def pid(self):
        return next(iter(children(self.ask("pane_pid"))), None)

    def shell(self, command):
        self.type(command)
        self.press("Enter")

    def start(self, workspace, *options, **env):
        assignments = [f"{name}={value}" for name, value in env.items()]
        script = self.folder / "start"
        words = ["exec", "env", *assignments, self.program, "-C", workspace, *(options or ["--gpu=off"])]
        script.write_text(shlex.join(map(str, words)))
        self.shell(f"sh {script}")
        return self

    def press(self, *keys):
        self.tmux("send-keys", *keys)
        return self

    def type(self, text):
        return self.press("-l", "--", text)

    def mouse(self, button, column, row):
        return self.press("-H", "1b", "5b", "4d", *(f"{32 + number:x}" for number in (button, column + 1, row + 1)))

    def open(self, exercise):
        self.type(f"/{exercise}").press("Enter", "Enter").wait(f"The story of {exercise}.")
        return self

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)
        return self

    def text(self, styled=False):
        return self.tmux("capture-pane", "-p", *(["-e"] if styled else []))

    def wait(self, *wanted, without=()):
        """Returns the screen once it has all of `wanted`, strings or patterns, and none of `without`."""
        def has(screen, thing):
            return thing.search(screen) if isinstance(thing, re.Pattern) else thing in screen

        def ready():
            screen = self.text()
            return all(has(screen, w) for w in wanted) and not any(has(screen, w) for w in without) and screen

        return until(ready, lambda: f"wanted {wanted} and not {without} in:\n{self.text()}")

    def assert_sane(self):
        """The shell has the terminal back as it was, and the last command's status is returned."""
        until(lambda: self.ask("alternate_on") == "0" and self.ask("pane_current_command") == "bash")
        mark = uuid.uuid4().hex[:6]
        self.shell(f'echo "status $? {mark}" $(stty -a | grep -Eow -e "-?(icanon|echo|icrnl)")')
        status = re.compile(rf"status (\d+) {mark} icrnl icanon echo")
        found = status.search(self.wait(status))
        assert [self.ask(flag) for flag in ("cursor_flag", "mouse_any_flag", "keypad_cursor_flag")] == ["1", "0", "0"]
        return int(found.group(1))

    def quit(self):
        self.press("q")
        assert self.assert_sane() == 0
        self.shell("clear")
        self.wait(PROMPT, without=["status"])
        return self


@pytest.fixture
def terminal(warpbook):
    """Opens a terminal of the given size."""
    opened = []

    def open_one(size=(80, 24)):
        opened.append(Terminal(warpbook.path, size))
        return opened[-1]

    yield open_one
    for each in opened:
        each.close()


class Desk:
    """A workspace of the test pack, which is copied so that a test may change it."""

    def __init__(self, warpbook, folder):
        self.pack = Path(shutil.copytree(PACK, folder / "pack"))
        self.root = folder / "my work"
        self.warpbook = warpbook

    def init(self, *options):
        result = self.warpbook("init", self.root, "--pack", self.pack, *options)
        assert result.returncode == 0, result.stderr
        return self

    def put_races_last(self):
        """Takes `flip` and `same` out of the opening chapter, whose findings are never hidden."""
        book = self.pack / "content/book.yaml"
        *head, races, others = book.read_text().splitlines(keepends=True)
        book.write_text("".join([*head, others, races]))
        return self

    def record(self, exercise):
        return json.loads((self.root / ".warpbook/progress.json").read_text())["exercises"][exercise]

    def file(self, exercise):
        return next(self.root.glob(f"*/{exercise}.cu"))

    def solution(self, exercise):
        return next(self.pack.glob(f"solutions/*/{exercise}/*.cu")).read_text()

    def solve(self, exercise):
        self.file(exercise).write_text(self.solution(exercise))

    def done(self):
        return [entry["id"] for entry in self.warpbook.json("list", cwd=self.root) if entry["done"]]


@pytest.fixture
def bare_desk(warpbook, tmp_path):
    return Desk(warpbook, tmp_path)


@pytest.fixture
def desk(bare_desk):
    return bare_desk.init("--guided")


@pytest.fixture
def screen(terminal, desk):
    """The workbook at 80x24, on the first exercise, with its verdict in."""
    opened = terminal().start(desk.root)
    opened.wait("Failed: shared-race")
    return opened
