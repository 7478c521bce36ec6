"""Find it first: findings stay hidden until the learner has guessed them."""

import json
import re

import pytest

HIDDEN = "Failed: find the bug"
GIVEAWAYS = ["shared-race", "cause", "error[", "▸  8", "▸ 10", " writes", " reads", "Timeline", "1 fault", "no order"]


def guess(screen, lines, kind):
    """Marks the lines, from the top of the file, and chooses the kind by its letter."""
    screen.press("1", "g")
    for line, previous in zip(lines, [1, *lines]):
        screen.press(*["j"] * (line - previous), "Space")
    screen.press("Enter").wait("What kind of bug is it?")
    return screen.press(kind)


@pytest.fixture
def unguided(bare_desk):
    return bare_desk.put_races_last().init()


@pytest.fixture
def hunt(terminal, unguided):
    screen = terminal().start(unguided.root)
    screen.wait("[1 Task]")
    screen.open("flip").wait(HIDDEN)
    return screen


def test_no_page_gives_the_bug_away(hunt, unguided, warpbook):
    hunt.wait("The story of flip.", "on the simulator", "11 │", "Space mark", without=GIVEAWAYS)
    hunt.press("v").wait("Symptom", re.compile(r"expected +actual"), without=GIVEAWAYS)
    hunt.press("]", "w").wait("When you have found the bug", without=GIVEAWAYS)
    hunt.press("p").wait("until you have found the bug", without=GIVEAWAYS)
    hunt.press("h", "h").wait("Look at the lines.", "make a guess", without=[*GIVEAWAYS, "Think about order."])
    hunt.resize(160, 48).press("1", "5").wait("The story of flip.", "Symptom", without=GIVEAWAYS)
    assert warpbook.json("run", "flip", "--gpu=off", cwd=unguided.root)["findings"][0]["kind"] == "shared-race"
    guess(hunt, [4], "o").wait("No.")
    hunt.press("h", "h").wait("Think about order.")


def test_wrong_guesses_get_reasons_and_a_right_one_opens_the_finding(hunt, unguided):
    guess(hunt, [10], "o").wait("The right place, but another kind of bug")
    hunt.press("Space")
    guess(hunt, [4], "b").wait("The checker saw no divergent barrier on line 4.")
    guess(hunt, [7], "l").wait("is a symptom")
    guess(hunt, [1, 4, 8, 10], "s").wait("Too many marks", HIDDEN)
    hunt.press("g", "Space", "j", "j", "j", "Space", "Enter").wait("8 │", "10 │", without=["4 │"])
    hunt.press("Enter").wait("You found it.", "error[shared-race]", "= cause:")
    hunt.press("l").wait(re.compile("flip .* found unaided"))
    hunt.press("q").quit().start(unguided.root).wait("Failed: shared-race")
    hunt.press("x", "y").wait(HIDDEN)
    guess(hunt, [8, 10], "s").wait("You found it.")
    assert unguided.record("flip")["found_unaided"] == 1


def test_the_place_of_the_missing_barrier_is_right_too(terminal, bare_desk, tmp_path):
    """With no model answer to go by, a barrier is put at the mark to see."""
    (tmp_path / "lab.yaml").write_text("format: 1\ntitle: Lab\nexercises: [flip]\n")
    desk = bare_desk.put_races_last().init("--assignment", tmp_path / "lab.yaml")
    screen = terminal().start(desk.root)
    screen.wait(HIDDEN)
    guess(screen, [11], "s").wait("No.", HIDDEN)
    row = next(i for i, text in enumerate(screen.text().splitlines()) if "TODO" in text)
    screen.mouse(0, 20, row).wait("▸●  9 │")
    screen.press("Enter", "s").wait("You found it. Synchronization is missing", "error[shared-race]")


