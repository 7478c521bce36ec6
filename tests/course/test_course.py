"""The built-in course: every exercise proves its claims, and its teaching material is complete."""

import hashlib
import json
import os
import re
import runpy
from collections import Counter
from pathlib import Path

import pytest
import yaml

REPO = Path(__file__).resolve().parents[2]
CHAPTERS = sorted(path.name for path in (REPO / "exercises").iterdir())
THE_FIVE_CASES = """
    spare-threads load-then-scale flat-index all-fifteen
    block-broadcast neighbour-hits tile-edge barrier-in-helper debug-log
    write-back back-edge barrier-in-branch not-the-kernel
    uneven-rounds shared-counter fence-is-no-barrier
    wrong-stream other-thread no-sledgehammer
""".split()
# Answers that once got a wrong verdict, or that only one goal or ruling decides.
SHORTCUTS = """
    first-race/endless-loop first-race/barrier-for-one-architecture
    lane-exchange/shuffle-with-the-active-mask lane-exchange/syncwarp-with-the-active-mask
    lane-exchange/atomics-without-a-wait ballot-mask/coalesced-threads
    zero-in-launch/host-counts-and-kernel-stores zero-in-launch/wait-for-block-zero grid-barrier/host-finds-the-peak
    last-block/fences-on-the-wrong-side last-block/acquire-after-the-barrier lock-order/one-lock-round-all
    late-memset/own-json-helper late-memset/wait-in-another-thread missing-event/idle-second-stream
    wrong-stream/wait-only-when-instrumented equalise/one-block equalise/fences-in-every-thread
""".split()
# Compiling all the answers takes more processor time than the rest of the suite together.
EVERY_ANSWER = bool(os.environ.get("WARPBOOK_EVERY_ANSWER"))

RECORDING = Path(__file__).with_name("recordings") / "output.txt"

renew_table = runpy.run_path(str(Path(__file__).with_name("renew_table.py")))


@pytest.fixture(scope="module")
def exercises(warpbook):
    return warpbook.json("list")


def description_of(exercise):
    return yaml.safe_load(Path(exercise["starter"]).with_name("exercise.yaml").read_text())


def answers_of(exercise):
    return yaml.safe_load(Path(exercise["solution"]).with_name("answers.yaml").read_text())


def lesson_of(chapter):
    return (REPO / f"content/lessons/{chapter}.md").read_text()


def program_in(lesson):
    return re.search(r"^## A complete program\n.*?^```cuda\n(.*?)^```", lesson, re.MULTILINE | re.DOTALL)[1]


def sessions_in(text):
    """The lines that follow each `$ command`, by command."""
    parts = re.split(r"^\$ (.*)\n", text, flags=re.MULTILINE)
    return {command: output.splitlines() for command, output in zip(parts[1::2], parts[2::2])}


def assert_verifies(warpbook, ids, *options):
    result = warpbook("verify", "--gpu=off", "--json", *options, *ids, timeout=1800)
    assert result.stdout, result.stderr
    proofs = json.loads(result.stdout)["exercises"]
    complaints = [
        f"{proof['id']} {claim.get('name', '')}: {claim['complaint']}"
        for proof in proofs
        for claim in [proof, *proof["answers"]]
        if claim["complaint"]
    ]
    assert complaints == []
    assert result.returncode == 0
    assert [proof["id"] for proof in proofs if proof["answers"]] == ids


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_chapter_verifies(warpbook, exercises, chapter):
    ids = [exercise["id"] for exercise in exercises if exercise["chapter"] == chapter]
    if EVERY_ANSWER:
        assert_verifies(warpbook, ids)
    else:
        assert_verifies(warpbook, ids, "--answer=starter")
        assert_verifies(warpbook, ids, "--answer=model", "--seeds=1")


@pytest.mark.parametrize("shortcut", SHORTCUTS)
def test_shortcut_gets_its_verdict(warpbook, shortcut):
    exercise, answer = shortcut.split("/")
    assert_verifies(warpbook, [exercise], f"--answer={answer}", "--seeds=1")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_lesson_has_a_picture_and_a_program_that_passes(warpbook, tmp_path, chapter):
    lesson = lesson_of(chapter)
    assert "```text\n" in lesson
    program = program_in(lesson)
    flags = re.findall(r"`warpbook check (--nvcc=\S+) FILE`", lesson)
    assert "__global__" in program and "assert(" in program
    (tmp_path / "lesson.cu").write_text(program)
    verdict = warpbook.json("check", "--gpu=off", *flags, tmp_path / "lesson.cu")
    assert (verdict["verdict"], verdict["findings"]) == ("pass", [])


