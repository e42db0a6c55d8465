import pytest

from casewise.domain.errors import CallerError
from tests.support.client import record
from tests.tools.parties import A2, BANK, CARD_A, CARD_B, CARD_X, A, B, C, X, Y, fill


def test_money_adds_up_exactly_and_months_follow_the_zone(desk):
    fill(desk)
    mine = {"subjects": [desk.handle("张三")]}

    assert desk.cells("stat_transfer_totals", "otherAccount", "paid", "net", **mine) == [
        (desk.handle(CARD_B), "0", "12345678901234567.89"),
        (desk.handle(CARD_X), "0.30", "-0.30"),
    ]
    assert desk.cells("stat_transfer_totals", "month", "transfers", by="month", **mine) == [
        ("2024-01", 2),
        ("2024-02", 1),
    ]
    assert desk.cells("get_transfer_records", "amount", direction="out") == [("0.10",), ("0.20",)]
    assert "received" not in desk.run("stat_transfer_totals", direction="out").rows[0].cells


def test_a_number_leads_to_all_that_its_holder_has(desk):
    fill(desk)

    held = desk.cells("get_person_profile", "holds", parties=[desk.handle(A2)])

    assert sorted(held) == sorted((desk.handle(number),) for number in (A, A2, CARD_A))
    assert desk.cells("get_person_relations", "other", "relation", parties=[desk.handle(A)]) == [
        (desk.handle("李四"), "同学")
    ]
    assert (desk.handle(CARD_A), "2024-01 ~ 2024-02") in desk.cells("list_subjects", "personAccount", "covered")
    subject = next(found for found in desk.case.get("/subjects")["records"] if found["number"] == B)
    assert (subject["name"], subject["handle"], subject["months"][0]) == ("李四", desk.handle(B), "2024-01")


def calls(*pairs):
    return [record(own, other, f"2024-01-{n:02} 10:00:00") for n, (own, other) in enumerate(pairs, 1)]


def test_no_path_leads_through_a_service_number_or_the_unknown_number(desk):
    desk.case.add_calls(calls((A, BANK), (B, BANK), (A, ""), (B, "")))

    table = desk.run("find_paths", source=desk.handle(A), target=desk.handle(B))

    assert (table.total, desk.run("get_neighbours").total) == (0, 0)
    assert "no path" in table.note


def test_a_path_joins_calls_transfers_and_relations_through_people(desk):
    desk.add_people([["王五", X, CARD_X, "", ""], ["李四", "", CARD_B, "赵六", "兄弟"]])
    desk.case.add_calls(calls((A, X)))
    desk.add_transfers([[CARD_B, "李四", "2024-02-02 09:00:00", "进", "500", CARD_X, "王五", ""]])
    ends = {"source": desk.handle(A), "target": desk.handle("赵六")}

    assert desk.cells("find_paths", "step", "via", **ends) == [(1, "calls"), (2, "transfers"), (3, "relations")]
    assert desk.run("find_paths", maxSteps=2, **ends).total == 0
    assert desk.run("find_paths", via=["calls", "relations"], **ends).total == 0
    with pytest.raises(CallerError, match="same party"):
        desk.run("find_paths", source=desk.handle(X), target=desk.handle(CARD_X))


def test_the_strongest_path_comes_first_and_the_rest_are_counted(desk):
    desk.case.add_calls(calls((A, X), (A, X), (A, X), (B, X), (A, Y), (A, Y), (B, Y), (B, Y)))
    ends = {"source": desk.handle(A), "target": desk.handle(B), "limit": 2}

    assert desk.run("find_paths", **ends).total == 4
    assert desk.cells("find_paths", "other", **ends) == [(desk.handle(Y),)] * 2
    assert desk.cells("find_paths", "other", page=2, **ends) == [(desk.handle(X),)] * 2


def test_two_subjects_logs_make_one_edge(desk):
    desk.case.add_calls(calls((A, B), (A, B), (B, A), (A, X), (C, Y)))

    graph = desk.case.get("/graph", parties=desk.handle(A))

    assert {node["number"]: node["subject"] for node in graph["nodes"]} == {A: True, B: True, X: False}
    assert [(edge["via"], edge["weight"], len(edge["rows"])) for edge in graph["edges"]] == [
        ("calls", 2, 2),
        ("calls", 1, 1),
    ]
