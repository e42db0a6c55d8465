"""What no longer holds is marked, taking the change back clears the mark, and an unrelated change sets none."""

from dataclasses import replace

import pytest

from casewise.local.fiction.world import TRANSFER_TITLES
from casewise.signals.registry import KINDS
from tests.signals.small import A, X
from tests.signals.test_money import GLOVE, RELAYED, prepare
from tests.support.analysis import LI, WANG, ZHANG, Session, night_calls, two_contacts
from tests.support.client import as_csv, ok, record
from tests.support.leads import calls_on_marked_dates, clues, exported, keep, leads

ZHAO = "13600000009"


def handle(case, number):
    return next(one["handle"] for one in case.get("/parties", search=number)["records"] if one["number"] == number)


def change(case, number, **fields):
    ok(case.client.patch(f"{case.path}/parties/{handle(case, number)}", json=fields))


def reasons(case):
    """Of the case's one lead and the clue that it was kept from, which must agree."""
    (found,), (lead,) = [clue for clue in clues(case) if clue["kept"]], leads(case)
    assert found["stale"] == lead["stale"] == lead["clue"]["stale"] == bool(found["staleReasons"])
    assert found["staleReasons"] == lead["clue"]["staleReasons"]
    return found["staleReasons"]


@pytest.fixture
def nightly(case):
    two_contacts(case)
    night_calls(case)
    keep(case, Session(case).run())
    return case


@pytest.fixture
def paid(ann):
    case = ann.new_case(language="en")
    prepare(case, RELAYED)
    case.session = Session(case)
    case.report = case.session.run()
    assert keep(case, case.report)["clue"]["kinds"] == ["money_link"]
    return case


def test_parting_an_account_marks_the_clue_the_lead_and_every_export_until_it_is_joined_again(paid):
    requests = [{"messageId": paid.report.end["messageId"]}, {"leadIds": [leads(paid)[0]["id"]]}]
    assert reasons(paid) == []

    paid.post(f"/parties/{handle(paid, GLOVE[0])}/part")

    assert reasons(paid) == paid.session.get()["staleReasons"] == ["identity"]
    for text, sheets in (exported(paid, **request) for request in requests):
        assert "Level: high; Status: pursue; stale." in text
        warnings = {row[5].partition(" names")[0] for row in sheets["Index"][1:] if row[4] == "pursue"}
        assert warnings == {"Stale: this may no longer hold. The"}

    paid.post("/parties/join", handles=[handle(paid, X), handle(paid, GLOVE[0])])

    assert reasons(paid) == paid.session.get()["staleReasons"] == []
    assert not any("stale" in str(exported(paid, **request)).lower() for request in requests)


def test_undoing_a_people_file_marks_it_until_the_file_is_back(paid):
    people = next(one for one in paid.get("/imports")["records"] if one["kind"] == "people")
    paid.post(f"/imports/{people['id']}/undo")
    assert reasons(paid) == ["identity"]

    rows = [["Ada", A, "6200000000000001"], ["Glen", X, GLOVE[0]]]
    paid.upload(as_csv(rows, ["姓名", "手机号码", "银行账号"]), kind="people")
    assert reasons(paid) == []


def test_a_later_reversal_marks_it_until_that_statement_is_undone(paid):
    opposite = {"出": "进", "进": "出"}
    rows = [[*row[:2], row[2].replace(" 10:", " 11:"), opposite[row[3]], *row[4:7], "冲正"] for row in RELAYED]

    later = paid.upload(as_csv(rows, TRANSFER_TITLES), kind="transfers")
    assert reasons(paid) == ["reversal"]

    paid.post(f"/imports/{later['id']}/undo")
    assert reasons(paid) == []


@pytest.mark.parametrize("other", [ZHANG, WANG])
def test_a_join_marks_it_until_the_numbers_are_parted(nightly, other):
    nightly.post("/parties/join", handles=[handle(nightly, other), handle(nightly, ZHAO)])
    assert reasons(nightly) == ["identity"]

    nightly.post(f"/parties/{handle(nightly, ZHAO)}/part")
    assert reasons(nightly) == []


