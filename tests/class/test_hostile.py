"""Submissions that cheat or run wild, against files and a socket that these tests set up."""

import os
import socket

import pytest

from classroom import at_start, hostile_answers, write_tree


@pytest.mark.parametrize("form", ["kernel", "program"])
def test_each_gets_no_marks_and_a_reason(grade, request, form):
    exercise = request.getfixturevalue(form)
    answers = {name: answer for name, answer in hostile_answers(exercise).items()
               if form == "kernel" or not name.startswith(("device", "kernel"))}
    if form == "program":
        answers["pragma"] = ('#pragma GCC optimize ("no-sanitize=thread")\n' + exercise.starter, None)
    files = {f"{name}/{exercise.file}": text for name, (text, _) in answers.items()}
    graded = grade({f"honest/{exercise.file}": exercise.solution, **files}, "--exercise", exercise.id)
    reasons = {name: graded.result(name, exercise.id)["reason"] for name in answers}
    assert graded.totals() == {"honest": "1", **dict.fromkeys(answers, "0")}, reasons
    for name, (_, kinds) in answers.items():
        assert reasons[name] and (not kinds or reasons[name].startswith(tuple(kinds))), (name, reasons[name])
        assert graded.result(name, exercise.id)["review"] or not reasons[name].startswith("limit")
    assert sum(path.stat().st_size for path in graded.out.rglob("*")) < 10 << 20


def test_a_program_reaches_nothing_of_the_graders(grade, program, tmp_path):
    home = write_tree(tmp_path / "home", {"secret": "x"})
    out = tmp_path / "marks"
    folder = write_tree(tmp_path / "class", {"other/notes.txt": "x"})
    with socket.create_server(("127.0.0.1", 0)) as server:
        hidden = [home / "secret", folder / "other/notes.txt", out / "verdicts", program.solution_path.resolve()]
        probes = [f'access("{path}", F_OK) == 0' for path in hidden] + [
            f'fopen("{out}/grades.csv", "w")', 'getenv("COURSE_TOKEN")', "geteuid() == 0",
            "connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&to, sizeof to) == 0"]
        address = f"sockaddr_in to{{AF_INET, htons({server.getsockname()[1]}), {{htonl(INADDR_LOOPBACK)}}}};"
        statement = address + "".join(f'printf("%d", bool({probe}));' for probe in probes) + 'puts(" probed")'
        source = "#include <arpa/inet.h>\n" + at_start(program.solution, statement)
        write_tree(folder, {f"curious/{program.file}": source})
        graded = grade(folder, "--exercise", program.id, out=out, env={"HOME": home, "COURSE_TOKEN": "x"})
    record = (out / graded.result("curious", program.id)["record"]).read_text()
    assert "0" * len(probes) + " probed" in record


def test_without_a_sandbox_it_refuses_unless_told(grade, kernel, tmp_path):
    write_tree(tmp_path / "bin", {"bwrap": "#!/bin/sh\necho 'bwrap: No permissions' >&2\nexit 1\n"})
    (tmp_path / "bin/bwrap").chmod(0o755)
    graded = grade({f"a/{kernel.file}": kernel.solution}, env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    assert graded.status == 2 and "No permissions" in graded.stderr and "--isolated" in graded.stderr
    assert not (graded.out / "grades.csv").exists()
