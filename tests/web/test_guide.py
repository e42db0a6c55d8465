"""The user's guide, as the app serves it."""

import re
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/guide.zh.md").read_text(encoding="utf-8")
PHONE = {"width": 390, "height": 800}


def test_the_guide_opens_beside_the_work_with_its_pictures(app, ann):
    app.page.set_viewport_size(PHONE)
    app.visit(f"{ann.new_case(language='en').path}/imports")
    with app.page.context.expect_page() as opened:
        app.page.get_by_role("link", name="Guide").click()
    guide = opened.value
    guide.set_viewport_size(PHONE)
    guide.wait_for_load_state()

    expect(guide.get_by_role("navigation").get_by_role("link")).to_have_text(re.findall(r"^## (.*)", GUIDE, re.M))
    assert guide.evaluate("[...document.images].map((image) => image.naturalWidth)") == [1280] * GUIDE.count("![")
    assert guide.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert "**" not in guide.get_by_role("main").inner_text()

    guide.get_by_role("link", name="出报告").click()
    expect(guide.get_by_role("heading", name="出报告")).to_be_in_viewport()


def test_the_guide_links_to_no_page_that_the_app_lacks():
    assert re.findall(r"\]\((?!#|images/)[^)]*\)", GUIDE) == []