def test_several_bugs_are_found_one_by_one(hunt, unguided):
    hunt.quit()  # or the first file's verdict could pass for the second's
    file = unguided.file("flip")
    file.write_text(file.read_text().replace("    out[t] =", "    __shared__ int last;\n    last = t;\n    out[t] ="))
    hunt.start(unguided.root).wait("[5 Verdict]", HIDDEN)
    guess(hunt, [12], "s").wait("There is another bug", "last = t;", "find another bug", without=["int theirs"])
    hunt.press("]", "p").wait("[6 Replay]", "This order goes wrong")  # the witness makes the verdict longer
    hunt.press("v", "G").wait("Find it in the task", without=["int theirs", "Also found"])
    guess(hunt, [12], "s").wait("already found")
    guess(hunt, [8, 10], "s").wait("Now fix it", "Failed: shared-race", re.compile(r"finding \d of 2"))
    hunt.press("l").wait("2 found unaided")


def test_one_key_reveals_all_and_that_is_not_unaided(hunt, unguided):
    hunt.press("a").wait("error[shared-race]", "= cause:")
    hunt.press("x", "y").wait(HIDDEN)
    guess(hunt, [9], "s").wait("You found it.")
    unguided.solve("flip")
    hunt.wait("Passed")
    hunt.press("l").wait(re.compile("done +flip"), without=["unaided"])


def test_a_correct_fix_passes_with_no_guess(hunt, unguided):
    unguided.file("flip").write_text("not CUDA")
    hunt.wait("Failed: compile-error")
    unguided.solve("flip")
    hunt.wait("Passed")
    hunt.press("l").wait(re.compile("done +flip .* fixed unaided"))


def test_guided_mode_is_remembered(hunt, unguided):
    hunt.press("m").wait("Guided mode is on", "Failed: shared-race")
    hunt.quit().start(unguided.root).wait("Failed: shared-race")
    hunt.press("m").wait(HIDDEN)


def test_other_kinds_of_bug(terminal, bare_desk):
    screen = terminal().start(bare_desk.init().root)
    screen.wait("Failed: shared-race")  # the opening chapter hides nothing
    screen.open("meet").wait(HIDDEN)
    guess(screen, [4], "b").wait("You found it.", "error[divergent-barrier]")  # the condition
    screen.open("early").wait(HIDDEN)
    guess(screen, [3], "t").wait("Half right")
    screen.press("Space")
    guess(screen, [19, 21], "t").wait("You found it.", "error[stream-race]")  # the launches
    screen.open("grid").wait(HIDDEN, "Wrong on the simulator.")
    guess(screen, [1], "l").wait("none of the known fixes changes line 1")
    guess(screen, [4], "l").wait("You found it.", "error[wrong-result]")


def test_a_stub_to_write_has_nothing_to_guess(terminal, bare_desk):
    with (bare_desk.pack / "exercises/others/grid/exercise.yaml").open("a") as description:
        description.write("task: write\n")
    desk = bare_desk.init()
    screen = terminal().start(desk.root)
    screen.wait("[1 Task]")
    screen.open("grid").wait("A corner is missing", "Fill in the stub", "Not written yet", without=["guess"])
    desk.file("grid").write_text(desk.file("grid").read_text() + "// begun\n")
    screen.wait("error[wrong-result]")
    desk.solve("grid")
    screen.wait("Passed")


def test_a_pass_from_before_guesses_existed_is_kept_and_claims_nothing(terminal, unguided, warpbook):
    unguided.solve("flip")
    assert warpbook("run", "flip", "--gpu=off", cwd=unguided.root).returncode == 0
    record = {key: unguided.record("flip")[key] for key in ("file", "starter", "passed")}
    (unguided.root / ".warpbook/progress.json").write_text(json.dumps({"format": 1, "exercises": {"flip": record}}))
    (unguided.root / ".warpbook/current").write_text("flip\n")
    screen = terminal().start(unguided.root)
    screen.wait("Passed", " 1/5")
    assert unguided.record("flip") == record


STREAMS = """__global__ void number(int *out) { out[threadIdx.x] = threadIdx.x; }
__global__ void twice(int *out) { out[threadIdx.x] *= 2; }
void fill(int *out, int n)
{
    cudaStream_t first, second;
    cudaEvent_t done;
    cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&done);
    number<<<1, n, 0, first>>>(out);
    cudaMemsetAsync(out, 0, 4, first);
    cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done);
    number<<<1, n, 0, second>>>(out);
    cudaStreamSynchronize(second);
    number<<<1, n, 0, first>>>(out);
    twice<<<1, n, 0, second>>>(out);
    cudaDeviceSynchronize();
}
"""


