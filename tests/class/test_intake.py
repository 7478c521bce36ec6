"""Whose work is where, and which file answers an exercise."""

import os
import struct
import tarfile
import zipfile

import pytest

from classroom import link_entry, read_csv, tar_bytes, write_tree, write_zip

FILE = "write-back.cu"


def test_a_file_is_found_however_it_was_handed_in(grade, kernel):
    right = kernel.solution
    graded = grade({
        f"plain/{FILE}": right,
        f"nested/Lab 3/final/reuse/{FILE}": right,
        f"clone/{FILE}": right, f"clone/.git/{FILE}": kernel.starter,
        "zipped.zip": {f"lab/{FILE}": right, f"__MACOSX/lab/._{FILE}": "metadata"},
        "windows.ZIP": {f"lab\\{FILE}": right},
        "zip-in-folder/work.zip": {"again.zip": {FILE: right}},
        "case/Write-Back.CU": right,
        "underscore/write_back.cu": right,
        "numbered/write-back-1.cu": right,
        "bracketed/write-back (1).cu": right,
        "notepad/write-back.cu.txt": right,
        "prefixed/s123_write-back_final.cu": right,
        "lone/answer.cu": right,
        "loose.cu": right,
        f"Łucja 李/{FILE}": right,
        "tarred.tar.gz": tar_bytes({f"./lab/{FILE}": right, f"./lab/._{FILE}": "metadata"}),
        "tar-in-zip.zip": {"work.TGZ": tar_bytes({f"übung/{FILE}": right})},
        "xz.tar.xz": tar_bytes({FILE: right}, "xz"),
        f"crlf/{FILE}": "\ufeff" + right.replace("\n", "\r\n"),
    })
    assert graded.status == 0, graded.stderr
    assert graded.totals() == dict.fromkeys(
        ["plain", "nested", "clone", "zipped", "windows", "zip-in-folder", "case", "underscore", "numbered",
         "bracketed", "notepad", "prefixed", "lone", "loose", "Łucja 李", "crlf", "tarred", "tar-in-zip",
         "xz"], "1")
    assert graded.result("plain")["note"] is None
    assert "write-back (1).cu" in graded.result("bracketed")["note"]


@pytest.mark.parametrize("taken, left, why, review", [
    (f"work/{FILE}", f"solutions/reuse/write-back/{FILE}", "model answer", False),
    (FILE, f"old/{FILE}", "old copies", True),
    ("write-back (2).cu", FILE, "later copy", True),
    (FILE, "write-back-draft.cu", "name is the exercise's", True),
    (f"a/{FILE}", f"b/{FILE}", "first by name", True),
])
def test_a_choice_between_two_files_is_explained(grade, kernel, taken, left, why, review):
    result = grade({f"s/{taken}": kernel.solution, f"s/{left}": "another attempt"}).result("s")
    assert (result["file"], result["points"], result["review"]) == (f"s/{taken}", 1, review)
    assert why in result["note"] and left in result["note"]


def test_an_edited_file_beats_the_starter_but_a_model_answer_does_not(grade, kernel):
    graded = grade({f"edited/{FILE}": kernel.starter, f"edited/deeper/{FILE}": kernel.solution,
                    f"idle/workspace/{FILE}": kernel.starter,
                    f"idle/solutions/reuse/write-back/{FILE}": kernel.solution})
    assert graded.totals() == {"edited": "1", "idle": "0"}


def test_work_that_was_passed_over_is_flagged(grade, kernel):
    graded = grade({f"renamed/{FILE}": kernel.starter, "renamed/mine.cu": kernel.solution,
                    f"packed/{FILE}": kernel.edited_starter, "packed/final.7z": "x",
                    f"chatty/{FILE}": kernel.solution, "chatty/onlinetext.html": "<p>", "idle/a.cu": kernel.starter,
                    ".github/notes": "", "hw_3_1_ames.zip": {FILE: kernel.solution},
                    "hw_3_2_best.zip": {FILE: kernel.edited_starter}})
    reasons = {row["student"]: row["reason"] for row in read_csv(graded.out / "review.csv")}
    assert set(reasons) == {"renamed", "packed", ".github", "hw"} and ".github" not in graded.students
    assert "mine.cu" in reasons["renamed"] and "final.7z" in reasons["packed"] and "ames" in reasons["hw"]


