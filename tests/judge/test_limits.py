"""Limits, kills, the cache and a machine that lacks things."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

RUNAWAY = """
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>
int main(int, char **argv)
{
    while (!strcmp(argv[1], "print"))
        puts("again and again and again");
    if (!strcmp(argv[1], "abort"))
        abort();
    if (!strcmp(argv[1], "fork")) {
        if (fork() == 0)
            execlp("sh", "sh", "-c", "echo $$ >child; exec sleep 600", nullptr);
        pause();
    }
    for (;;) {
    }
}
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("flag, mode, words", [
    ("--max-seconds=1", "spin", "--max-seconds"), ("--max-output=64", "print", "64 KB")])
def test_a_program_past_a_budget_is_unchecked(check, flag, mode, words):
    verdict = check({"runaway.cpp": RUNAWAY}, flag, "--", mode)
    assert (verdict["status"], verdict["roots"]) == (3, [])
    if "overloaded" not in verdict["problem"]:  # else it never got its second
        assert verdict["findings"][0]["cause_id"] == "too-large" and words in str(verdict["findings"][0])
    assert len(verdict["stdout"]) <= 64 * 1024


def test_a_program_that_aborts_has_crashed(check):
    verdict = check({"runaway.cpp": RUNAWAY}, "--", "abort")
    assert (verdict["status"], verdict["roots"]) == (1, ["crash"])


def test_endless_allocation_stops_at_one_cap_for_all_cases(warpbook, double):
    hog = "#include <sys/mman.h>\nstatic bool hog = [] { for (;;) mmap(0, 1 << 24, 3, MAP_PRIVATE | MAP_ANON | " \
          "MAP_POPULATE, -1, 0); return true; }();\n"
    command = [warpbook.path, *double.arguments(double.solution + hog)]
    peak_kb = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as judge:
        while judge.poll() is None:
            sizes = subprocess.run(["ps", "-o", "rss=", "--ppid", str(judge.pid)], capture_output=True).stdout
            peak_kb = max(peak_kb, sum(map(int, sizes.split())))
            time.sleep(0.1)
        (finding,) = json.load(judge.stdout)["findings"]
    assert finding["kind"] == "limit" and "3072 MB" in finding["message"]
    assert 1 << 20 < peak_kb < 4 << 20


def test_the_simulators_limits_follow_their_flags(flip):
    for flag in ["--max-instructions", "--max-threads"]:
        verdict = flip(flip.solution, f"{flag}=10")
        assert verdict["roots"] == ["limit"] and flag in verdict["findings"][0]["cause"]


def test_a_source_that_blows_up_the_compiler_fails(flip):
    assert flip('#include "/dev/zero"\n')["roots"] == ["limit"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_kill_leaves_no_process_and_no_file(warpbook, tmp_path, how):
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    (tmp_path / "runaway.cpp").write_text(RUNAWAY)
    command = [warpbook.path, "check", "--gpu=off", "runaway.cpp"]
    environment = {**os.environ, "TMPDIR": str(temporary)}
    with subprocess.Popen([*command, "--", "fork"], cwd=tmp_path, env=environment) as judge:
        wait_until(lambda: (tmp_path / "child").exists() and (tmp_path / "child").read_text())
        grandchild = int((tmp_path / "child").read_text())
        assert is_running(grandchild) and list(temporary.iterdir())
        judge.send_signal(how)
    wait_until(lambda: not is_running(grandchild) and not list(temporary.iterdir()))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_compiler_fails_no_right_answer(warpbook, flip, how):
    text = f"#include <cuda/atomic>\n{flip.solution}// {how}"
    with subprocess.Popen([warpbook.path, *flip.arguments(text)], stdout=subprocess.PIPE) as judge:
        find = ["pgrep", "--parent", str(judge.pid), "cicc"]
        wait_until(lambda: subprocess.run(find, stdout=subprocess.DEVNULL).returncode == 0)
        time.sleep(0.1)
        os.kill(int(subprocess.check_output(find)), how)
        assert b"stopped by a signal" in judge.communicate()[0] and judge.returncode == 3


def test_an_ordinary_end_leaves_no_file_even_in_an_odd_folder(flip, tmp_path):
    temporary = tmp_path / "t é, 'x'"
    temporary.mkdir()
    verdict = flip(flip.starter + "// not in the cache", env={"TMPDIR": temporary})
    assert (verdict["roots"], verdict["findings"][0]["sites"][0]["file"]) == (["shared-race"], "answer.cu")
    assert not list(temporary.iterdir())


def test_an_unchanged_file_comes_from_the_cache_unless_the_exercise_changed(flip, changed_pack):
    pack = changed_pack("exercises/trial/flip/driver.cu", "-999", "-998")
    first, second = flip(flip.solution, pack=pack), flip(flip.solution, pack=pack)
    assert (first["cached"], second["cached"]) == (False, True)
    assert {**first, "cached": 0, "seconds": 0} == {**second, "cached": 0, "seconds": 0}
    changed_pack("exercises/trial/flip/driver.cu", "in[n - 1 - i]", "in[i]")
    assert flip(flip.solution, pack=pack)["roots"] == ["wrong-result"]


def test_a_damaged_or_unwritable_cache_changes_no_verdict(flip, cache, tmp_path):
    home = tmp_path / "cache"
    (home / "warpbook").mkdir(parents=True)
    (home / "warpbook" / "cuda").symlink_to(cache / "warpbook" / "cuda")
    environment = {"XDG_CACHE_HOME": home}
    before = flip(flip.starter, env=environment)
    for entry in (home / "warpbook" / "built").iterdir():
        entry.write_bytes(entry.read_bytes().replace(b"shared-race", b"global-race")[:-1] + b"?")
    assert flip(flip.starter, env=environment)["findings"] == before["findings"]
    shutil.rmtree(home / "warpbook" / "built")
    (home / "warpbook" / "built").write_text("a file, not a folder")
    assert flip(flip.starter, env=environment)["findings"] == before["findings"]


def test_no_temporary_folder_is_unchecked(flip, tmp_path):
    flip(flip.solution)
    (tmp_path / "file").write_text("")
    verdict = flip(flip.solution + "// new", env={"TMPDIR": tmp_path / "file"})
    assert verdict["verdict"] == "unchecked" and "temporary folder" in verdict["problem"]


@pytest.mark.parametrize("size", ["16k", "600k", "1m", "1500k"])
def test_a_full_disk_fails_no_right_answer(warpbook, double, with_tmpfs, tmp_path, size):
    (tmp_path / "small").mkdir()
    result = with_tmpfs(tmp_path / "small", size, warpbook.path, *double.arguments(f"{double.solution}// on {size}"),
                        env={**os.environ, "TMPDIR": str(tmp_path / "small")})
    assert result.returncode == 3 and re.search("is full|No space left", result.stdout)
