"""docs/causes.md lists every cause under its area, with the title of its page in `explain`."""

import re
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]


def rows_of(definitions):
    pages = REPO / "content/causes" / definitions.stem.removeprefix("causes_")
    names = re.findall(r'^CAUSE\(\w+,\s*"([^"]+)"', definitions.read_text(), re.MULTILINE)
    titles = {name: (pages / f"{name}.md").read_text().splitlines()[0].removeprefix("# ") for name in names}
    return [f"| `{name}` | {titles[name]} |" for name in sorted(names)]


def test_each_area_lists_its_causes():
    sections = (REPO / "docs/causes.md").read_text().split("\n## ")[1:]
    listed = {
        re.search(r"`(causes_\w+\.def)`", section)[1]: re.findall(r"^\| `[a-z0-9-]+` \|.*", section, re.MULTILINE)
        for section in sections
    }
    assert listed == {path.name: rows_of(path) for path in REPO.glob("runner/finding/causes_*.def")}
