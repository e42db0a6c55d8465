from decimal import Decimal

import pytest

from tests.support.client import ok, record
from tests.tools.conftest import Desk
from tests.tools.parties import CARD_A, CARD_B, A, B, X

WORK = {"added": [], "hidden": [], "expanded": {}, "byHand": [], "positions": {}}


@pytest.fixture
def desk(ann):
    desk = Desk(ann.new_case(language="en"))
    desk.add_people([["张三", A, CARD_A, "", ""], ["李四", B, CARD_B, "", ""]])
    desk.add_transfers(
        [
            [CARD_A, "张三", "2024-01-05 10:00:00", "出", "100", CARD_B, "李四", "both statements"],
            [CARD_B, "李四", "2024-01-05 10:00:00", "进", "100", CARD_A, "张三", "both statements"],
            [CARD_B, "李四", "2024-06-01 10:00:00", "出", "5300", CARD_A, "张三", "one statement"],
            [CARD_A, "张三", "2024-02-01 10:00:00", "出", "20.10", "6222000000000000901", "虚构超市", ""],
            [CARD_A, "张三", "2024-02-02 10:00:00", "出", "30.20", "6222000000000000902", "虚构百货", ""],
        ]
    )
    desk.case.add_calls([record(A, X, "2024-01-09 10:00:00")])
    return desk


def lines(desk, **question):
    """Each line's figures, each with how many records it opens."""
    chart = desk.case.post("/graph/chart", **question)
    names = {handle: party["name"] or party["number"] for handle, party in chart["parties"].items()}
    return {
        (names[edge["source"]], names.get(edge["target"], "merchants")): [
            figure and (Decimal(figure["value"]), desk.evidence(**figure["source"])["total"])
            for figure in edge["figures"]
        ]
        for edge in chart["edges"]
    }


def test_arrows_follow_the_money_once_and_merchants_fold(desk):
    assert lines(desk, via=["transfers"]) == {
        ("张三", "李四"): [(100, 1)],
        ("李四", "张三"): [(5300, 1)],
        ("张三", "merchants"): [(Decimal("50.30"), 2)],
    }
    assert lines(desk, foldMerchants=False)["张三", "虚构超市"] == [(Decimal("20.10"), 1)]


def test_two_periods_are_compared_line_by_line(desk):
    found = lines(desk, endDate="2024-03-31", compared={"startDate": "2024-04-01"})

    assert (found["张三", "李四"], found["李四", "张三"]) == ([(100, 1), None], [None, (5300, 1)])


def test_a_number_stands_for_its_holder_and_a_lost_handle_is_passed_over(desk):
    def drawn(**question):
        chart = desk.case.post("/graph/chart", parties=[desk.handle("李四")], **question)
        return {node["id"]: node["undrawn"] for node in chart["nodes"] if not node["merchants"]}

    zhang, li, stranger = map(desk.handle, ("张三", "李四", X))
    assert drawn(added=["[P999]"]) == {zhang: 1, li: 0}
    assert drawn(expanded={desk.handle(A): 5}) == {zhang: 0, li: 0, stranger: 0}
    assert drawn(hidden=[desk.handle(A)]) == {li: 0}


def test_a_stale_page_neither_overwrites_nor_deletes_a_chart(ann):
    case = ann.new_case(language="en")
    first = {"name": "Tenders", "content": {"filters": {}, "work": WORK}}
    path = f"{case.path}/charts/{case.post('/charts', **first)['id']}"
    moved = first | {"content": {"filters": {}, "work": WORK | {"positions": {"[P1]": {"x": 1.5, "y": 2}}}}}

    assert [ok(ann.put(path, json=moved | {"version": 1}))["version"] for _ in range(2)] == [2, 2]
    assert ann.put(path, json=first | {"version": 1}).json()["code"] == "EDIT_CONFLICT"
    assert ann.delete(path, params={"version": 1}).status_code == 409
    assert ann.post(f"{case.path}/charts", json=first).status_code == 409
    assert ann.get(path.replace(case.path, ann.new_case().path)).status_code == 404
    assert ok(ann.get(path))["content"]["work"] == moved["content"]["work"]
    assert ann.delete(path, params={"version": 2}).is_success
    assert case.get("/charts") == []


def test_a_saved_handle_follows_its_number_to_a_person_named_later(desk):
    number = desk.handle(X)
    assert number in {node["id"] for node in desk.case.post("/graph/chart")["nodes"]}

    desk.add_people([["王五", X, "", "", ""]])

    chart = desk.case.post("/graph/chart", hidden=[number])
    assert chart["holders"] == {number: desk.handle("王五")}
    assert not {number, desk.handle("王五")} & {node["id"] for node in chart["nodes"]}