def test_nobody_is_dropped_and_progress_counts_for_nothing(grade, kernel, workspace):
    folder = write_tree(workspace.parent / "class", {
        "misnamed/a.cu": "a", "misnamed/b.cu": "b", "damaged.zip": "no zip", "tarball.tar.gz": "x", "roster.pdf": "x",
        ".DS_Store": "x", f"backup-only/.warpbook/backups/{FILE}": kernel.solution})
    (folder / "empty").mkdir()
    (workspace / ".warpbook/progress.json").write_text('{"write-back": {"passed": true}}')
    workspace.rename(folder / "boastful")
    graded = grade(folder)
    assert graded.status == 3
    assert graded.totals() == {"backup-only": "0", "boastful": "0", "damaged": "", "empty": "0", "misnamed": "0",
                               "tarball": ""}
    assert graded.result("empty")["reason"] == f"No file named {FILE} was handed in."
    assert {(row["student"], row["status"]) for row in read_csv(graded.out / "review.csv")} == {
        ("damaged", "ungraded"), ("tarball", "ungraded"), ("misnamed", "missing"), ("roster.pdf", "ignored")}


def test_names_that_are_not_utf8_stay_apart(grade, kernel):
    graded = grade({os.fsdecode(b"M\xf6ller/write-back.cu"): kernel.solution,
                    os.fsdecode(b"M\xfcller/write-back.cu"): kernel.starter})
    assert graded.totals() == {"M\ufffdller": "1", "M\ufffdller (2)": "0"}
    assert len(list((graded.out / "feedback").iterdir())) == 2


@pytest.fixture(params=["folder", "zip", "tar", "zip with a folder", "folder with the zip"])
def packed(request, tmp_path):
    def pack(files):
        if request.param == "folder":
            return write_tree(tmp_path / "download", files)
        if request.param == "tar":
            with tarfile.open(tmp_path / "download.tar.gz", "w:gz") as archive:
                archive.add(write_tree(tmp_path / "download", files), "download")
            return tmp_path / "download.tar.gz"
        if request.param == "folder with the zip":
            return write_tree(tmp_path / "download", {"submissions.zip": files})
        top = "Lab 3/" if request.param == "zip with a folder" else ""
        return write_zip(tmp_path / "download.zip", {top + name: text for name, text in files.items()})

    return pack


def test_canvas_download(grade, kernel, packed):
    graded = grade(packed({
        f"ames_101_9001_{FILE}": kernel.edited_starter, "ames_101_9007_write-back-1.cu": kernel.solution,
        "de_lañ_LATE_102_9002_submission.zip": {f"reuse/{FILE}": kernel.solution},
        f"twin_103_9003_{FILE}": kernel.solution, f"twin_104_9004_{FILE}": kernel.starter,
        "linker_105_link.html": "<a>", f"LATE_anon_Xy12z_9006_{FILE}": kernel.solution}))
    assert graded.totals() == {"ames": "1", "de_lañ": "1", "twin (103)": "1", "twin (104)": "0", "linker": "",
                               "anon_Xy12z": "1"}
    assert "uploaded last" in graded.result("ames")["note"]
    assert {name for name, entry in graded.students.items() if entry["late"]} == {"de_lañ", "anon_Xy12z"}
    assert (graded.students["de_lañ"]["system"], graded.students["de_lañ"]["id"]) == ("canvas", "102")


