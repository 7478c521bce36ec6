"""A workspace through moves, upgrades, git, damage and a hostile disk."""

import hashlib
import json
import os
import pty
import random
import resource
import shutil
import signal
import subprocess
import time

import pytest

ALPHA = "one/alpha.cu"
STARTER = "// starter of alpha\nint broken;\n"
FIX = "// my fix\nint mended;\n"


def progress_file(desk):
    return desk / ".warpbook/progress.json"


def mark_passed(desk):
    """Writes the stored format by hand, so this also holds that format still."""
    (desk / ALPHA).write_text(FIX)
    progress = json.loads(progress_file(desk).read_text())
    progress["exercises"]["alpha"]["passed"] = hashlib.sha256(FIX.encode()).hexdigest()
    progress_file(desk).write_text(json.dumps(progress))


def done(warpbook, desk):
    return [exercise["id"] for exercise in warpbook.json("list", "-C", desk) if exercise["done"]]


def files(desk):
    return sorted(str(path.relative_to(desk)) for path in desk.rglob("*") if not path.is_dir())


def at_terminal(warpbook, typed, *arguments):
    """Runs with a terminal on stdin and stdout, and gives what appeared there."""
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    with subprocess.Popen([warpbook.path, *arguments], stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:
            pass  # how Linux ends a terminal's output
    os.close(ours)
    return shown.decode()


def test_editing_a_passed_file_makes_it_pending(warpbook, desk):
    mark_passed(desk)
    assert done(warpbook, desk) == ["alpha"]
    assert "1 of 3 done. Next: beta, in one/beta.cu" in warpbook("list", cwd=desk / "two").stdout
    (desk / ALPHA).write_text(FIX + "// more\n")
    assert done(warpbook, desk) == []
    (desk / ALPHA).write_bytes(FIX.replace("\n", "\r\n").encode("utf-8-sig"))
    assert done(warpbook, desk) == ["alpha"]


def test_survives_a_move(warpbook, desk, tmp_path):
    mark_passed(desk)
    moved = desk.rename(tmp_path / "d\u00e9j\u00e0 'vu'")
    assert done(warpbook, moved) == ["alpha"]


def test_a_pack_inside_moves_with_it(warpbook, pack, tmp_path):
    (tmp_path / "a").mkdir()
    warpbook("init", tmp_path / "a", "--pack", pack.root.rename(tmp_path / "a/pack"))
    assert len(warpbook.json("list", cwd=(tmp_path / "a").rename(tmp_path / "b"))) == 3


def test_a_moved_pack_can_be_named_again(warpbook, desk, pack, tmp_path):
    mark_passed(desk)
    moved = pack.root.rename(tmp_path / "elsewhere")
    assert "init --pack" in warpbook("list", cwd=desk).stderr
    assert warpbook("init", desk, "--pack", moved).returncode == 0
    assert done(warpbook, desk) == ["alpha"]


def test_survives_git_and_leaves_it_clean(warpbook, desk, tmp_path):
    def git(where, *arguments):
        command = ["git", "-C", where, "-c", "user.name=t", "-c", "user.email=t@example.org", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    mark_passed(desk)
    warpbook("hint", "beta", cwd=desk)
    git(desk, "init")
    git(desk, "add", "-A")
    git(desk, "commit", "-m", "work")
    git(tmp_path, "clone", "-c", "core.autocrlf=true", "desk", "clone")
    assert b"\r\n" in (tmp_path / "clone" / ALPHA).read_bytes()
    assert done(warpbook, tmp_path / "clone") == ["alpha"]
    assert git(tmp_path / "clone", "status", "--porcelain") == ""


def test_upgrade_never_overwrites_edits(warpbook, desk, pack):
    (desk / ALPHA).write_text(FIX)
    pack.write("exercises/one/alpha/alpha.cu", "// second edition\n")
    pack.write("exercises/one/beta/beta.cu", "// second edition\n")
    pack.add("two", "delta")
    shutil.rmtree(pack.root / "exercises/two/gamma")
    assert "alpha has a new starter" in warpbook("list", cwd=desk).stderr
    assert (desk / ALPHA).read_text() == FIX
    assert (desk / "one/beta.cu").read_text() == "// second edition\n"
    assert (desk / "two/delta.cu").exists() and (desk / "two/gamma.cu").exists()
    assert warpbook("list", cwd=desk).stderr == ""


def test_work_follows_an_exercise_to_another_chapter(warpbook, desk, pack):
    mark_passed(desk)
    (pack.root / "exercises/one/alpha").rename(pack.root / "exercises/two/alpha")
    assert "one/alpha.cu is now two/alpha.cu" in warpbook("list", cwd=desk).stderr
    assert done(warpbook, desk) == ["alpha"]


def test_progress_cannot_name_a_file_outside(warpbook, desk, tmp_path):
    outside = tmp_path / "other.cu"
    outside.write_text("mine")
    (desk / ALPHA).unlink()
    progress_file(desk).write_text(progress_file(desk).read_text().replace(ALPHA, "../other.cu"))
    warpbook("list", cwd=desk)
    assert (outside.read_text(), (desk / ALPHA).read_text()) == ("mine", STARTER)


def test_init_again_keeps_work_and_pack(warpbook, desk):
    mark_passed(desk)
    assert "3 exercises" in warpbook("init", desk).stdout
    assert done(warpbook, desk) == ["alpha"]


def test_init_stays_out_of_the_pack(warpbook, pack):
    result = warpbook("init", pack.root / "exercises/mine", "--pack", pack)
    assert result.returncode == 2 and not (pack.root / "exercises/mine").exists()


def test_deleted_file_is_restored(warpbook, desk):
    shutil.rmtree(desk / "one")
    assert "one/alpha.cu was missing" in warpbook("list", cwd=desk).stderr
    assert (desk / ALPHA).read_text() == STARTER


@pytest.mark.parametrize(
    "damage", ["", '{"format": 1, "exer', "<<<<<<< HEAD\n", "[]", '{"format": 1, "exercises": {"alpha": 3}}',
               '{"format": 1, "exercises": {"alpha": {"hints": -1}}}'],
)
def test_damaged_progress_is_set_aside(warpbook, desk, damage):
    (desk / ALPHA).write_text(FIX)
    progress_file(desk).write_text(damage)
    result = warpbook("list", cwd=desk)
    assert result.returncode == 0 and "set aside" in result.stderr
    assert (desk / ".warpbook/progress.damaged.1.json").read_text() == damage
    assert (desk / ALPHA).read_text() == FIX
    assert warpbook("list", cwd=desk).stderr == ""


def test_newer_progress_is_left_alone(warpbook, desk):
    progress_file(desk).write_text('{"format": 2}')
    result = warpbook("hint", "alpha", cwd=desk)
    assert result.returncode == 2 and "newer Warpbook" in result.stderr
    assert progress_file(desk).read_text() == '{"format": 2}'


def test_unknown_progress_keys_are_kept(warpbook, desk):
    progress_file(desk).write_text('{"format": 1, "later": 1, "exercises": {"alpha": {"later": 2}}}')
    warpbook("hint", "alpha", cwd=desk)
    progress = json.loads(progress_file(desk).read_text())
    assert (progress["later"], progress["exercises"]["alpha"]["later"]) == (1, 2)


def test_hints_come_one_at_a_time(warpbook, desk):
    hints = ["Notice this.", "The concept.", "The tool."]
    for count in (1, 2, 3, 3):
        shown = warpbook("hint", "alpha", cwd=desk).stdout
        assert [hint for hint in hints if hint in shown] == hints[:count]


def test_many_at_once_lose_nothing(warpbook, desk):
    names = ["alpha", "beta", "gamma"]
    commands = [[warpbook.path, "hint", name] for name in names * 3]
    running = [subprocess.Popen(command, cwd=desk, stdout=subprocess.DEVNULL) for command in commands]
    assert [process.wait() for process in running] == [0] * 9
    assert [json.loads(progress_file(desk).read_text())["exercises"][name]["hints"] for name in names] == [3] * 3


def test_reset_keeps_every_backup(warpbook, desk):
    for attempt in ("first\n", "second\n"):
        (desk / ALPHA).write_text(attempt)
        backup = warpbook("reset", "alpha", cwd=desk).stdout.split(" is in ")[1].strip()
        assert (desk / backup).read_text() == attempt and (desk / ALPHA).read_text() == STARTER
    assert "no edits" in warpbook("reset", "alpha", cwd=desk).stdout
    assert sorted(path.read_text() for path in (desk / ".warpbook/backups").iterdir()) == ["first\n", "second\n"]


@pytest.mark.parametrize("typed, left", [("n\n", FIX), ("\n", FIX), ("y\n", STARTER)])
def test_reset_asks_at_a_terminal(warpbook, desk, typed, left):
    (desk / ALPHA).write_text(FIX)
    assert "[y/N]" in at_terminal(warpbook, typed, "reset", "alpha", "-C", desk)
    assert (desk / ALPHA).read_text() == left


def test_solution_needs_a_pass_or_a_yes(warpbook, desk):
    model = "// solution of alpha\n"
    refused = warpbook("solution", "alpha", cwd=desk)
    assert (refused.returncode, refused.stdout) == (2, "") and "--yes" in refused.stderr
    assert warpbook("solution", "alpha", cwd=desk, input="y\n").stdout == model
    assert warpbook("solution", "alpha", "--yes", cwd=desk).stdout == model
    mark_passed(desk)
    shown = at_terminal(warpbook, "", "solution", "alpha", "-C", desk)
    assert "A debrief." in shown and "my fix" in shown and "solution of alpha" in shown


def test_assignment_limits_the_workspace(warpbook, pack, tmp_path):
    lab = pack.write("lab.yaml", "format: 1\nhints: No\nexercises: [gamma, {id: alpha, points: 2.5, partial: 1}]\n")
    desk = tmp_path / "lab"
    assert warpbook("init", desk, "--pack", pack, "--assignment", lab).returncode == 0
    lab.unlink()
    assert [(e["id"], e["solution"]) for e in warpbook.json("list", cwd=desk)] == [("alpha", None), ("gamma", None)]
    assert not (desk / "one/beta.cu").exists()
    for command in (["hint", "alpha"], ["solution", "alpha", "--yes"], ["reset", "beta"]):
        result = warpbook(*command, cwd=desk)
        assert (result.returncode, result.stdout) == (2, "") and "assignment" in result.stderr


def test_a_bundled_assignment_is_the_default(warpbook, pack, tmp_path):
    pack.write("assignment.yaml", "format: 1\nexercises: [beta]\n")
    warpbook("init", tmp_path / "lab", "--pack", pack)
    assert [e["id"] for e in warpbook.json("list", cwd=tmp_path / "lab")] == ["beta"]


@pytest.mark.parametrize(
    "entries, message",
    [("[alpah]", "2: exercises[0]: there is no exercise 'alpah'; did you mean 'alpha'?"),
     ("[alpha, alpha]", "2: exercises[1]: 'alpha' is listed twice"),
     ("[{id: alpha, points: -1}]", "2: exercises[0].points: expected a number that is not negative"),
     ("[{id: alpha, points: 1,5}]", "2: exercises[0].5: unknown key"),
     ("[{id: alpha, partial: 2}]", "2: exercises[0].partial: more than the exercise's 1 points")],
)
def test_bad_assignment_makes_no_workspace(warpbook, pack, tmp_path, entries, message):
    lab = pack.write("lab.yaml", f"format: 1\nexercises: {entries}\n")
    result = warpbook("init", tmp_path / "lab", "--pack", pack, "--assignment", lab)
    assert result.returncode == 2 and f"lab.yaml:{message}" in result.stderr
    assert not (tmp_path / "lab").exists()


def no_room():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))


