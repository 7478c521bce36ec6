"""The whole loop, on an exercise of the real course."""

from pathlib import Path


def test_open_fix_pass_quit_reopen(terminal, warpbook, workspace):
    listing = warpbook.json("list", cwd=workspace)
    first, total = listing[0], len(listing)
    file = workspace / first["file"]
    race = warpbook.json("run", first["id"], "--gpu=off", "--file", file)["findings"][0]
    lines = [file.read_text().splitlines()[site["line"] - 1].strip() for site in race["sites"]]
    assert len(lines) == 2

    screen = terminal().start(workspace)
    screen.wait(first["title"], f" 0/{total}", f"Failed: {race['kind']}", *lines)
    shown = screen.press("v").wait("[5 Verdict]", "= cause:", *lines)
    assert race["cause"].replace("`", "") in " ".join(shown.split())

    file.write_text(Path(first["solution"]).read_text())
    screen.wait("Passed", "Debrief", f" 1/{total}")
    screen.quit().start(workspace).wait(f" 1/{total}")
    screen.press("l").wait(f"done      {first['id']}")
    assert warpbook.json("list", cwd=workspace)[0]["done"]
