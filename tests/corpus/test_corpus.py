"""Every faulty program is caught, for its labelled kind and at a marked line; every right one passes."""

import os
import re
from pathlib import Path

import pytest

# The course and the scenarios have the faults of these folders too, so only `make test-corpus` compiles them.
LEFT_OUT = set() if os.environ.get("WARPBOOK_WHOLE_CORPUS") else {"block", "grid", "host"}
PROGRAMS = sorted(path for path in Path(__file__).parent.glob("*/*.cu") if path.parent.name not in LEFT_OUT)
# These right programs have at most four threads, so every order must be tried.
SMALL = {f"{name}.good" for name in """
    atomic_payload free_list_reuse late_counter_reset one_word_never_goes_back relayed_news second_one_finishes
    two_party_lock versioned_pair
""".split()}


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_label(warpbook, program, tmp_path):
    text = program.read_text()
    lines = text.splitlines()
    kinds = lines[0].removeprefix("// expect: ").split("|")
    flags = [f"--nvcc={flags}" for flags in re.findall(r"^// flags: (.*)", text, re.MULTILINE)]
    (tmp_path / "program.cu").write_text(re.sub(r"//.*", "", text))
    verdict = warpbook.json("check", "--json", "--gpu=off", *flags, "program.cu", cwd=tmp_path)
    if kinds == ["clean"]:
        assert (verdict["verdict"], verdict["stdout"]) == ("pass", "ok\n"), verdict["findings"]
        assert verdict["judges"]["simulator"]["exhaustive"] or program.stem not in SMALL
        return
    assert verdict["verdict"] == "fail"
    hits = [f for f in verdict["findings"] if f["severity"] == "error" and f["kind"] in kinds]
    assert any("consequence_of" not in finding for finding in hits), verdict["findings"]
    assert any(lines[site["line"] - 1].endswith("// !") for finding in hits for site in finding["sites"])