@pytest.mark.parametrize("command", ["hint", "reset"])
def test_full_disk_loses_nothing(warpbook, desk, command):
    mark_passed(desk)
    before = files(desk)
    result = warpbook(command, "alpha", cwd=desk, preexec_fn=no_room)
    assert result.returncode == 2 and "cannot write" in result.stderr
    assert files(desk) == before and done(warpbook, desk) == ["alpha"]


def test_read_only_workspace_can_be_read(warpbook, desk):
    mark_passed(desk)
    subprocess.run(["chmod", "-R", "a-w", desk], check=True)
    # Permissions bind root too, once it lacks this capability.
    bound = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    listed, hinted, reset = (
        subprocess.run([*bound, warpbook.path, *command], cwd=desk, capture_output=True, text=True, input="")
        for command in (["list"], ["hint", "alpha"], ["reset", "alpha"])
    )
    subprocess.run(["chmod", "-R", "u+w", desk], check=True)
    assert listed.returncode == 0 and "1 of 3 done" in listed.stdout and "Permission denied" in listed.stderr
    assert "Notice this." in hinted.stdout
    assert reset.returncode == 2 and (desk / ALPHA).read_text() == FIX


def test_a_kill_at_any_moment_loses_nothing(warpbook, desk):
    generator = random.Random(1)
    before = files(desk)
    began = time.monotonic()
    warpbook("reset", "alpha", cwd=desk)
    usual = min(time.monotonic() - began, 0.05)
    for attempt in range(60):
        work = f"// attempt {attempt}\n"
        (desk / ALPHA).write_text(work)
        with subprocess.Popen(
            [warpbook.path, "reset", "alpha", "-y"], cwd=desk, stdout=subprocess.DEVNULL
        ) as process:
            time.sleep(generator.uniform(0, 1.5 * usual))
            process.kill()
        assert "damaged" not in warpbook("list", cwd=desk).stderr
        assert (desk / ALPHA).read_text() in (work, STARTER)
        assert work in [path.read_text() for path in desk.rglob("alpha*.cu")]
        assert [name for name in files(desk) if "backups" not in name] == before


EDITED = """\
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <thread>
__global__ void kernel(int *data)
{
    extern __shared__ float tile[];
    tile[threadIdx.x] = sqrtf(__shfl_down_sync(~0u, atomicAdd(data, blockDim.x), 1));
    __syncthreads();
    cuda::atomic_ref<int, cuda::thread_scope_device>(*data).store(1, cuda::memory_order_release);
    cooperative_groups::this_grid().sync();
    printf("%p", memset(malloc(4), 0, 4));
    __syncthread();
}
void launch(int *data)
{
    std::thread([=] { kernel<<<1, 32, 128, cudaStreamPerThread>>>(data); }).join();
}
"""


def test_clangd_sees_just_the_real_mistake(desk):
    (desk / ALPHA).write_text(EDITED)
    log = subprocess.run(["clangd", f"--check={desk / ALPHA}", "--check-lines=1"], capture_output=True, text=True)
    errors = [line for line in log.stderr.splitlines() if line.startswith("E[")]
    assert len(errors) == 1 and "Line 12: use of undeclared identifier '__syncthread'" in errors[0], errors
