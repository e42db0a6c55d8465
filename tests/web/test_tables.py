"""The page that every analysis gets, and sorting by a heading."""

from playwright.sync_api import expect

from tests.contract.conftest import SAMPLES, add_sample
from tests.tools.conftest import Desk


def test_an_analysis_is_found_in_the_menu_filtered_and_sorted(app, ann):
    desk = Desk(ann.new_case(language="en"))
    for kind in SAMPLES:
        add_sample(desk, kind)
    app.visit(f"{desk.case.path}/continuous")
    app.go("More analyses")
    app.main.get_by_role("link", name="Timeline").click()
    expect(app.rows).to_have_count(6)

    app.button("Amount").click()
    expect(app.rows.first).to_contain_text("1,000.50")
    app.page.reload()
    expect(app.main.locator("[aria-sort=descending]")).to_have_text("Amount")
    app.button("Amount").click()
    expect(app.rows.first).to_contain_text("900.00")

    app.choose(app.field("Kinds of record").locator(".n-select"), "Stays")
    expect(app.rows).to_have_count(2)
    expect(app.rows.first).to_contain_text("虚构宾馆")

    app.go("More analyses")
    app.main.get_by_role("link", name="Paths").click()
    expect(app.main).to_contain_text("First fill in: From, To")
