"""The pages know no kind of signal: they show whatever the server declares."""

from playwright.sync_api import expect

from casewise.signals.registry import KINDS
from tests.signals.round_sums import ROUND_SUMS, add_round_sums


def test_a_signal_between_two_accounts_is_listed_and_leads_to_its_page(app, filled, monkeypatch):
    monkeypatch.setitem(KINDS, ROUND_SUMS.name, ROUND_SUMS)
    add_round_sums(filled)

    app.visit(f"{filled.path}/signals?kind=round_sums")
    expect(app.field("Kind")).to_contain_text("Round sums")
    expect(app.rows).to_have_count(1)
    expect(app.rows.first.get_by_role("button", name="Glen", exact=True)).to_be_visible()
    expect(app.rows.first).to_contain_text("pays round sums to")

    app.go("Continuous contact")
    app.button("AI analysis").click()
    expect(app.drawer).to_contain_text("pays round sums to")
    app.button("Transfers", app.drawer.locator(".steps")).click()
    expect(app.dialog).to_contain_text("Ada")
    expect(app.dialog).to_contain_text("Glen")
