"""Help, the man page and completion, for every command that there is."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

COMMANDS = sorted(path.stem for path in (Path(__file__).parents[2] / "runner/cli/commands").glob("*.c"))


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_with_real_options(warpbook, command):
    shown = warpbook(command, "--help").stdout
    assert shown.startswith(f"Usage: warpbook {command}") and shown == warpbook("help", command).stdout
    examples = re.findall(r"^  (warpbook .*)$", shown.split("Examples:")[1], re.MULTILINE)
    assert examples
    for example in examples:
        result = warpbook("--version", *shlex.split(example)[1:])
        assert re.fullmatch(r"warpbook \d+\.\d+\.\d+\n", result.stdout), result.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_reference_has_every_command_and_option(warpbook, repo, command):
    reference = (repo / "docs/reference.md").read_text()
    options = re.findall(r"^  (?:-., )?(--[\w-]+)", warpbook(command, "--help").stdout, re.MULTILINE)
    assert f"| `{command}" in reference
    assert [option for option in options if not re.search(rf"{option}\b", reference)] == []


def test_man_page_is_sound_and_whole(warpbook):
    roff = warpbook("--print-manual").stdout
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], input=roff, capture_output=True, text=True)
    assert (page.returncode, page.stderr) == (0, "")
    assert re.findall(r"^   (\w+)$", page.stdout, re.MULTILINE) == COMMANDS


def test_global_options_go_before_or_after(warpbook, desk):
    forms = [["-C", desk, "list"], ["list", "-C", desk], ["list", f"-C{desk}"], [f"--directory={desk}", "list"]]
    assert all("0 of 3 done" in warpbook(*form).stdout for form in forms)


@pytest.mark.parametrize(
    "arguments, message",
    [(["lisst"], "did you mean 'list'?"), (["list", "--jsno"], "--jsno"), (["list", "more"], "too many"),
     (["hint"], "usage: warpbook hint ID"), (["-C"], "-C"), (["list", "-C", "nowhere"], "no such folder"),
     (["hint", "first-race"], "warpbook init"), (["explain", "shared_race"], "did you mean 'shared-race'?"),
     (["init", ""], "needs a name")],
)
def test_misuse_is_status_2(warpbook, arguments, message):
    result = warpbook(*arguments)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


def test_output_that_cannot_be_written_is_an_error(warpbook):
    with open("/dev/full", "w") as full:
        result = subprocess.run([warpbook.path, "list"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2 and "cannot write the output" in result.stderr


def test_every_kind_is_explained(warpbook):
    kinds = [line.split()[0] for line in warpbook("explain").stdout.splitlines()]
    assert len(kinds) == 17
    assert [kind for kind in kinds if len(warpbook("explain", kind).stdout) < 100] == []


@pytest.mark.parametrize(
    "words, offered",
    [(["hi"], "hint"), (["hint", ""], "alpha beta gamma"), (["-C", ".", "reset", "g"], "gamma"),
     (["explain", "s"], "shared-race stream-race"), (["list", "--j"], "--json"),
     (["new", "--form", "="], "kernel program"), (["new", "--form", "=", "p"], "program"),
     (["init", "--assignment", ""], "-o default"), (["--pack", ""], "-o dirnames")],
)
def test_bash_completion(warpbook, repo, desk, words, offered):
    script = """source "$0"; compopt() { echo "$@"; }
                COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _warpbook "$1"; echo "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, repo / "scripts/completion.bash", warpbook.path, *words]
    assert subprocess.run(command, cwd=desk, capture_output=True, text=True).stdout.strip() == offered