def test_moodle_download(grade, kernel, packed):
    graded = grade(packed({
        f"First Ünal_11_assignsubmission_file_/{FILE}": kernel.solution,
        "Second B_12_assignsubmission_file/lab.zip": {FILE: kernel.starter},
        "Second B_12_assignsubmission_onlinetext/onlinetext.html": "<p>",
        f"Flat C_13_assignsubmission_file_{FILE}": kernel.solution}))
    assert graded.totals() == {"First Ünal": "1", "Second B": "0", "Flat C": "1"}
    assert graded.students["Flat C"]["id"] == "13"


def test_unpacking_an_upload_adds_no_student(grade, kernel):
    work = {f"lab3/{FILE}": kernel.solution}
    graded = grade({"ames_101_9001_lab.tar.gz": tar_bytes(work), f"ames_101_9001_lab/lab3/{FILE}": kernel.solution,
                    "best_102_9002_lab.tgz": tar_bytes(work), **work,
                    "cole_103_9003_lab.7z": "x", f"cole_103_9003_lab/{FILE}": kernel.solution,
                    "dunn_104_9004_lab.rar": "x", f"by-email/{FILE}": kernel.solution})
    assert graded.totals() == {"ames": "1", "best": "1", "cole": "1", "dunn": "", "by-email": "1"}
    assert [(row["student"], row["status"]) for row in graded.reviews()] == [("dunn", "ungraded"), ("lab3", "ignored")]
    assert "a folder named 'dunn_104_9004_lab'" in graded.result("dunn")["reason"]


def test_names_in_a_zip_do_not_depend_on_the_locale(grade, kernel, tmp_path):
    path = write_zip(tmp_path / "all.zip", {f"李/{FILE}": kernel.solution, f"M?ller/{FILE}": kernel.solution})
    path.write_bytes(path.read_bytes().replace(b"M?ller", "Müller".encode("cp437")))
    assert grade(path, env={"LC_ALL": "C"}).totals() == {"李": "1", "Müller": "1"}


