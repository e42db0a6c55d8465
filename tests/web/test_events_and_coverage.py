from playwright.sync_api import expect

from tests.support.client import record


def test_events_are_added_edited_and_removed(app, filled):
    app.visit(f"{filled.path}/events")
    for label in ("Bids opened", "Approval"):
        app.button("Add event").click()
        app.dialog.get_by_label("What happened").fill(label)
        app.dialog.get_by_role("textbox", name="Day", exact=True).fill("2024-03-05")
        app.dialog.get_by_label("What happened").click()
        app.button("Save", app.dialog).click()
        expect(app.rows.filter(has_text=label)).to_contain_text("2024-02-27 ~ 2024-03-08")

    app.button("Edit", app.rows.first).click()
    app.dialog.get_by_label("Days before").fill("30")
    app.button("Save", app.dialog).click()
    expect(app.rows.first).to_contain_text("2024-02-04 ~ 2024-03-08")
    app.button("Remove", app.rows.last).click()
    app.confirm("Remove")
    expect(app.rows).to_have_count(1)
    app.go("Audit log")
    for action in ("Added an event", "Edited an event", "Removed an event"):
        expect(app.main).to_contain_text(action)


def test_coverage_shows_gaps_and_what_to_request_and_opens_their_records(app, filled):
    days = [f"2024-{month:02}-{day} 10:00:00" for month in (3, 4, 7) for day in range(10, 17)]
    filled.add_calls(record("13500000001", "10086", day) for day in days)
    app.visit(f"{filled.path}/coverage")

    expect(app.rows.filter(has_text="Signal:")).to_contain_text("13600000009")
    expect(app.rows.filter(has_text="with records before and after")).to_contain_text("2024-05 ~ 2024-06")
    app.button("2024-07").click()
    expect(app.dialog.locator("tbody tr")).to_have_count(7)
