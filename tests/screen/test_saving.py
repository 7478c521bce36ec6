"""Judging on save."""

import contextlib
import os
import select

import pytest


def open_if_read(pipe):
    with contextlib.suppress(OSError):
        return os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)


class Gate:
    """Holds up a compiler: the file that it is given includes a pipe, to which nothing is written."""

    def __init__(self, path, screen):
        self.path, self.screen, self.pipe = path, screen, None

    def hold(self, file, source):
        os.mkfifo(self.path)
        file.write_text(f'{source}#include "{self.path}"\n')
        self.pipe = self.screen.until(lambda: open_if_read(self.path))
        # Later compilers pass.
        self.path.unlink()
        self.path.touch()

    def compiler_is_gone(self):
        watcher = select.poll()
        watcher.register(self.pipe, select.POLLERR)
        return bool(watcher.poll(0))

    def release(self):
        if self.pipe:
            os.close(self.pipe)
        self.pipe = None


@pytest.fixture
def gate(screen, desk, tmp_path):
    """The right answer has been saved, and its compiler is held up."""
    held = Gate(tmp_path / "gate.h", screen)
    held.hold(desk.file("flip"), desk.solution("flip"))
    yield held
    held.release()


def test_a_run_shows_its_stage_hides_the_old_verdict_and_takes_keys(screen, gate):
    screen.wait("Compiling...", "[5 Verdict]", without=["shared-race"])
    screen.press("h").wait("Look at the lines.", "Compiling...")
    gate.release()
    screen.wait("Passed", "Look at the lines.")


def test_a_new_save_cancels_the_run_in_hand(screen, desk, gate):
    desk.file("flip").write_text((desk.pack / "exercises/races/flip/flip.cu").read_text())
    screen.wait("Failed: shared-race")
    screen.until(gate.compiler_is_gone)
    assert desk.done() == []


@pytest.mark.parametrize("key", ["q", "C-c"])
def test_quitting_during_a_run_leaves_no_process(screen, gate, key):
    assert screen.press(key).assert_sane() == 0
    screen.until(gate.compiler_is_gone)


def test_a_run_that_was_suspended_starts_again(screen, gate):
    screen.press("C-z").wait("Stopped")
    screen.shell("fg")
    screen.wait("Passed")
    screen.until(gate.compiler_is_gone)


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


def test_the_next_driver_is_built_while_the_learner_reads(terminal, desk, tmp_path):
    """The next exercise's driver includes a pipe, which only a compiler would open."""
    pipe = tmp_path / "driver.h"
    os.mkfifo(pipe)
    driver = desk.pack / "exercises/others/grid/driver.cu"
    driver.write_text(f'#include "{pipe}"\n{driver.read_text()}')
    (desk.root / ".warpbook/current").write_text("same\n")
    screen = terminal().start(desk.root)
    screen.wait("The story of same.", "Failed")
    writer = screen.until(lambda: open_if_read(pipe))
    screen.quit()
    os.close(writer)
