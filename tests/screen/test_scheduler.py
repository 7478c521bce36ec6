"""Be the scheduler: breaking a program by choosing who steps."""

import re

# Thread 32 may see the flag and still the old data, since nothing releases or acquires.
RELAXED = """#include <cuda/atomic>
using Word = cuda::atomic_ref<int, cuda::thread_scope_block>;
__global__ void number(int *out)
{
    __shared__ int data, flag;
    int t = threadIdx.x, lost = 0;
    if (t == 1)
        data = flag = 0;
    __syncthreads();
    if (t == 0) {
        Word(data).store(1, cuda::memory_order_relaxed);
        Word(flag).store(1, cuda::memory_order_relaxed);
    } else if (t == 32 && Word(flag).load(cuda::memory_order_relaxed)) {
        lost = 1 - Word(data).load(cuda::memory_order_relaxed);
    }
    out[t] = t + lost;
}
"""


def ask_for_a_schedule(desk, exercise):
    with next(desk.pack.glob(f"exercises/*/{exercise}/exercise.yaml")).open("a") as description:
        description.write("task: schedule\n")


def test_break_it_fix_it_and_be_stopped(terminal, bare_desk):
    ask_for_a_schedule(bare_desk, "flip")
    desk = bare_desk.put_races_last().init()
    screen = terminal().start(desk.root)
    screen.wait("[1 Task]")
    screen.open("flip").wait("First break it", "Failed: find the bug")
    screen.press("S").wait("0 moves", "1 2▸  5 │", re.compile(r"1 thread \d+ +line 5: will write tile\["))
    screen.press("u").wait("You are at the start.")
    screen.press("r").wait("1 move", "waits at the barrier for thread")
    screen.press("1").wait("cannot step", "1 move")
    screen.press("j", "Enter").wait("2 moves", "line 8")
    screen.press("2", "1", "f").wait("the result is right", without=["You win"])
    screen.press("u", "u").wait("3 moves")
    screen.press("2").wait(re.compile(r"read tile\[\d+\] = -1"))
    screen.press("f").wait("You win", "The steps", "but should be")
    screen.press("q").wait("error[shared-race]")
    assert desk.record("flip")["won_schedule"]
    screen.press("l").wait("won as scheduler")

    screen.press("q", "S").wait("You win")
    desk.solve("flip")
    screen.resize(160, 48).wait("Your file passes.", "0 moves", "Who steps next?")
    screen.press("r", "2", "2").wait("3 moves", "line 9: waits at the barrier")
    screen.press("f").wait("the result is right")
    screen.press("x").wait("0 moves")


def test_the_learner_chooses_what_a_load_sees(terminal, bare_desk):
    desk = bare_desk.init()
    desk.file("grid").write_text(RELAXED)
    (desk.root / ".warpbook/current").write_text("grid\n")
    screen = terminal().start(desk.root)
    screen.wait("Failed: find the bug")
    screen.press("S").wait("counts as a hint")
    shown = screen.press("y").wait("0 moves", "thread 32")
    writer, reader = (re.search(rf"(\d) thread {number} ", shown).group(1) for number in (0, 32))
    screen.press(writer, writer, reader).wait("Choose for thread 32", "an old value")
    screen.press("q").wait("2 moves", without=["Choose for"])
    screen.press(reader, "a", reader).wait("3 moves", re.compile("b see .* = 0, an old value"))
    screen.press("j", "Enter", "f").wait("You win")
    assert desk.record("grid")["aided"] and "found_unaided" not in desk.record("grid")


def play(terminal, desk, exercise, source):
    desk.file(exercise).write_text(source)
    (desk.root / ".warpbook/current").write_text(exercise)
    screen = terminal((100, 40)).start(desk.root)
    screen.wait("Failed")
    return screen.press("S")


def test_a_run_stops_where_a_load_has_a_choice(terminal, desk):
    screen = play(terminal, desk, "grid", RELAXED)
    shown = screen.wait("0 moves", "thread 32")
    writer, reader = (re.search(rf"(\d) thread {number} ", shown).group(1) for number in (0, 32))
    screen.press(writer, writer, reader, "q", "r").wait("2 moves", "Choose for thread 32")
    screen.press("?").wait("both at this", "the last move changed")


def test_a_result_that_is_wrong_in_every_order_is_no_win(terminal, desk):
    screen = play(terminal, desk, "grid", desk.file("grid").read_text())
    screen.wait("0 moves")
    screen.press("1", "f").wait("This is not a win", without=["You win:"])
    desk.file("grid").write_text("__global__ void number(int *out) {}\n")
    screen.wait("This is not a win", "before you can choose")


LOCKS = """__device__ int locks[2];
__device__ void lock(int *mutex)
{
    while (atomicCAS(mutex, 0, 1) != 0) {
    }
}
__global__ void number(int *out)
{
    int t = threadIdx.x;
    if (t < 2) {
        lock(&locks[t]);
        lock(&locks[1 - t]);
        atomicExch(&locks[0], 0), atomicExch(&locks[1], 0);
        out[t] = t;
    }
}
"""


def test_a_deadlock_ends_the_play_and_rows_name_the_calling_line(terminal, desk):
    screen = play(terminal, desk, "grid", LOCKS)
    screen.wait("0 moves", "line 4, called from line 11", without=["has ended"])
    screen.press("1", "2").wait("2 moves", "line 4, called from line 12")
    screen.press(*"1212").wait("You win", "hangs", "spins")


OWN_HEAP = """__global__ void count_down(int *out, int n)
{
    __shared__ int tile[64];
    int t = threadIdx.x, **place = new int *(tile);
    (*place)[t] = 100 + t;
    int theirs = tile[n - 1 - t];
    for (int i = 0; i < 120; i++)
        out[t] = theirs;
    delete place;
}
"""


def test_own_heap_memory_is_no_step_and_a_long_log_keeps_its_numbers(terminal, desk):
    screen = play(terminal, desk, "flip", OWN_HEAP)
    screen.wait("0 moves", "will write tile[", without=["heap"])
    screen.press("2", "2", "a", "f").wait("leaves out the steps before step", without=["step 1:", "heap"])
