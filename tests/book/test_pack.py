"""Loading packs, and what is said about mistakes in them."""

import os
import random
import resource
import shutil

import pytest

ALPHA = "exercises/one/alpha/exercise.yaml"


def edit(pack, old, new):
    path = pack.root / ALPHA
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def refusal(warpbook, pack, **options):
    result = warpbook("list", "--pack", pack, **options)
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    return result.stderr


def test_list_json_is_the_contract(warpbook, pack):
    assert warpbook.json("list", "--pack", pack)[0] == {
        "id": "alpha",
        "chapter": "one",
        "title": "Title of alpha",
        "form": "kernel",
        "task": "fix",
        "file": "one/alpha.cu",
        "starter": f"{pack}/exercises/one/alpha/alpha.cu",
        "solution": f"{pack}/solutions/one/alpha/alpha.cu",
        "fails_with": ["shared-race"],
        "cause": [],
        "done": False,
        "found_unaided": 0,
        "fixed_unaided": False,
        "won_schedule": False,
    }


def test_list_json_gives_the_task(warpbook, pack):
    edit(pack, "story:", "task: schedule\nstory:")
    assert warpbook.json("list", "--pack", pack)[0]["task"] == "schedule"


def test_built_in_pack_has_real_files(warpbook, workspace):
    for exercise in warpbook.json("list", cwd=workspace):
        with open(exercise["starter"]) as starter, open(exercise["solution"]) as solution:
            assert (workspace / exercise["file"]).read_text() == starter.read() != solution.read()


def test_listed_order_comes_before_names(warpbook, pack):
    pack.add("three", "delta")
    (pack.root / "exercises/empty").mkdir()
    (pack.root / "exercises/__MACOSX").mkdir()
    pack.write("exercises/one/.DS_Store", "")
    pack.write("content/book.yaml", "format: 1\nchapters:\n  - {id: two}\n  - {id: one, exercises: [beta]}\n")
    assert [e["id"] for e in warpbook.json("list", "--pack", pack)] == ["gamma", "beta", "alpha", "delta"]


def test_pack_without_solutions_loads(warpbook, pack):
    shutil.rmtree(pack.root / "solutions")
    assert [e["solution"] for e in warpbook.json("list", "--pack", pack)] == [None] * 3
    assert "no solution" in warpbook("solution", "alpha", "--yes", "--pack", pack).stderr


GOAL = "goals:\n  - measure: barriers\n    {}\n    message: Too many.\nstory:"
MISTAKES = [
    ("title:", "titel:", "2: titel: unknown key 'titel'; did you mean 'title'?"),
    ("form: kernel", "form: kernel\nform: program", "4: form: given twice; the first is on line 3"),
    ("form: kernel", "form: shader", "3: form: unknown value 'shader'; expected one of: kernel, program"),
    ("form: kernel\n", "", "1: 'form' is missing"),
    ("shared-race", "shared_race", "4: fails_with[0]: unknown value 'shared_race'; did you mean 'shared-race'?"),
    ("[shared-race]", "[]", "4: fails_with: the list is empty"),
    ("n: 3", "n: 3.5", "6: cases[0].n: expected a whole number, found '3.5'"),
    ("n: 3", "n: 99999999999999999999", "6: cases[0].n: expected a whole number"),
    ("n: 3}", "n: 3}\n  - {name: small}", "7: cases[1]: another case is named 'small' too"),
    ("{name: small, n: 3}", "small", "6: cases[0]: expected keys and values, found text"),
    ("format: 1", "format: 2", "1: format: format 2 needs a newer Warpbook"),
    ("format: 1\n", "", "1: 'format' is missing"),
    ("story:", GOAL.format(""), "8: goals[0]: a goal needs 'at_least' or 'at_most'"),
    ("story:", GOAL.format("at_mots: 3"), "9: goals[0].at_mots: unknown key 'at_mots'; did you mean 'at_most'?"),
    ("story:", GOAL.format("at_most: 3\n    at_least: 4"), "8: goals[0]: 'at_least' is above 'at_most'"),
    ("story:", "tolerance: {relative: '0,1'}\nstory:", "7: tolerance.relative: expected a number"),
    ("story:", "tolerance: {absolute: nan}\nstory:", "7: tolerance.absolute: expected a number"),
    ("story:", "task: wirte\nstory:", "7: task: unknown value 'wirte'; did you mean 'write'?"),
    ("story:", "simulator_only: maybe\nstory:", "7: simulator_only: expected true or false"),
    ("story:", "min_compute_capability: 80\nstory:", "7: min_compute_capability: expected major.minor"),
    ("story:", "file: ../beta/beta.cu\nstory:", "7: file: '../beta/beta.cu' is outside the exercise's folder"),
    ("story:", "file: driver.cu\nstory:", "7: file: the starter and the driver must be two files"),
    ("story:", "driver: gone.cu\nstory:", "7: driver: there is no file"),
    ("Notice this.", "Notice: this", "8: hints[0]: expected text, found keys and values; text that holds ': '"),
    ("A story.", "A story: of mine", "7: mapping values are not allowed in this context; text that holds"),
    ("  - {name", "\t- {name", "6: this line is indented with a tab"),
    ("format: 1", "```yaml\nformat: 1", "1: this line is a Markdown fence"),
    ("format: 1", "format:\u00a01", "2: mapping values are not allowed in this context; line 1 has a no-break space"),
    ("A story.", "# A heading", "7: story: has no value"),
    ("A story.", "*emphasis", "7: this alias has no anchor"),
    ("A story.", "&self [*self]", "7: this alias has no anchor"),
    ("A debrief.\n", "A debrief.\n---\nformat: 1\n", "11: a second document"),
]


