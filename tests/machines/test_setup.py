"""The set-up scripts and the Makefile, on mock machines."""

import os
import pty
import shutil
import signal
import subprocess
import sys

import pytest

# Stands in for `python3 -m pip install --target DIR WHEEL==VERSION...`.
PIP = """
[ "$3" != --version ] || exit 0
for word; do [ "$previous" != --target ] || target=$word; previous=$word; done
echo fetched
mkdir -p "$target/nvidia/cu13/bin" "$target/nvidia/cu13/lib" "$target/nvidia_cuda_nvcc-${word##*=}.dist-info"
printf '#!/bin/sh\\necho V%s\\n' "${word##*=}" >"$target/nvidia/cu13/bin/nvcc"
chmod +x "$target/nvidia/cu13/bin/nvcc"
"""


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.fixture
def bare_machine(tools, tmp_path):
    """The environment of a machine with none of our packages, where a build gives the tools' bin/warpbook."""
    for name in "env dirname realpath mkdir mktemp chmod ln ls mv rm tail".split():
        (tools.folder / name).symlink_to(shutil.which(name))
    tools.add("make", "true")
    tools.add("bin/warpbook", "true")
    return {"PATH": str(tools.folder), "HOME": str(tmp_path), "BUILD": str(tools.folder), "JOBS": "1"}


def add_apt(tools):
    tools.add("apt-get", 'echo "apt-get $*"; for word; do : >"$HOME/$word"; done')
    tools.add("apt-cache", '[ "$2" = g++-14 ]')
    tools.add("sudo", '[ "$1" != --non-interactive ] || shift; exec "$@"')


def test_setup_names_the_packages_where_there_is_no_apt(repo, bare_machine):
    result = run(repo / "scripts/setup", env=bare_machine)
    assert result.returncode == 2 and "libyaml-dev" in result.stderr and "no apt" in result.stderr


@pytest.mark.parametrize("typed, installs", [("n\n", False), ("\n", True)])
def test_setup_asks_at_a_terminal(repo, tools, bare_machine, typed, installs):
    add_apt(tools)
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    result = run(repo / "scripts/setup", env=bare_machine, stdin=theirs)
    os.close(ours)
    os.close(theirs)
    assert ("apt-get install" in result.stdout, result.returncode == 0) == (installs, installs)


@pytest.mark.parametrize("works_with, status, fetches, installs", [
    (".", 0, False, False),
    (".cache/warpbook/cuda/bin/nvcc", 0, True, False),
    ("g++-14", 0, True, True),
    ("nothing", 2, True, True),
])
def test_setup_goes_on_until_the_compilers_work(repo, tools, bare_machine, works_with, status, fetches, installs):
    add_apt(tools)
    tools.add("nvcc", "false")
    tools.add("python3", PIP)
    tools.add("bin/warpbook", f'echo "host compiler  broken  too new"; [ -e "$HOME/{works_with}" ]')
    result = run(repo / "scripts/setup", env=bare_machine, stdin=subprocess.DEVNULL)
    assert (result.returncode, "fetched" in result.stdout, "g++-14" in result.stdout) == (status, fetches, installs)
    assert ("too new" in result.stderr) == (status != 0)


def test_fetch_replaces_only_its_own_outdated_toolkit(repo, tools, bare_machine):
    tools.add("python3", PIP)
    old, foreign = tools.add("old/bin/nvcc", "echo V13.0.88"), tools.add("foreign/bin/nvcc", "echo V13.0.88")
    (tools.folder / "old/licenses/nvidia_cuda_nvcc-13.0.88.dist-info").mkdir(parents=True)
    fetches = ["fetched" in run(repo / "scripts/fetch-nvcc", tools.folder / name, env=bare_machine, check=True).stdout
               for name in ("old", "old", "foreign")]
    assert fetches == [True, False, False]
    assert "13.0.88" not in run(old).stdout and "13.0.88" in run(foreign).stdout


def test_the_build_ignores_the_compiler_of_a_conda_environment(repo):
    conda = {"PATH": os.environ["PATH"], "CC": "x86_64-conda-linux-gnu-cc", "BUILD": "x86_64-conda-linux-gnu",
             "LDFLAGS": "-L/x86_64-conda/lib"}
    commands = run("make", "--dry-run", "--always-make", "sim", cwd=repo, env=conda, check=True).stdout
    assert "build/lib/warpbook/libwarpbook-sim.so" in commands and "x86_64-conda" not in commands


def test_a_child_of_the_tests_can_be_interrupted():
    assert run("sh", "-c", "kill -INT $$").returncode == -signal.SIGINT


def test_that_holds_when_the_tests_run_in_the_background(repo, tmp_path):
    test = f"{__file__}::test_a_child_of_the_tests_can_be_interrupted"
    result = run("sh", "-c", 'nohup "$@" & wait $!', "sh", sys.executable, "-m", "pytest", test,
                 f"--basetemp={tmp_path}/inner", cwd=repo)
    assert result.returncode == 0 and "timeout: " in result.stdout, result.stdout