def test_the_tools_chapter_quotes_only_what_was_recorded(exercises):
    recorded = sessions_in(RECORDING.read_text())
    descriptions = [description_of(exercise) for exercise in exercises if exercise["chapter"] == "tools"]
    for text in [lesson_of("tools")] + [each["story"] + each["debrief"] for each in descriptions]:
        blocks = re.findall(r"^```console\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
        assert blocks
        for block in blocks:
            assert block.startswith("$ ")
            for command, quoted in sessions_in(block).items():
                remaining = iter(recorded[command])
                assert [line for line in quoted if line != "..." and line not in remaining] == [], command


def test_the_recording_is_of_the_present_programs(exercises):
    sources = {Path(each["starter"]).name: Path(each["starter"]).read_text()
               for each in exercises if each["chapter"] == "tools"}
    sources["word.cu"] = program_in(lesson_of("tools"))
    digests = {name: digest for digest, name in re.findall(r"^(\w{64})  \./(.*)$", RECORDING.read_text(), re.MULTILINE)}
    assert digests == {name: hashlib.sha256(source.encode()).hexdigest() for name, source in sources.items()}


def test_course_holds_the_five_cases_and_every_task(exercises):
    assert set(THE_FIVE_CASES) <= {exercise["id"] for exercise in exercises}
    tasks = Counter(exercise["task"] for exercise in exercises)
    assert len(exercises) >= 85 and tasks["write"] >= 10 and tasks["schedule"] >= 6


def test_every_exercise_has_its_place_in_the_book(exercises):
    chapters = yaml.safe_load((REPO / "content/book.yaml").read_text())["chapters"]
    assert [name for chapter in chapters for name in chapter["exercises"]] == [each["id"] for each in exercises]
    assert sorted(path.stem for path in (REPO / "content/lessons").glob("*.md")) == CHAPTERS


def test_every_exercise_has_three_hints_and_answers_to_review(exercises):
    for exercise in exercises:
        answers = answers_of(exercise)
        assert len(description_of(exercise)["hints"]) == 3, exercise["id"]
        assert len(answers["right"]) >= 1 and len(answers["wrong"]) >= 2, exercise["id"]
        assert all(answer.get("why") for answer in answers["right"] + answers["wrong"]), exercise["id"]


def test_every_starter_states_its_cause(exercises):
    # A wrong result alone has no cause: the checker does not know what the program was meant to do.
    unstated = [each["id"] for each in exercises if "cause" not in description_of(each)]
    assert unstated == [each["id"] for each in exercises if each["fails_with"] == ["wrong-result"]]


def test_starters_and_model_answers_fit_a_small_terminal(exercises):
    for exercise in exercises:
        for path in exercise["starter"], exercise["solution"]:
            assert max(map(len, Path(path).read_text().splitlines())) <= 80, path


def test_only_the_first_exercise_points_at_its_bug(exercises):
    def gives_it_away(exercise):
        description = description_of(exercise)
        shown = [Path(exercise["starter"]).read_text(), exercise["title"], description["story"],
                 description["hints"][0]]
        return re.search(r"TODO|\b(verdict|races?(?! checker)|racing|deadlock|divergent|out of bounds)\b",
                         " ".join(shown))

    # The tools chapter is about reading reports, which do point at lines.
    unaided = [exercise for exercise in exercises if exercise["chapter"] != "tools"]
    assert [exercise["id"] for exercise in unaided if gives_it_away(exercise)] == ["first-race"]


def test_progress_follows_the_exercises_that_left_memory_model(warpbook, exercises, workspace):
    progress_file = workspace / ".warpbook/progress.json"
    progress = json.loads(progress_file.read_text())
    moved = [each for each in exercises if each["id"] in ("narrow-scope", "unfenced-lock", "lock-order")]
    for exercise in moved:
        old_file, answer = f"memory-model/{exercise['id']}.cu", Path(exercise["solution"]).read_bytes()
        (workspace / exercise["file"]).unlink()
        (workspace / old_file).write_bytes(answer)
        progress["exercises"][exercise["id"]].update(file=old_file, passed=hashlib.sha256(answer).hexdigest())
    progress_file.write_text(json.dumps(progress))

    done = [exercise for exercise in warpbook.json("list", cwd=workspace) if exercise["done"]]
    assert [exercise["id"] for exercise in done] == ["narrow-scope", "unfenced-lock", "lock-order"]
    for exercise in done:
        assert (workspace / exercise["file"]).read_bytes() == Path(exercise["solution"]).read_bytes()


def test_the_page_in_the_docs_matches_the_course(exercises):
    page = (REPO / "docs/exercises.md").read_text()
    assert renew_table["renewed"](page, exercises) == page
    weekend = re.findall(r"`([a-z-]{2,})`", page.partition("## One weekend")[2].partition("\n## ")[0])
    assert weekend == [exercise["id"] for exercise in exercises if exercise["id"] in weekend]


def test_the_table_takes_its_gpu_columns_from_a_report(exercises):
    def proof(name, status, gpu=None):
        return {"id": name, "answers": [{"role": "starter", "judges": {"gpu": {"status": status}}, "gpu": gpu}]}

    ran = {"device": "NVIDIA X", "runs": 20, "wrong_runs": 3, "sanitizer": "reported", "sanitizer_detail": "racecheck"}
    report = {"toolchain": "nvcc 1.2", "exercises": [proof("first-race", "ran", ran), proof("gossip", "not-launched")]}
    old_page = (REPO / "docs/exercises.md").read_text()
    page = renew_table["renewed"](old_page, exercises, report)
    columns = renew_table["columns_in"](page)
    assert columns.pop("first-race") == ("3 of 20", "racecheck")
    assert columns.pop("gossip") == ("not launched", "not launched")
    assert set(columns.values()) == {("not recorded", "not recorded")}
    assert "on an NVIDIA X, with nvcc 1.2.\n" in page

    with pytest.raises(ValueError, match="no starter"):
        renew_table["renewed"](old_page, exercises, {"toolchain": "", "exercises": [proof("first-race", "absent")]})
