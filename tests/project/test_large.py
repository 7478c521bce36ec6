"""`check` on programs that are too large to finish."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(__file__).with_name("large.cu")


@pytest.mark.parametrize("choice, flags, words", [
    ("right", ["--max-instructions=5000000"], "--max-instructions"),
    ("memory", [], "--max-memory"),
    ("lines", [], "--max-output"),
])
def test_outrunning_a_budget_is_unchecked(warpbook, choice, flags, words):
    result = warpbook("check", "--gpu=off", "--json", *flags, PROGRAM, "--", choice)
    (note,) = json.loads(result.stdout)["findings"]
    assert (result.returncode, note["severity"], note["cause_id"]) == (3, "note", "too-large")
    assert words in note["cause"] and "never end" not in note["message"]


def test_an_overrun_in_the_last_block_is_shown_at_once_and_ctrl_c_gives_the_verdict(warpbook):
    command = [warpbook.path, "check", "--gpu=off", PROGRAM, "--", "overrun"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as check:
        assert any("out-of-bounds" in line for line in check.stderr)
        check.send_signal(signal.SIGINT)
        shown = check.stdout.read()
    assert check.returncode == 1 and "error[out-of-bounds]" in shown and "block (255,255)" in " ".join(shown.split())


def test_progress_is_shown_and_ctrl_c_passes_nothing(warpbook):
    command = [warpbook.path, "check", "--gpu=off", PROGRAM, "--", "right"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as check:
        progress = next(line for line in check.stderr if "product" in line)
        check.send_signal(signal.SIGINT)
        shown = check.stdout.read()
    assert "65,536" in progress.replace("65536", "65,536") and "left" in progress
    assert check.returncode == 3 and "Unchecked" in shown and "blocks" in shown
