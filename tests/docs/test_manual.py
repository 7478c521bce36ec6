"""What the manual says of the tree holds."""

import re
from pathlib import Path

import pytest

REPO = Path(__file__).resolve().parents[2]
PAGES = [REPO / "README.md", REPO / "bench/README.md", *sorted(REPO.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPO)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPO)))
def test_source_files_that_are_named_exist(page):
    known = [str(path) for folder in ("runner", "tests", "harness") for path in (REPO / folder).rglob("*")]
    named = re.findall(r"`(?!pack/)([\w/]+/\w+\.(?:c|h|def|py))`", page.read_text())
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in known)] == []
