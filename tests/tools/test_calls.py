from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from casewise.analysis.traffic import second_sightings
from casewise.db.rollup.blocks import Calls
from casewise.domain.errors import CallerError, NotFound
from casewise.tools.registry import implemented
from tests.support.client import record
from tests.tools.parties import A2, BANK, A, B, C, X, Y, Z


def test_the_summary_needs_no_argument_and_agrees_with_the_route(desk):
    desk.case.add_calls([record(A, X, f"2024-0{month}-05 10:00:00") for month in (1, 2, 3, 6)])

    assert desk.cells("stat_call_continuous_summary", "otherPhone", "pairTotalCalls") == [(desk.handle(X), 3)]
    assert desk.case.pairs()[0]["pairTotalCalls"] == 3


def test_a_month_without_calls_differs_from_a_month_without_records(desk):
    desk.case.add_calls(
        [record(A, X, "2024-01-31 23:59:59"), record(A, Y, "2024-02-01 00:00:00"), record(A, X, "2024-04-09 10:00:00")]
    )

    months = desk.cells(
        "stat_call_continuous_detail", "month", "status", "calls", subject=desk.handle(A), other=desk.handle(X)
    )

    assert months == [
        ("2024-01", "calls", 1),
        ("2024-02", "no calls", 0),
        ("2024-03", "no records", None),
        ("2024-04", "calls", 1),
    ]


def test_a_contact_is_not_taken_for_a_subject_without_calls(desk):
    desk.case.add_calls([record(A, X, "2024-01-05 10:00:00")])

    table = desk.run("stat_call_continuous_detail", subject=desk.handle(X), other=desk.handle(A))

    assert (table.rows, table.note) == ([], f"The case holds no records of {desk.handle(X)}'s own.")


def test_the_profile_measures_calls_in_the_zone_of_the_case(desk_in):
    desk = desk_in(timezone="America/New_York")
    desk.case.add_calls(
        [
            record(A, X, "2024-03-04 23:00:00", duration=10),
            record(A, X, "2024-07-01 04:59:59", duration=20, direction="被叫"),
            record(A, X, "2024-07-01 07:00:00", duration=0, direction="被叫"),
            record(A, X, "2024-07-07 19:00:00", duration=71, direction="被叫"),
            record(A, X, "2024-07-07 23:30:00", direction="主短"),
        ]
    )
    figures = "calls", "texts", "nightShare", "initiatedShare", "meanSeconds"

    assert desk.cells("stat_call_profile", *figures) == [(4, 1, 50, 25, 25.25)]
    assert desk.cells("stat_call_profile", "nightShare", nightFrom=19, nightTo=7) == [(75,)]
    assert [n for (n,) in desk.cells("stat_call_profile", "calls", by="weekday")] == [3, 0, 0, 0, 0, 0, 1]
    grid = desk.case.get("/calls/profile", by="grid")["rows"]
    busy = {(row["cells"]["weekday"], name) for row in grid for name, value in row["cells"].items() if value == 1}
    assert busy == {("Monday", "h23"), ("Monday", "h4"), ("Monday", "h7"), ("Sunday", "h19")}
    with pytest.raises(CallerError, match="nightTo"):
        desk.run("stat_call_profile", nightFrom=5, nightTo=5)


def test_a_call_in_both_logs_counts_once_and_a_call_back_counts_again(desk):
    desk.case.add_calls(
        [
            record(A, B, "2024-01-05 10:00:00"),
            record(B, A, "2024-01-05 10:00:03", direction="被叫"),
            record(B, A, "2024-01-05 10:00:40"),
        ]
    )

    assert desk.cells("stat_call_profile", "calls", "seenTwice") == [(2, 1)]
    assert desk.cells("stat_call_profile", "calls", "seenTwice", subjects=[desk.handle(B)]) == [(2, 0)]