@pytest.mark.parametrize("old, new, message", MISTAKES, ids=[m[2][:40] for m in MISTAKES])
def test_mistake_names_file_line_and_key(warpbook, pack, old, new, message):
    edit(pack, old, new)
    assert f"{pack}/{ALPHA}:{message}" in refusal(warpbook, pack)


def test_mistakes_across_files(warpbook, pack):
    order = pack.write("content/book.yaml", "format: 1\nchapters:\n  - id: one\n    exercises: [alpha, omega]\n")
    assert "book.yaml:4: chapters[0].exercises[1]: 'omega' has no folder" in refusal(warpbook, pack)
    order.unlink()
    pack.write("exercises/one/alpha/BETA.cu", "")
    edit(pack, "story:", "file: BETA.cu\nstory:")
    assert "uses the name beta.cu too" in refusal(warpbook, pack)
    edit(pack, "file: BETA.cu\n", "")
    pack.add("two", "alpha")
    assert "has the same id" in refusal(warpbook, pack)
    assert "is not a pack" in refusal(warpbook, pack.root / "exercises")


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last newline": lambda text: text.rstrip().encode(),
    "markers": lambda text: f"---\n{text}...\n---\n".encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "quoted numbers": lambda text: text.replace("format: 1", 'format: "1"').encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_yaml_as_people_save_it(warpbook, pack, form):
    edit(pack, "Title of alpha", "Caf\u00e9")
    clean = warpbook.json("list", "--pack", pack)
    path = pack.root / ALPHA
    path.write_bytes(SAVED[form](path.read_text()))
    assert warpbook.json("list", "--pack", pack) == clean
    assert clean[0]["title"] == "Caf\u00e9"


def test_latin_1_is_named(warpbook, pack):
    path = pack.root / ALPHA
    path.write_bytes(path.read_bytes().replace(b"A story", b"Caf\xe9 story"))
    assert "exercise.yaml:7: this is not UTF-8 text" in refusal(warpbook, pack)


def aliases(first):
    return f"a0: &a0 {first}\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12))


PAST_LIMITS = {
    "limit of 1 MiB": "# " + "x" * 2**20,
    "limit of 32 levels": "a: " + "[" * 500_000,
    "limit of 50000 values": aliases("x"),
    "limit of 4 MiB": aliases("x" * 500_000),
}


def cap_resources():
    resource.setrlimit(resource.RLIMIT_CPU, (3, 3))
    if "WARPBOOK_SANITIZED" not in os.environ:
        resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))


@pytest.mark.parametrize("limit", PAST_LIMITS)
def test_limits_are_refused_cheaply(warpbook, pack, limit):
    pack.write(ALPHA, PAST_LIMITS[limit])
    assert limit in refusal(warpbook, pack, preexec_fn=cap_resources)


def test_a_pipe_is_refused_not_awaited(warpbook, pack):
    (pack.root / ALPHA).unlink()
    os.mkfifo(pack.root / ALPHA)
    assert "not a regular file" in refusal(warpbook, pack, timeout=60)


def test_mangled_yaml_loads_or_names_its_line(warpbook, pack):
    generator = random.Random(1)
    path = pack.root / ALPHA
    sound = path.read_bytes()
    pieces = [b"", b"[", b"]", b"{", b"}", b": ", b"\n", b"- ", b"&a ", b"*a", b"<<: ", b"~", b"'", b"\xff", b"? "]
    for _ in range(120):
        mangled = bytearray(sound)
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(mangled))
            mangled[at : at + generator.randrange(8)] = generator.choice(pieces)
        path.write_bytes(mangled)
        result = warpbook("list", "--pack", pack)
        located = result.returncode == 2 and result.stderr.startswith(f"warpbook: {path}:")
        assert located or (result.returncode, result.stderr) == (0, ""), bytes(mangled)


def test_control_characters_are_shown_not_obeyed(warpbook, pack):
    edit(pack, "Title of alpha", '"\\e[2JTitle"')
    assert "[2JTitle" in (listing := warpbook("list", "--pack", pack).stdout) and "\x1b" not in listing
    assert "\x1b" not in warpbook("explain", "\x1b[2J").stderr


@pytest.mark.parametrize("form", ["kernel", "program"])
def test_new_exercise_verifies(warpbook, tmp_path, form):
    pack = tmp_path / "my pack"
    assert warpbook("new", "mine", "--pack", pack.name, "--form", form, cwd=tmp_path).returncode == 0
    assert [(e["id"], e["form"]) for e in warpbook.json("list", "--pack", pack)] == [("mine", form)]
    result = warpbook("verify", "--pack", pack, "--gpu=off")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(
    "arguments, message",
    [(["alpha"], "exists already"), (["../up"], "will not do"), (["driver"], "will not do"),
     (["fine", "--chapter", "A B"], "will not do"), (["fine", "--form", "shader"], "kernel or program")],
)
def test_new_refuses_and_changes_nothing(warpbook, pack, arguments, message):
    before = sorted(pack.root.rglob("*"))
    result = warpbook("new", *arguments, "--pack", pack)
    assert result.returncode == 2 and message in result.stderr
    assert sorted(pack.root.rglob("*")) == before
