"""Settling who is who in the browser."""

import pytest
from playwright.sync_api import expect

from tests.imports.files import ANN, BOB, CAT, DAN, done, text
from tests.parties.state import change, found, held, listed, one, party, people, statement
from tests.support.client import TITLES, record
from tests.web.forms import tick

CARD = "9990000000000001"


@pytest.fixture
def case(ann):
    """Two listed people and a payee are all called 李四."""
    case = ann.new_case(language="en")
    call = record(ANN, BOB, "2024-03-01 10:00:07", own_name="张三", cell="22600|1234")
    done(case, text([[*TITLES, "IMEI"], [*call, "490154203237518"]]))
    people(case, listed("李四", f"{BOB}、{DAN}", related="张三", relation="cousin", tag="家人"), listed("李四", CAT))
    statement(case, [CARD, "王五", 1, -900, "", "李四"])
    return case


def open_party(app, case, number):
    app.visit(f"{case.path}/parties?kind=all&search={number}")
    app.button("Details", app.rows.first).click()
    expect(app.dialog).to_contain_text(number)


def test_suggestions_are_joined_or_refused_and_both_can_be_taken_back(app, case):
    app.visit(f"{case.path}/parties")
    app.main.get_by_text("Suggested joins (2)").click()
    expect(app.rows.first).to_contain_text("Both are called 李四.")
    expect(app.rows.last).to_contain_text("linked to 王五")
    app.button("Join", app.rows.filter(has_text=CAT)).click()
    expect(app.rows).to_have_count(1)
    app.button("Not the same").click()
    expect(app.main).to_contain_text("No joins are waiting")
    assert held(party(case, one(case, CAT, "phone"))) == [BOB, DAN, CAT]

    app.main.get_by_text("Edits", exact=True).click()
    for left, words in ((1, "are not the same"), (0, "Joined 李四, 李四")):
        app.button("Take back", app.rows.filter(has_text=words)).click()
        expect(app.rows).to_have_count(left)
    expect(app.main).to_contain_text("Suggested joins (2)")
    app.go("Audit log")
    for action in ("Said that these are different people: 李四, 李四", "Took back an edit of parties"):
        expect(app.main).to_contain_text(action)


def test_a_picker_tells_namesakes_apart_and_numbers_leave_together_or_alone(app, case):
    open_party(app, case, CAT)
    app.field("The same person as").locator(".n-select").click()
    app.page.keyboard.type("李四")
    expect(app.page.locator(".n-base-select-option:visible")).to_have_text(
        [
            f"李四 · Person · {BOB}, {DAN} · linked to 张三",
            "李四 · Person · linked to 王五",
            f"李四 {BOB} · Phone",
            f"李四 {DAN} · Phone",
            "李四 · Account · Name only · linked to 王五",
        ]
    )
    app.pick(f"{BOB}, {DAN}")
    app.dialog.get_by_text("The same person as").click()
    app.button("Join").click()
    expect(app.button("Detach")).to_have_count(3)
    app.button("Not theirs").nth(1).click()
    expect(app.button("Detach")).to_have_count(2)
    assert held(party(case, one(case, CAT, "phone"))) == [BOB, CAT]
    app.button("Detach").first.click()
    expect(app.button("Detach")).to_have_count(0)
    restored = party(case, one(case, BOB, "phone"))
    assert (held(restored), restored["tag"], len(restored["relations"])) == ([BOB], "family", 1)


def test_an_organisation_is_added_and_its_relation_corrected_and_removed(app, case):
    app.visit(f"{case.path}/parties")
    app.button("Add a person or organisation").click()
    app.dialog.get_by_role("textbox").fill("Harbour Works")
    app.dialog.get_by_text("Organisation", exact=True).click()
    app.button("Save").click()
    expect(app.dialog.get_by_role("checkbox")).to_be_checked()

    app.button("Add a relation").click()
    tick(app, "The other party", ANN)
    app.field("Relation").get_by_role("textbox").fill("driver")
    app.button("Save").click()
    expect(app.button("张三 is Harbour Works’s driver")).to_be_visible()
    app.button("Correct").click()
    app.field("Relation").get_by_role("textbox").fill("owner")
    app.button("Save").click()
    expect(app.button("张三 is Harbour Works’s owner")).to_be_visible()
    app.button("Remove").click()
    expect(app.dialog).to_contain_text("Removed that 张三 is Harbour Works’s owner")
    assert party(case, one(case, "Harbour", "person"))["relations"] == []


def test_places_handsets_and_bare_names_are_listed_for_what_they_are(app, case):
    app.visit(f"{case.path}/parties?kind=all")
    expect(app.rows.filter(has_text="49015420323751")).to_contain_text("Handset")
    expect(app.rows.filter(has_text="Name only").get_by_label("Name")).to_have_value("李四")
    app.button("Details", app.rows.filter(has_text="22600|1234")).click()
    expect(app.dialog).to_contain_text("It belongs to nobody")
    expect(app.dialog.get_by_role("textbox")).to_have_count(0)
    app.close_dialog()
    app.go("Transfers")
    expect(app.rows.first).to_contain_text("李四")


def test_a_stale_page_overwrites_no_name_and_joins_nobody(app, case):
    app.expected_errors.append("409")
    app.visit(f"{case.path}/parties")
    name = app.rows.filter(has_text=ANN).get_by_label("Name")
    name.fill("Zhang")
    change(case, one(case, ANN, "phone"), name="张大")
    name.press("Enter")
    expect(app.page.get_by_text("nothing was saved")).to_be_visible()
    assert found(case, ANN)[0]["name"] == "张大"

    app.main.get_by_text("Suggested joins (2)").click()
    case.post("/parties/join", handles=[one(case, ANN, "phone"), one(case, CAT, "phone")])
    app.button("Join", app.rows.filter(has_text=CAT)).click()
    expect(app.page.get_by_text("Somebody has changed these parties")).to_be_visible()
    assert held(party(case, one(case, BOB, "phone"))) == [BOB, DAN]
