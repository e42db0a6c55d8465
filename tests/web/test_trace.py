from playwright.sync_api import expect

from tests.signals.statements import add, chain


def test_any_transfer_can_be_traced_from_its_row(app, ann):
    case = ann.new_case(language="en")
    add(case, chain(["Sol", "Glen", "Mia", "Ada"], 0, 200_000), ["Glen", "Mia", "Ada"])
    app.visit(f"{case.path}/transfers?view=each")

    app.rows.filter(has_text="180,500").last.get_by_role("link", name="Trace").click()

    expect(app.main).to_contain_text("Allocation rule: like sums first")
    expect(app.rows.filter(has_text="the transfer traced")).to_contain_text("Ada")
    expect(app.rows.first).to_contain_text("Sol")

    arrow = app.main.get_by_role("group", name="Flow of money").get_by_role("button", name="Mia → Ada")
    expect(arrow).to_contain_text("180,500")
    arrow.press("Enter")
    expect(app.dialog.locator("tbody tr")).to_have_count(1)
    expect(app.dialog).to_contain_text("180,500")
    app.close_dialog()

    diagram = app.main.get_by_role("group", name="Flow of money")
    canvas, tools = (diagram.locator(part).bounding_box() for part in (".canvas", ".tools"))
    assert canvas["x"] + canvas["width"] <= tools["x"]

    expect(app.main.get_by_label("Record", exact=True)).to_have_count(0)
    app.main.locator(".n-tag", has_text="The chosen transfer").get_by_role("button").click()
    expect(app.main).not_to_contain_text("The chosen transfer")
    assert "record=" not in app.page.url
