"""The teacher's sheet comes back byte for byte, but for the marks."""

import pytest

FILE = "write-back.cu"

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (70),Lab 3 (71),Current Score
    Points Possible,,,,,5.00,10.00,(read only)
"Åmes, A",101,007,aa1,"Lab ""A""\",4.00,{},80.00
"Best, B",102,,bb2,B,,{},
"Corrupt, C",103,,cc3,B,,,
"Absent, D",104,,dd4,B,1.00,3.00,
"Excused, E",105,,ee5,B,,EX,
"""

MOODLE = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)","Feedback comments"
"Participant 11","Åmes A",aa1@example.edu,Submitted,{},100.00,-,"two
lines"
"Participant 12","Best B",bb2@example.edu,Submitted,{},100.00,-,
"""

GERMAN = """\
ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)
Teilnehmer/in11;Åmes A;Abgegeben;{};10,00;-
Teilnehmer/in12;Best B;Abgegeben;{};10,00;-
"""


@pytest.fixture
def fill(grade, assignment, tmp_path):
    def run(files, sheet, *arguments, **options):
        (tmp_path / "sheet.csv").write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
        graded = grade(files, "--assignment", assignment, "--sheet", tmp_path / "sheet.csv", *arguments, **options)
        graded.sheet = (graded.out / "sheet.csv").read_bytes() if graded.status != 2 else None
        return graded

    return run


@pytest.fixture
def canvas(kernel):
    return {f"åmesa_101_1_{FILE}": kernel.solution, f"bestb_102_2_{FILE}": kernel.edited_starter,
            "corruptc_103_3_lab.zip": "no zip", f"excusede_105_4_{FILE}": kernel.solution}


@pytest.fixture
def moodle(kernel):
    return {f"Åmes A_11_assignsubmission_file/{FILE}": kernel.solution,
            f"Best B_12_assignsubmission_file/{FILE}": kernel.edited_starter}


@pytest.mark.parametrize("save", [
    lambda text: text.encode(),
    lambda text: text.replace(",", ";").encode(),
    lambda text: text.replace(",", "\t").encode(),
    lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.encode("cp1252"),
    lambda text: ("sep=,\nLab marks\n\n" + text + ",,,\n\n").encode(),
    lambda text: text.rstrip().encode(),
])
def test_canvas(fill, canvas, save):
    assert fill(canvas, save(CANVAS.format("", "9"))).sheet == save(CANVAS.format("10", "2.5"))


def changes(graded):
    listed = [(row["student"], row["reason"]) for row in graded.reviews() if row["status"] == "changed"]
    assert [line for line in graded.stdout.splitlines() if line.startswith("Changed")] == [
        f"Changed {student}: {reason}" for student, reason in listed]
    return listed


def test_every_mark_that_changes_is_listed(fill, canvas):
    first = fill(canvas, CANVAS.format("10.00", "30"))
    assert changes(first) == [("bestb", "The mark on line 4 was 30 in your sheet, and is now 2.5.")]

    by_hand = CANVAS.format("7", "2.50").replace("cc3,B,,,", "cc3,B,,6,")
    (first.out / "sheet.csv").write_text(by_hand)
    assert changes(fill(canvas, CANVAS.format("", ""), out=first.out)) == [
        ("åmesa", "The mark on line 3 was 7 in the sheet.csv of the run before, and is now 10."),
        ("corruptc", "The mark on line 5 was 6 in the sheet.csv of the run before, and is now empty.")]
    assert changes(fill(canvas, CANVAS.format("", ""), out=first.out)) == []


def test_moodles_default_group_is_one_submission(fill, kernel):
    sheet = "Identifier,Group,Grade\nParticipant 1,Default group,{0}\nParticipant 2,Red,{1}\n"
    for separator in ("/", "_/", "_"):
        prefix = f"Default group_assignsubmission_file{separator}"
        graded = fill({prefix + FILE: kernel.solution, prefix + "first-race.cu": "x",
                       "Default group_assignsubmission_onlinetext/onlinetext.html": "<p>",
                       f"Red_7_assignsubmission_file{separator}{FILE}": kernel.starter}, sheet.format("", ""))
        assert graded.totals() == {"Default group": "10", "Red": "0"}
        assert graded.sheet.decode() == sheet.format("10", "0")


def test_moodle_is_scaled_to_its_maximum(fill, moodle):
    graded = fill(moodle, MOODLE.format("", ""))
    sheet, _, feedback = graded.sheet.decode().partition('"Warpbook: ')
    assert sheet + "\n" == MOODLE.format("100", "25")
    assert feedback.startswith("2.5 of 10<br>write-back: 2.5 of 10. shared-race")
    assert "scaled from 10 points to its 100" in graded.stdout


def test_moodle_in_other_languages(fill, moodle):
    assert fill(moodle, GERMAN.format("", "")).sheet.decode() == GERMAN.format("10", "2,5")
    dutch = 'Identificatie,Naam,Cijfer,Maximum cijfer\nDeelnemer12,Best B,{},"10,00"\n'
    assert "--column" in fill(moodle, dutch.format("")).stderr
    assert fill(moodle, dutch.format(""), "--column", "Cijfer").sheet.decode() == dutch.format('"2,5"')


def test_a_moodle_groups_number_is_not_a_participants(fill, kernel):
    sheet = "Identifier,Group,Grade\nParticipant 1,Red,{0}\nParticipant 2,Blue,\nParticipant 3,Red,{0}\n"
    graded = fill({f"Red_2_assignsubmission_file/{FILE}": kernel.solution}, sheet.format(""))
    assert graded.sheet.decode() == sheet.format("10")
    unknown = sheet.format("").replace("Group", "Ryhmä")
    graded = fill({f"Red_2_assignsubmission_file/{FILE}": kernel.solution}, unknown)
    assert graded.sheet.decode() == unknown and "Red,,unplaced" in (graded.out / "review.csv").read_text()


def test_plain_folders_match_by_login_and_the_rest_are_named(fill, kernel):
    graded = fill({f"{name}/{FILE}": kernel.solution for name in ("aa1", "stranger")}, MOODLE.format("", ""))
    assert graded.sheet.decode() == MOODLE.format("100", "")
    assert "stranger" in graded.stdout and "stranger,,unplaced" in (graded.out / "review.csv").read_text()


def test_a_bare_canvas_roster_gains_a_column(fill, canvas):
    graded = fill(canvas, "Student,ID,Section\nA,101,x\nD,104,x\n")
    assert graded.sheet == b"Student,ID,Section,Lab 3\nA,101,x,10\nD,104,x,\n"


@pytest.mark.parametrize("sheet, message", [
    (CANVAS.replace("Lab 3", "Lab 4"), "choose one with --column from 'Lab 2 (70)', 'Lab 4 (71)'"),
    (CANVAS.replace("10.00", '"1,000"'), "line 2: the maximum '1,000'"),
    (CANVAS + '"Open, F,106\n', "line 8: a quotation mark is never closed"),
    (CANVAS.encode("utf-16"), "UTF-16"),
    ("", "no row has"),
    (b"x" * (9 << 20), "limit of 8 MB"),
], ids=["column", "maximum", "quote", "utf-16", "empty", "large"])
def test_a_bad_sheet_is_refused_before_any_grading(fill, canvas, sheet, message):
    graded = fill(canvas, sheet)
    assert graded.status == 2 and message in graded.stderr and "Judged" not in graded.stdout
