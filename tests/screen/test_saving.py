"""Judging on save."""

import os
import shutil
import uuid

import pytest


class Compiler:
    """Stands before nvcc, and holds up the compiling of any file that says HOLD while `gate` exists."""

    def __init__(self, folder, real):
        self.path, self.gate, self.held = folder / "nvcc", folder / "gate", folder / "held"
        self.path.write_text(f"""#!/bin/sh
for word; do
    case $word in *.cu) grep -qs HOLD "$word" && echo $$ >>{self.held} &&
        while [ -e {self.gate} ]; do sleep 0.05; done ;;
    esac
done
exec {real} "$@"
""")
        self.path.chmod(0o755)

    def hold(self, screen, file, source):
        """Saves a file that no cache has seen, and returns the process that is held up on it."""
        self.gate.touch()
        self.held.write_text("")
        file.write_text(f"{source}// HOLD {uuid.uuid4()}\n")
        return int(screen.until(lambda: self.held.read_text().split())[0])

    def release(self):
        self.gate.unlink(missing_ok=True)


@pytest.fixture(scope="module")
def compiler(tmp_path_factory, cache):
    places = [os.environ.get("NVCC", "nvcc"), f"{os.environ.get('CUDA_HOME')}/bin/nvcc", "/usr/local/cuda/bin/nvcc",
              cache / "warpbook/cuda/bin/nvcc"]
    return Compiler(tmp_path_factory.mktemp("compiler"), next(filter(None, map(shutil.which, places))))


@pytest.fixture
def gated(terminal, desk, compiler):
    screen = terminal().start(desk.root, NVCC=compiler.path)
    screen.wait("Failed: shared-race")
    yield screen
    compiler.release()


def test_a_run_shows_its_stage_hides_the_old_verdict_and_takes_keys(gated, desk, compiler):
    compiler.hold(gated, desk.file("flip"), desk.solution("flip"))
    gated.wait("Compiling...", "[5 Verdict]", without=["shared-race"])
    gated.press("h").wait("Look at the lines.", "Compiling...")
    compiler.release()
    gated.wait("Passed", "Look at the lines.")


def test_a_new_save_cancels_the_run_in_hand(gated, desk, compiler):
    starter = desk.file("flip").read_text()
    held = compiler.hold(gated, desk.file("flip"), desk.solution("flip"))
    desk.file("flip").write_text(starter)
    gated.wait("Failed: shared-race")
    gated.until(lambda: not gated.is_alive(held))
    assert desk.done() == []


@pytest.mark.parametrize("key", ["q", "C-c"])
def test_quitting_during_a_run_leaves_no_process(gated, desk, compiler, key):
    held = compiler.hold(gated, desk.file("flip"), desk.solution("flip"))
    assert gated.press(key).assert_sane() == 0
    gated.until(lambda: not gated.is_alive(held))


def test_a_run_that_was_suspended_starts_again(gated, desk, compiler):
    held = compiler.hold(gated, desk.file("flip"), desk.solution("flip"))
    gated.press("C-z").wait("Stopped")
    gated.shell("fg")
    gated.until(lambda: not gated.is_alive(held))
    compiler.release()
    gated.wait("Passed")


def test_save_by_rename(screen, desk):
    file = desk.file("flip")
    file.rename(file.with_name("flip.cu~"))
    file.with_name("draft").write_text(desk.solution("flip"))
    file.with_name("draft").rename(file)
    screen.wait("Passed")


def test_save_of_which_inotify_says_nothing(terminal, desk, tmp_path):
    """A write through a link in another folder raises no event in the watched one, as on NFS."""
    os.link(desk.file("flip"), tmp_path / "link")
    screen = terminal().start(desk.root)
    screen.wait("Failed")
    (tmp_path / "link").write_text(desk.solution("flip"))
    screen.wait("Passed")


def test_swap_files_and_touch_trigger_nothing(screen, desk):
    file = desk.file("flip")
    for name in (".flip.cu.swp", "#flip.cu#", "flip.cu~", "4913"):
        file.with_name(name).write_text("scratch")
    file.touch()
    # A save would bring the verdict's tab forward, and these keys would then lead elsewhere.
    screen.press("Tab").wait("[2 Lesson]")
    screen.press("Tab").wait("[3 Hints]", "Failed")


def test_deleted_file(screen, desk):
    desk.file("flip").unlink()
    screen.wait("flip.cu is missing", without=["shared-race"])
    screen.press("x", "y").wait("Failed: shared-race")


def test_endless_kernel_gives_a_verdict(screen, desk):
    desk.file("flip").write_text("__global__ void count_down(int *out, int n)\n{\n    while (n > 0) {}\n}\n")
    screen.wait("Failed", "error[", without=["shared-race"])
