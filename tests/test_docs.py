import re
from pathlib import Path

import pytest

from casewise.infra.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_setting_is_documented():
    text = (ROOT / "docs/settings.md").read_text(encoding="utf-8")

    assert set(re.findall(r"`((?:CASEWISE|OPENAI)_\w+)`", text)) == {
        field.alias for field in Settings.model_fields.values()
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]

    assert [
        (target.name, anchor)
        for target, anchor in targets
        if not target.exists() or (anchor and anchor not in anchors(target))
    ] == []


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_a_readme_lists_every_page(readme):
    listed = set(re.findall(r"\]\(docs/([\w.-]+\.md)\)", (ROOT / readme).read_text(encoding="utf-8")))

    assert listed == {page.name for page in ROOT.glob("docs/*.md")}
