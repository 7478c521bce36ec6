"""Each view of the workbook."""

import re

RACE = ("8 │ tile[t] = mine;", "10 │ int theirs = tile[n - 1 - t];")


def test_task_shows_the_story_and_the_race(screen):
    screen.wait("Test pack", "Two at once", "A tile read too soon", "The story of flip.", "races/flip.cu", *RACE)
    screen.wait("e edit", "h hint", "l list", "? keys", "q quit")


def test_verdict_has_both_lines_and_the_cause_without_scrolling(screen):
    screen.press("v").wait(
        "error[shared-race]", "flip.cu:8", "flip.cu:10", *RACE, "= cause:", "in shared memory",
        re.compile(r"│ [\^~]{7} thread \d+ writes"), re.compile(r"│ {14}[\^~]{15} thread \d+ reads"))


def test_timeline_and_map(terminal, desk):
    screen = terminal((100, 80)).start(desk.root)
    screen.press("v").wait(
        "Timeline", re.compile(r"thread \d+ +thread \d+"), "═ __syncthreads(), line 6 ═", "● writes tile[",
        "nothing orders these", "● reads tile[", "How it goes wrong", "Map", re.compile(r"\n +32  (\S ){31}\S"))


def test_wide_screen_has_the_task_beside_the_verdict(terminal, desk):
    screen = terminal((200, 60)).start(desk.root)
    screen.wait("[1 Task]", "[5 Verdict]", "The story of flip.", "▸  8 │", "▸ 10 │", "= cause:", "Timeline", "Map")
    screen.press("h").wait("Look at the lines.", "= cause:")
    screen.press("l").wait("Other faults", "The story of flip.")
    screen.press("j").wait("The story of same.")


def test_map_of_who_waits_where(terminal, desk):
    screen = terminal((100, 60)).start(desk.root).open("meet")
    screen.press("v").wait("error[divergent-barrier]", "Map", "line 5 (40)", "line 7 (24)")


def test_wrong_result_as_two_grids(terminal, desk):
    screen = terminal().start(desk.root).open("grid")
    screen.press("v").wait("error[wrong-result]", re.compile(r"expected +actual"),
                           re.compile(r"1│ +8 +9 +10 .* 1│ +8 +9 +-7\* "), "wrong: 1 of the 64")
    screen.press("p").wait("Nothing to replay")


def test_lanes_of_a_stream_race(terminal, desk):
    screen = terminal((100, 60)).start(desk.root).open("early")
    screen.press("v").wait("error[stream-race]", "Timeline", re.compile("main thread +first +second"), "▸",
                           re.compile(r"✗.*number.*line 19"), re.compile(r"✗.*twice.*line 21"), "Nothing orders step")


def test_cause_is_in_sight_even_with_many_sites(screen):
    screen.open("early").press("v").wait("error[stream-race]", "= cause:", "= threadIdx.x;", "*= 2;")


def test_replay_steps_through_a_wrong_order_beside_a_right_one(screen):
    shown = screen.press("p").wait(re.compile("This order goes wrong +✓ This order goes right"),
                                   re.compile(r"▸ 10: read tile\[\d+\] = -1 "), re.compile(r"▸ 10 │ +int theirs"))
    steps = re.search(r"Step \d+ of (\d+), in the order that goes wrong", shown).group(1)
    screen.press("g").wait("Step 1 of")
    screen.press("Right").wait("Step 2 of")
    screen.press("Left").wait("Step 1 of")
    screen.press("G").wait(f"Step {steps} of {steps}")
    screen.press("f").wait("in the order that goes right")
    screen.press("NPage").wait("The result of the order that goes wrong", "-1*")


def test_replay_says_when_no_order_goes_wrong(screen):
    screen.open("same").wait("Failed: shared-race")
    screen.press("p").wait("changed the result in no order", without=["goes wrong"])


def test_lesson_scrolls(screen):
    screen.press("2").wait("Waiting", "│ __shared__ int tile[64];", "• Point 1.", "↓ more", without=["```", "# "])
    screen.press("j", "Down").wait("Threads run", without=["Waiting"])
    screen.press("k", "Up").wait("Waiting")
    screen.press("NPage").wait("Point 25.", without=["Point 1."])
    screen.press("PPage").wait("Waiting")
    screen.press("G").wait("The last word.", "↑ end")
    screen.press("g").wait("Waiting")
    screen.mouse(65, 10, 10).wait("Point 1.", without=["Waiting"])
    screen.mouse(64, 10, 10).wait("Waiting")


def test_tabs_by_key_and_click(screen):
    screen.press("Tab").wait("[2 Lesson]")
    row = screen.press("BTab").wait("[1 Task]").splitlines()[1]
    screen.mouse(0, row.index("Why"), 1).wait("[4 Why]", "Two threads, one word, no order.")


def test_help(screen):
    screen.press("?").wait("next pending exercise", "the other order", "mark the line", without=["↓ more"])
    screen.press("q").wait("[1 Task]")
    screen.press("l", "?").wait("[Keys]", "only done, only pending")
    screen.press("q").wait("[Exercises]")


def test_several_findings(screen, desk):
    file = desk.file("flip")
    second_race = "    __shared__ int last;\n    last = t;\n"
    file.write_text(file.read_text().replace("    tile[t] = -1;\n", f"    tile[t] = -1;\n{second_race}"))
    screen.wait("finding 1 of 2", "last = t;", without=["int theirs"])
    screen.press("G").wait("Also found")
    screen.press("]").wait("finding 2 of 2", "int theirs")
    screen.press("[").wait("finding 1 of 2", "last = t;")


def test_compile_error(screen, desk):
    desk.file("flip").write_text(desk.solution("flip").replace("100 + t", "100 + tt"))
    screen.wait("Failed: compile-error", "7 │ int mine = 100 + tt;", re.compile(r"Simulator +did not run"))


def test_list_search_and_filters(screen, desk):
    desk.solve("flip")
    screen.wait("Passed")
    screen.press("l").wait(re.compile(r"Two at once +━+─+ +1/2"), re.compile(r"Other faults +─+ +0/3"),
                           re.compile(r"▸ ✓ done +flip"), re.compile(r"pending +same"))
    screen.press("d").wait("only done", "too soon", without=["Everyone agrees"])
    screen.press("p").wait("only pending", "Everyone agrees", without=["too soon"])
    screen.press("p").type("/CORNERx").wait("No exercise matches")
    screen.press("BSpace").wait("A corner is missing", without=["Everyone agrees"])
    screen.press("Escape").wait("Everyone agrees")
    screen.press("G", "k", "c").wait("The story of meet.")


def test_an_80_column_line_fits_the_left_pane_at_160(terminal, desk):
    line = "// " + "x" * 73 + " end"
    desk.file("flip").write_text(f"{line}\n{desk.file('flip').read_text()}")
    terminal((160, 48)).start(desk.root).wait("= cause:", f"1 │ {line}")


def test_printed_output_has_a_tab_and_is_pointed_to(screen, desk):
    screen.press("o").wait("[8 Output]", "printed nothing", without=["o printed output"])
    desk.file("flip").write_text("#include <cstdio>\n" + desk.solution("flip").replace(
        "out[t] = theirs;", 'out[t] = theirs; if (t == 3) printf("got %d\\n", theirs);'))
    screen.wait("Passed on the simulator", "o printed output")
    screen.press("o").wait("Output of case", "got 160")
