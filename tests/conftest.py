"""Fixtures that drive the real binary as a user would, and the collector of the g_test programs."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

REPO = Path(__file__).resolve().parent.parent
BUILD = REPO / os.environ.get("WARPBOOK_BUILD", "build")


class Warpbook:
    """Runs the program: `warpbook("run", id, cwd=workspace)` gives a CompletedProcess with text output."""

    def __init__(self, path, cwd):
        self.path = path
        self.cwd = cwd

    def __call__(self, *arguments, cwd=None, env=None, input="", timeout=600, **options):
        """`env` is added to the environment; a value of None removes the variable."""
        merged = {**os.environ, **(env or {})}
        return subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=cwd or self.cwd,
            env={name: str(value) for name, value in merged.items() if value is not None},
            input=input,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            check=False,
            **options,
        )

    def json(self, *arguments, **options):
        """The parsed output; `--json` is added if it is not among the arguments.

        `check` is spared its second, optimised build, unless the test asks for `--efficiency`.
        """
        if arguments[0] == "check" and "--efficiency" not in arguments:
            arguments = ("check", "--no-efficiency", *arguments[1:])
        if "--json" not in arguments:
            arguments = ("--json", *arguments)
        result = self(*arguments, **options)
        assert result.stdout, f"exit {result.returncode}: {result.stderr}"
        return json.loads(result.stdout)


@pytest.fixture
def project_builds():
    """In a project's build the program stands in for the compilers, under a limit on memory."""
    if "WARPBOOK_SANITIZED" in os.environ:
        pytest.skip("AddressSanitizer cannot reserve its shadow memory under that limit")


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """One XDG_CACHE_HOME for the whole run, with the fetched CUDA compiler if there is one.

    It is new, unless WARPBOOK_TEST_CACHE names a folder to keep between runs.
    """
    base = tmp_path_factory.getbasetemp()
    home = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"
    home = Path(os.environ.get("WARPBOOK_TEST_CACHE", home))
    (home / "warpbook").mkdir(parents=True, exist_ok=True)
    toolkit = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "warpbook" / "cuda"
    if toolkit.is_dir():
        try:
            (home / "warpbook" / "cuda").symlink_to(toolkit)
        except FileExistsError:
            pass  # the other worker was first
    os.environ["XDG_CACHE_HOME"] = str(home)
    return home


@pytest.fixture(scope="session")
def repo():
    return REPO


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def warpbook(cache, tmp_path_factory):
    program = Warpbook(BUILD / "bin" / "warpbook", tmp_path_factory.mktemp("cwd"))
    program("doctor", "--compilers")  # so that no test is the one that builds the sample
    return program


@pytest.fixture(scope="session")
def compilers(warpbook):
    """The paths of the nvcc and the host compiler that Warpbook chooses on this machine."""
    parts = warpbook.json("doctor", "--compilers")["parts"]
    return [Path(part["message"].split(" at ")[1].split(", found")[0]) for part in parts]


@pytest.fixture
def workspace(warpbook, tmp_path):
    path = tmp_path / "workspace"
    result = warpbook("init", path)
    assert result.returncode == 0, result.stderr
    return path


@pytest.fixture(scope="session")
def with_tmpfs():
    """`with_tmpfs(folder, size, *command)` runs a command that sees an empty file system of that size on the folder.

    The shell text `before` runs after the mount, and `then` after the command. Gives a CompletedProcess with the
    command's status, and skips the test where nothing can be mounted.
    """

    def run(folder, size, *command, before=":", then=":", **options):
        private = ["unshare", "--mount"] + ([] if os.geteuid() == 0 else ["--map-root-user"])
        script = f'mount -t tmpfs -o "size=$1" none "$2" || exit 77; shift 2; {before}; "$@"; s=$?; {then}; exit $s'
        result = subprocess.run([*private, "sh", "-c", script, "sh", size, folder, *map(str, command)],
                                capture_output=True, text=True, check=False, **options)
        if result.returncode == 77 or result.stderr.startswith("unshare:"):
            pytest.skip("no file system can be mounted here")
        return result

    return run


class UnitProgram(pytest.File):
    """tests/unit/NAME_test.c, with an item for each of its g_test cases."""

    def collect(self):
        program = BUILD / "tests" / self.path.stem
        if not program.exists():
            raise self.CollectError(f"{program} is not built; run `make unit-tests`")
        listing = subprocess.run([program, "-l"], cwd=REPO, capture_output=True, text=True, check=True)
        cases = re.findall(r"^(?:# )?(/\S+)$", listing.stdout, re.MULTILINE)
        if not cases:
            raise self.CollectError(f"{program} lists no test cases")
        for case in cases:
            yield UnitCase.from_parent(self, name=case, program=program)


class UnitCase(pytest.Item):
    def __init__(self, *, program, **options):
        super().__init__(**options)
        self.program = program

    def runtest(self):
        result = subprocess.run(
            [self.program, "-p", self.name],
            cwd=REPO,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=600,
            check=False,
        )
        outcome = re.search(rf"^ok \d+ {re.escape(self.name)}(?: # SKIP(.*))?$", result.stdout, re.MULTILINE)
        if result.returncode != 0 or not outcome:
            pytest.fail(f"exit {result.returncode}\n{result.stdout}", pytrace=False)
        if outcome.group(1) is not None:
            pytest.skip(outcome.group(1))

    def reportinfo(self):
        return self.path, 0, self.name


def pytest_configure():
    # A shell ignores these in a job that it starts in the background, nohup ignores SIGHUP, and children would
    # inherit that. A handler is not inherited, so with one every child gets the default action.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


def pytest_collect_file(file_path, parent):
    if file_path.parent.name == "unit" and file_path.name.endswith("_test.c"):
        return UnitProgram.from_parent(parent, path=file_path)
    return None


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors = (len(reporter.stats.get(key, [])) for key in ("passed", "failed", "error"))
        reporter.write_line(f"{passed} passed, {failed + errors} failed")