@given(
    st.lists(
        st.tuples(
            st.permutations([1, 2, 3]), st.booleans(), st.sampled_from(["caller", "callee", "both"]), st.integers(-9, 9)
        ),
        max_size=30,
    ),
    st.booleans(),
)
def test_each_call_counts_once_whichever_logs_hold_it(calls, directed):
    rows = []
    for n, ((caller, callee, _), is_text, logs, skew) in enumerate(calls):
        if logs != "callee":
            rows.append((caller, callee, n * 100, 0, 0, directed * 1, is_text))
        if logs != "caller":
            rows.append((callee, caller, n * 100 + skew, 0, 0, directed * 2, is_text))
    *columns, is_text = np.array(rows, np.int64).reshape(-1, 7).T

    assert (~second_sightings(Calls(*columns, is_text.astype(bool), np.zeros(len(rows), bool)))).sum() == len(calls)


def test_top_contacts_rank_by_calls_and_say_when_they_are_cut(desk):
    desk.case.add_calls(
        [record(A, other, f"2024-01-{day:02} 10:00:00") for day, other in enumerate([Y, X, X, X], 1)]
        + [record(A, Y, f"2024-02-0{day} 10:00:00", direction="主短") for day in range(1, 6)]
    )

    table = desk.run("stat_call_top_contacts", limit=1)

    assert table.total == 2
    assert [(r.cells["otherPhone"], r.cells["share"], r.cells["seconds"]) for r in table.rows] == [
        (desk.handle(X), 75, 180)
    ]


def test_common_contacts_count_people_and_leave_out_service_numbers(desk):
    desk.add_people([["张三", f"{A}、{A2}", "", "", ""]])
    pairs = [(A, X), (B, X), (A, Y), (A2, Y), (A, BANK), (B, BANK), (A, ""), (B, ""), (C, Z)]
    desk.case.add_calls([record(own, other, f"2024-01-0{n} 10:00:00") for n, (own, other) in enumerate(pairs, 1)])

    assert desk.cells("stat_call_common_contacts", "otherPhone", "subjects") == [(desk.handle(X), 2)]
    assert [row["cells"]["shared"] for row in desk.case.get("/calls/matrix")["rows"]] == [1, 0, 0]


def test_a_number_vanishes_only_while_the_log_goes_on(desk):
    def daily(other, first, last, own=A):
        return [record(own, other, datetime(2024, 1, 1, 9) + timedelta(days=day)) for day in range(first, last)]

    # B's log has a gap of months, after which it holds a single day.
    desk.case.add_calls(
        daily(X, 0, 60) + daily(Y, 0, 20) + daily(Z, 45, 60) + daily(X, 0, 9, B) + daily(Y, 200, 201, B)
    )
    names = "otherPhone", "change", "quietDays"

    assert desk.cells("stat_call_contact_changes", *names) == [
        (desk.handle(Y), "vanished", 40),
        (desk.handle(Z), "new", 45),
    ]
    assert desk.cells("stat_call_contact_changes", "change", startDate="2024-02-01") == [("new",)]


def test_a_person_without_a_number_matches_nothing_and_not_everything(desk):
    desk.case.add_calls([record(A, X, "2024-01-05 10:00:00"), record(A, X, "2024-02-05 10:00:00")])
    desk.add_people([["赵六", "", "6222020000000009999", "", ""]])
    codes = "get_call_records", "stat_call_top_contacts", "stat_call_profile", "stat_call_continuous_summary"

    for code in codes:
        for side in ("subjects", "others"):
            assert desk.run(code, **{side: [desk.handle("赵六")]}).total == 0
        with pytest.raises(NotFound, match="N999"):
            desk.run(code, subjects=["N999"])


def test_only_searches_sql_and_approved_changes_take_free_text():
    def free(schema):
        schema = schema.get("items", schema)
        return any(map(free, schema.get("anyOf", []))) or (
            schema.get("type") == "string" and not {"enum", "pattern", "format"} & schema.keys()
        )

    taking = {
        code
        for code, tool in implemented().items()
        if tool.group != "base"
        # A sort takes only the name of a column.
        and any(
            free(field) for name, field in tool.arguments.model_json_schema()["properties"].items() if name != "sort"
        )
    }

    searches = {"search_documents", "get_timeline", "get_transfer_records", "get_stay_records"}
    assert taking == searches | {"add_event", "keep_lead"}
