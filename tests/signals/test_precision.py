"""A record known only to the day says nothing about hours, order within that day or meetings."""

import io
from datetime import datetime, timedelta

import httpx2
import pytest
from python_calamine import CalamineWorkbook

from casewise.local.fiction.world import TRANSFER_TITLES
from tests.signals.small import A, B, C, X, Y, both_ways, brief, life, monthly, signals
from tests.signals.test_money import GLOVE, SOURCE, SUBJECT, paid, prepare
from tests.support.client import NO_TLS, as_csv, ok, record

NIGHTS = both_ways(monthly(A, X, range(1, 13), (3, 17), hour=2))


def dated(rows, padding="", at=4):
    return [[*row[:at], row[at][:10] + padding, *row[at + 1 :]] for row in rows]


def outings(own, other):
    days = [datetime(2024, 1, 5, 15) + timedelta(weeks=2 * n) for n in range(24)]
    return [record(own, other, day, cell=f"cell-{n % 6}") for n, day in enumerate(days)]


def cells(case, path, **query):
    return [row["cells"] for row in case.get(path, **query)["rows"]]


@pytest.mark.parametrize("padding", ["", " 00:00:00", " 00:00"])
def test_dates_alone_give_no_night_and_no_meeting(case, padding):
    case.add_calls(life(A) + life(B))
    receipt = case.add_calls(dated(outings(A, X) + outings(B, Y), padding))

    assert brief(case, "night") == brief(case, "co_location") == []
    assert cells(case, "/meetings") == cells(case, "/meetings/times") == []
    assert receipt["sample"][0]["start"] == "2024-01-05"
    assert any("no time" in note for note in receipt["notes"])


def test_the_same_outings_with_times_are_meetings(case):
    case.add_calls(life(A) + life(B) + outings(A, X) + outings(B, Y))

    assert brief(case, "co_location") == [("co_location", "medium", [A], B)]


def test_night_is_judged_on_the_calls_that_have_a_time(ann):
    case = ann.new_case(language="en")
    case.add_calls(life(A) + NIGHTS + dated(monthly(A, X, range(1, 13), (5, 9, 20))))

    (night,) = signals(case, "night")

    assert "Night share of the pair's calls: 100%" in night["evidence"]
    opened = [case.post("/evidence", source=source)["total"] for source in night["sources"]]
    assert opened == [24, 60, 24, 24, 24, 0]


def test_a_shared_contact_is_not_taken_to_call_outside_business_hours(ann):
    case = ann.new_case(language="en")
    for own in (A, B, C):
        case.add_calls(life(own) + dated(both_ways(monthly(own, X, range(1, 13), (4, 19)))))

    (star,) = signals(case, "star")

    assert star["level"] == "low"
    assert "%" not in " ".join([star["reason"], *star["evidence"]])


def test_tables_by_hour_leave_dates_out_and_say_so(ann):
    case = ann.new_case(language="en")
    case.add_calls(dated(NIGHTS) + monthly(A, Y, [1], (1, 2), hour=0) + monthly(A, Y, [1], (3, 4), hour=15))

    (total,) = cells(case, "/calls/profile")
    (unknown,) = cells(case, "/calls/profile", others="[N2]")
    grid = case.get("/calls/profile", by="grid")

    assert (total["calls"], total["nightCalls"], total["nightShare"]) == (28, 2, 50)
    assert (unknown["calls"], unknown["nightCalls"], unknown["nightShare"]) == (24, None, None)
    assert [row["calls"] for row in cells(case, "/calls/profile", by="hour", limit=24)][::15] == [2, 2]
    assert sum(row["calls"] for row in cells(case, "/calls/profile", by="weekday")) == 28
    assert sum(row["cells"]["h0"] for row in grid["rows"]) == 2
    assert sum(case.post("/evidence", source=row["source"])["total"] for row in grid["rows"]) == 4
    assert "(24)" in grid["note"]
    assert case.get("/calls/records", hours=0)["total"] == 2


def test_a_date_is_shown_as_the_file_gave_it_whatever_the_zone(case):
    case.upload(as_csv([record(A, X, "2024-03-01")]), timezone="Asia/Tokyo")
    case.upload(as_csv(dated(paid(GLOVE, SUBJECT, "03-02", "5")[:1], at=2), TRANSFER_TITLES), kind="transfers")

    def sql(text):
        run = case.client.post("/api/ai/v1/tools/execute_sql/execute", json={"caseId": case.id, "input": {"sql": text}})
        return ok(run)["result"]["rows"]

    url = case.post("/exports/table", table="calls/records", query={})["url"]
    book = CalamineWorkbook.from_filelike(io.BytesIO(httpx2.get(url, trust_env=False, verify=NO_TLS).content))

    assert [row["time"] for row in cells(case, "/calls/records")] == ["2024-03-01"]
    assert [row["time"] for row in cells(case, "/transfers/records")] == ["2024-03-02"]
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1][0] == "2024-03-01"
    assert sql("select started_at, day from calls") == [[None, "2024-03-01"]]
    assert sql("select distinct booked_at, day from transfers") == [[None, "2024-03-02"]]


def test_a_call_counts_once_when_only_one_log_has_its_time(case):
    case.add_calls(monthly(A, B, [1], (1, 2, 3)))
    case.add_calls(dated(monthly(B, A, [1], (1, 2, 4), direction="被叫")))

    (total,) = cells(case, "/calls/profile")

    assert (total["calls"], total["seenTwice"]) == (4, 2)


@pytest.mark.parametrize(("day", "relayed"), [(10, False), (11, True), (17, True), (18, False)])
def test_money_is_passed_on_only_if_it_is_known_to_come_later(ann, day, relayed):
    case = ann.new_case(language="en")
    rows = [
        row
        for month in ("03", "06", "09")
        for row in paid(SOURCE, GLOVE, f"{month}-10", "50000") + paid(GLOVE, SUBJECT, f"{month}-{day}", "48000")
    ]
    prepare(case, dated(rows, at=2))

    (link,) = signals(case, "money_link")

    assert ("from a third party" in link["title"], link["level"]) == (relayed, "high" if relayed else "medium")


def test_a_reversal_with_a_date_alone_takes_back_an_entry_of_that_day(case):
    entry = paid(GLOVE, SUBJECT, "03-02", "500")[0]
    case.upload(
        as_csv([entry, [*GLOVE, "2024-03-02", "进", "500", *SUBJECT, "冲正"]], TRANSFER_TITLES), kind="transfers"
    )

    assert cells(case, "/transfers/records") == []