def test_a_damaged_entry_costs_only_its_own_student(grade, kernel, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, text in [("c", kernel.solution), ("b", "// intact"), ("a", kernel.solution)]:
            archive.writestr(f"{name}/{FILE}", text)
    (tmp_path / "all.zip").write_bytes((tmp_path / "all.zip").read_bytes().replace(b"// intact", b"// broken"))
    assert grade(tmp_path / "all.zip").totals() == {"a": "1", "b": "", "c": "1"}


def test_a_students_own_headers_are_used(grade, kernel):
    def includes(name):
        return f'#include "{name}"\n'

    graded = grade({
        f"nested/src/{FILE}": includes("../inc/A.h") + '#include "../inc/a.h" // again\n/*\n#include "bad.h"\n*/',
        "nested/inc/a.h": "\ufeff#pragma once\r\n" + includes("b.cuh"), "nested/src/bad.h": "*/ not CUDA",
        "nested/inc/b.cuh": includes("a.h") + kernel.solution,
        f"flat_1_7_{FILE}": includes("mine.cuh"), "flat_1_8_mine.cuh": kernel.solution,
        "lone/answer.cu": includes("mine.cuh"), "lone/mine.cuh": kernel.solution,
        f"borrower/{FILE}": includes("../lone/mine.cuh"),
        f"large/{FILE}": includes("a.h") * 9, "large/a.h": " " * (1 << 18)})
    assert graded.totals() == {"nested": "1", "flat": "1", "lone": "1", "borrower": "0", "large": "0"}
    reasons = {row["student"]: row["reason"] for row in graded.reviews()}
    assert "nested/inc/a.h, nested/inc/b.cuh was put in place" in reasons["nested"]
    assert "mine.cuh" in reasons["borrower"] and "limit of 1 MB" in reasons["large"]


def test_a_zipped_folder_of_students(grade, kernel, tmp_path):
    path = write_zip(tmp_path / "all.zip", {f"lab/a/{FILE}": kernel.solution, f"lab/b/{FILE}": kernel.starter})
    assert grade(path).totals() == {"a": "1", "b": "0"}


def test_a_download_is_not_one_student(grade, kernel):
    download = {f"ames_1_8_{FILE}": kernel.solution, f"best_2_9_{FILE}": kernel.starter}
    graded = grade({"section-a.zip": download, "section-b.zip": download})
    assert graded.status == 3 and "grade it on its own" in graded.result("section-a")["reason"]


def test_the_output_folder_is_not_a_student(grade, tmp_path):
    folder = write_tree(tmp_path, {"a/notes.txt": ""})
    write_tree(folder / "marks", {"verdicts/.lock": ""})
    assert grade(folder, out=folder / "marks").totals() == {"a": "0"}
    assert "Ignored marks" in grade(folder, out=folder / "marks/shard-1").stdout
    assert "a folder of its own" in grade(folder, out=folder).stderr


def with_claimed_size(path, size):
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    struct.pack_into("<I", data, data.rindex(b"PK\x03\x04") + 22, size)
    path.write_bytes(data)


def test_hostile_archives_and_links_are_refused(grade, kernel, tmp_path):
    link, huge = tarfile.TarInfo(FILE), tarfile.TarInfo("padding")
    link.type, link.linkname, huge.size = tarfile.LNKTYPE, "elsewhere", 1 << 30
    folder = write_tree(tmp_path / "class", {
        f"honest/{FILE}": kernel.solution,
        "tar-climbs.tgz": tar_bytes({FILE: kernel.solution, "../escaped.cu": "x"}),
        "tar-link.tgz": tar_bytes({link: ""}),
        "tar-expands.tar": huge.tobuf() + bytes(1024),
        "climbs.zip": {FILE: kernel.solution, "../../escaped.cu": "x"},
        "absolute.zip": {FILE: kernel.solution, zipfile.ZipInfo(f"{tmp_path}/escaped.cu"): "x"},
        "zip-link.zip": {link_entry(FILE): str(kernel.solution_path)},
        "large.zip": {FILE: " " * (2 << 20)},
        "understates.zip": {FILE: " " * (2 << 20)},
        "expands.zip": {FILE: kernel.solution, "padding": "x"},
        "deep.zip": {"a.zip": {"b.zip": {"c.zip": {FILE: kernel.solution}}}},
        "link/readme": "", "pipe/readme": "", "folder-link/readme": ""})
    with_claimed_size(folder / "understates.zip", 100)
    with_claimed_size(folder / "expands.zip", 2 << 30)
    (folder / "link" / FILE).symlink_to(kernel.solution_path)
    (folder / "folder-link/work").symlink_to(folder / "honest")
    os.mkfifo(folder / "pipe" / FILE)
    graded = grade(folder)
    reasons = {"climbs": "outside the zip", "absolute": "outside the zip", "zip-link": "is a link", "link": "is a link",
               "pipe": "not a file", "large": "limit of 1 MB", "understates": "limit of 1 MB",
               "expands": "expands to more than 500 MB", "deep": "nested too deeply", "folder-link": "No file named",
               "tar-climbs": "outside the zip or tar", "tar-link": "is a link", "tar-expands": "more than 500 MB"}
    totals = graded.totals()
    # A newer libarchive itself finds that this one is damaged.
    if "larger than the declared entry size" in graded.result("understates")["reason"]:
        assert totals.pop("understates") == ""
        del reasons["understates"]
    assert totals == {"honest": "1", **dict.fromkeys(reasons, "0")}
    for student, reason in reasons.items():
        assert reason in graded.result(student)["reason"]
    assert not list(tmp_path.rglob("escaped.cu"))


def test_what_is_no_class_is_refused(grade, workspace, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("x")
    for path, message in [(tmp_path / "absent", "No such file"), (tmp_path / "empty", "holds no submissions"),
                          (tmp_path / "notes.txt", "as a folder or zip"), (workspace, "--student NAME")]:
        graded = grade(path)
        assert graded.status == 2 and message in graded.stderr