def test_a_wrong_guess_at_launches_names_what_orders_them(terminal, bare_desk):
    desk = bare_desk.init()
    desk.file("early").write_text(STREAMS)
    (desk.root / ".warpbook/current").write_text("early\n")
    screen = terminal((160, 48)).start(desk.root)
    screen.wait(HIDDEN)
    guess(screen, [8, 9], "h").wait("Lines 8 and 9 touch the same elements", "by their stream")
    guess(screen, [8, 12], "h").wait("by the wait for an event on line 11")
    guess(screen, [12, 14], "h").wait("by the wait on line 13")


def hunt_in(terminal, desk, tmp_path, exercise, source):
    """With solutions withheld, so that only the run can judge the marks."""
    (tmp_path / "lab.yaml").write_text(f"format: 1\ntitle: Lab\nexercises: [{exercise}]\n")
    desk.init("--assignment", tmp_path / "lab.yaml").file(exercise).write_text(source)
    screen = terminal((200, 48)).start(desk.root)
    screen.wait(HIDDEN)
    return screen


TWO_TILES = """// Both tiles are read too early.
__global__ void number(int *out)
{
    __shared__ int a[64], b[64];
    int t = threadIdx.x;
    a[t] = 63 - t;
    b[t] = 0;
    out[t] = a[63 - t] + b[63 - t];
}
"""


def test_two_lines_on_the_same_side_of_a_race_are_not_that_race(terminal, bare_desk, tmp_path):
    screen = hunt_in(terminal, bare_desk, tmp_path, "grid", TWO_TILES)
    screen.press("1", "Enter").wait("First mark a line", "▸   2 │")
    guess(screen, [6, 7], "s").wait("never touch the same element", HIDDEN)
    guess(screen, [7, 8], "s").wait("You found it.")


TWO_TILES_IN_A_LOOP = """__global__ void number(int *out)
{
    __shared__ int a[64], b[64];
    int t = threadIdx.x, sum = 0;
    for (int round = 0; round < 2; round++) {
        a[t] = round;
        b[t] = round;
        __syncthreads();
        sum += a[t ^ 1] + b[63 - t];
    }
    out[t] = t + sum - 2;
}
"""


def test_a_barrier_that_removes_half_of_a_race_is_not_its_place(terminal, bare_desk, tmp_path):
    screen = hunt_in(terminal, bare_desk, tmp_path, "grid", TWO_TILES_IN_A_LOOP)
    guess(screen, [6, 7], "s").wait("removes only a part of the race", HIDDEN)


CHECK_THEN_ACT = """__device__ int seats = 1;
__global__ void number(int *out)
{
    int t = threadIdx.x, lost = 0;
    if (t % 32 == 0 && atomicAdd(&seats, 0) > 0) {
        lost = atomicSub(&seats, 1) <= 0;
    }
    out[t] = t + lost;
}
"""


def test_a_bad_order_of_atomics_is_at_the_lines_of_its_witness(terminal, bare_desk, tmp_path):
    screen = hunt_in(terminal, bare_desk, tmp_path, "grid", CHECK_THEN_ACT)
    guess(screen, [8], "l").wait("are not on line 8", HIDDEN)
    guess(screen, [5, 6], "g").wait("The right place, but another kind")
    screen.press("Enter", "l").wait("You found it.", without=["The right place"])


SIGNAL = """__device__ int tickets;
__global__ void number(int *out)
{
    __shared__ int half[2];
    int t = threadIdx.x, sum = 2;
    if (t % 32 == 0) {
        half[t / 32] = 1;
        if (atomicAdd(&tickets, 1) % 2 == 1) {
            sum = half[0] + half[1];
        }
    }
    __syncthreads();
    out[t] = t + sum - 2;
}
"""


def test_replies_agree_with_the_order_that_goes_wrong(terminal, bare_desk, tmp_path):
    screen = hunt_in(terminal, bare_desk, tmp_path, "grid", SIGNAL)
    guess(screen, [5], "l").wait("One order of the steps gives a wrong result")
    guess(screen, [9], "u").wait("does read a value that nobody has written yet")
    screen.press("Space")
    guess(screen, [8], "s").wait("you marked the signal")