@pytest.mark.parametrize("field", [{"name": "钱八"}, {"tag": "family"}])
def test_a_name_or_a_tag_marks_it_until_it_is_taken_back(nightly, field):
    change(nightly, ZHAO, **field)
    assert reasons(nightly) == ["identity"]

    change(nightly, ZHAO, **dict.fromkeys(field))
    assert reasons(nightly) == []


def test_only_a_relation_between_its_own_people_marks_it(nightly):
    def declare(name, number):
        rows = [["张三", ZHANG, name, "同学"], [name, number, "", ""]]
        return nightly.upload(as_csv(rows, ["姓名", "电话", "关系人", "关系"]), f"{name}.csv", kind="people")

    declare("李四", LI)
    assert reasons(nightly) == []
    declare("赵六", ZHAO)
    assert reasons(nightly) == ["identity"]


def test_changes_to_others_and_further_records_do_not_mark_it(nightly):
    change(nightly, LI, name="李小四", tag="colleague")
    nightly.post("/parties/join", handles=[handle(nightly, LI), handle(nightly, WANG)])
    nightly.upload(as_csv([["赵六", ZHAO, GLOVE[0]]], ["姓名", "手机号码", "银行账号"]), kind="people")
    nightly.add_calls([record(ZHANG, ZHAO, "2024-03-03 02:00:00")])
    nightly.post("/dates", day="2024-03-03", label="Tender")

    assert reasons(nightly) == []


def test_a_changed_threshold_marks_it(nightly, monkeypatch):
    money, night = (KINDS[name].thresholds.by_name for name in ("money_link", "night"))
    monkeypatch.setitem(money, "money_calls", replace(money["money_calls"], value=40))
    assert reasons(nightly) == []
    monkeypatch.setitem(night, "night_calls", replace(night["night_calls"], value=40))
    assert reasons(nightly) == ["thresholds"]


def test_removing_a_marked_date_marks_the_clue_that_counted_it(case):
    two_contacts(case)
    night_calls(case)
    calls_on_marked_dates(case)
    case.post("/dates", day="2023-01-01", label="Earlier")
    keep(case, Session(case).run())

    ok(case.client.delete(f"{case.path}/dates/2023-01-01"))
    assert reasons(case) == []
    ok(case.client.delete(f"{case.path}/dates/2024-03-05"))
    assert reasons(case) == ["dates"]


def test_a_change_between_the_snapshot_and_the_run_marks_the_streamed_clue(case):
    two_contacts(case)
    own, others = night_calls(case), case.add_calls([record("13800000088", "13900000088", "2024-03-03 10:00:00")])
    sessions = [Session(case) for _ in range(3)]

    def marks():
        return [(found["stale"], found["staleReasons"]) for found in sessions.pop().run().report["clues"]]

    case.post(f"/imports/{others['id']}/undo")
    assert marks() == [(False, [])]
    change(case, ZHANG, tag="colleague")
    assert marks() == [(True, ["identity"])]
    case.post(f"/imports/{own['id']}/undo")
    assert marks() == [(True, ["import", "identity"])]


def test_a_clue_around_events_is_marked_while_a_window_that_it_counted_differs(case):
    two_contacts(case)
    days = [f"2024-{month:02}-0{day} 20:00:00" for month in (3, 6, 9) for day in (2, 4, 5, 7)]
    case.add_calls([record(ZHANG, "13600000009", day) for day in days])
    counted, *_, other = (
        f"{case.path}/events/{case.post('/events', day=day, label='Tender')['id']}"
        for day in ("2024-03-08", "2024-06-08", "2024-09-08", "2023-01-08")
    )
    keep(case, Session(case).run())
    assert "around_event" in clues(case)[0]["kinds"]

    ok(case.client.patch(counted, json={"label": "Bids opened"}))
    ok(case.client.delete(other))
    assert reasons(case) == []
    ok(case.client.patch(counted, json={"daysBefore": 1}))
    assert reasons(case) == ["dates"]
    ok(case.client.patch(counted, json={"daysBefore": 7}))
    assert reasons(case) == []
