"""Runs the scenarios of a program (see scenario.h) through `warpbook check`, as a user would."""

import json
import re

HEADING = re.compile(r'^SCENARIO(_AND_FIX)?\((\w+),\s+"([^"]*)"(?:,\s+"([^"]*)")?\)', re.MULTILINE)


def check(warpbook, program, *arguments):
    """The verdict on one run. A line `// flags: ...` in the program gives flags for nvcc."""
    flags = [f"--nvcc={line}" for line in re.findall(r"^// flags: (.*)", program.read_text(), re.MULTILINE)]
    return warpbook.json("check", "--json", "--gpu=off", *flags, program, "--", *arguments)


def marked_lines(text, heading):
    lines = text[heading.start():].split("\n")
    body = lines[:1] if "{" in lines[0] and not lines[0].endswith("{") else lines[: lines.index("}")]
    first = text.count("\n", 0, heading.start()) + 1
    return {number for number, line in enumerate(body, first) if line.endswith("// !")}


def spell(finding, with_cause):
    cause = f"/{finding.get('cause_id')}" if with_cause else ""
    return f"{'note:' if finding['severity'] == 'note' else ''}{finding['kind']}{cause}"


def mismatch(verdict, expected, words="", marked=frozenset()):
    findings = verdict["findings"]
    errors = [f for f in findings if f["severity"] == "error" and "consequence_of" not in f]
    got = " ".join(sorted({spell(f, "/" in expected) for f in errors or findings})) or "clean"
    told = json.dumps(findings[0]) if findings else verdict["stdout"]
    lines = {site["line"] for finding in errors or findings for site in finding["sites"]}
    outcome = "unchecked" if expected == "unsupported" else "fail" if errors else "pass"
    if got == expected and words in told and marked <= lines and verdict["verdict"] == outcome:
        return None
    said = [(f["message"], f.get("cause")) for f in findings]
    return f"expected {expected} with {words!r} on lines {sorted(marked)}, got {got} on {sorted(lines)}: {said}"


def misses(warpbook, program):
    """A line for each scenario that does not get what it states. Use one test for a program, so that only one
    worker compiles it."""
    text = program.read_text()
    headings = list(HEADING.finditer(text))
    assert len(headings) == text.count("\nSCENARIO")
    found = []
    for heading in headings:
        has_fix, name, expected, words = heading.groups("")
        verdict = check(warpbook, program, name)
        assert "compile-error" not in [f["kind"] for f in verdict["findings"]], verdict["findings"]  # or all would fail
        if why := mismatch(verdict, expected, words, marked_lines(text, heading)):
            found.append(f"{name}: {why}")
        if has_fix and (why := mismatch(check(warpbook, program, name, "fixed"), "clean")):
            found.append(f"{name}, fixed: {why}")
    return "\n".join(found)
