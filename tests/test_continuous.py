from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casewise.analysis import continuous
from casewise.db.rollup import pair_months
from casewise.domain.contacts import Filters
from casewise.imports.undo import undo
from tests.support.client import ok, record

OWNS = {"13800000001": "张三", "13800000002": "王五", "13800000017": "赵六"}
OTHERS = {"13900000001": "李四", "13900000002": "", "13800000002": "王五", "10086": "", "": ""}
FIELDS = (
    *("personPhone", "otherPhone", "pairContMonthCount", "pairTotalCalls"),
    *("continuousStartMonth", "continuousEndMonth", "runs", "longestRun"),
)
ZHANG, LI = "13800000001", "13900000001"


def brief(pairs):
    return [tuple(pair[field] for field in FIELDS) for pair in pairs]


def naive(calls, zone, month_val, start, end, names, other_name, other_phone):
    months = defaultdict(Counter)
    for own, other, moment, is_text in calls:
        day = moment.astimezone(zone).date()
        wanted = (not names or OWNS[own] in names) and other_name in OTHERS[other] and other_phone in other
        if wanted and not is_text and (start or day) <= day <= (end or day):
            months[own, other or "未知号码"][day.year, day.month] += 1
    answer = []
    for (own, other), counts in months.items():
        runs = []
        for year, month in sorted(counts):
            if runs and runs[-1][-1] == ((year, month - 1) if month > 1 else (year - 1, 12)):
                runs[-1].append((year, month))
            else:
                runs.append([(year, month)])
        if runs := [run for run in runs if len(run) >= month_val]:
            kept = [month for run in runs for month in run]
            first, last = (f"{year}-{month:02}" for year, month in (kept[0], kept[-1]))
            total = sum(counts[month] for month in kept)
            answer.append((own, other, len(kept), total, first, last, len(runs), max(map(len, runs))))
    return sorted(answer, key=lambda row: (-row[2], -row[3], row[0], row[1]))


# Near the turn of a month, around three year ends that lie more than ten years apart.
turns = st.sampled_from(
    [datetime(y + (m > 12), (m - 1) % 12 + 1, 1, tzinfo=UTC) for y in (2011, 2022, 2023) for m in range(11, 17)]
)
moments = st.builds(lambda turn, hours: turn + timedelta(hours=hours), turns, st.integers(-14, 14) | st.just(300))
days = st.none() | st.builds(lambda turn, n: turn.date() + timedelta(days=n), turns, st.sampled_from([-1, 0, 1, 12]))
logs = st.lists(
    st.tuples(st.sampled_from([*OWNS]), st.sampled_from([*OTHERS]), moments, st.sampled_from([False] * 5 + [True])),
    min_size=60,
    max_size=200,
).map(lambda calls: [call for call in calls if call[0] != call[1]] or [(ZHANG, LI, calls[0][2], False)])
queries = st.tuples(
    st.integers(1, 3),
    days,
    days,
    st.lists(st.sampled_from([*OWNS.values()]), max_size=2),
    st.sampled_from(["", "", "", "李"]),
    st.sampled_from(["", "", "", LI, "1390"]),
)


@settings(max_examples=25)
@given(
    logs, st.sampled_from(["Asia/Shanghai", "America/Los_Angeles", "UTC"]), st.lists(queries, min_size=6, max_size=6)
)
def test_the_summary_equals_a_naive_count(ann, calls, zone, asked):
    case = ann.new_case(timezone=zone)
    case.add_calls(
        record(
            own,
            other,
            at.isoformat(),
            own_name=OWNS[own],
            other_name=OTHERS[other],
            direction="主短" if text else "主叫",
        )
        for own, other, at, text in calls
    )
    for month_val, start, end, names, other_name, other_phone in [(1, None, None, [], "", ""), *asked]:
        if start and end and start > end:
            start, end = end, start
        found = case.pairs(
            monthVal=month_val,
            startDate=start,
            endDate=end,
            personNames=names,
            otherName=other_name,
            otherPhone=other_phone,
        )
        assert brief(found) == naive(calls, ZoneInfo(zone), month_val, start, end, names, other_name, other_phone)


@settings(max_examples=15)
@given(logs)
def test_the_head_of_the_summary_is_right_when_only_leading_pairs_are_read(ann, monkeypatch, calls):
    monkeypatch.setattr(pair_months, "LEADERS", 2)
    case = ann.new_case(timezone="UTC")
    case.add_calls(record(own, other, at.isoformat()) for own, other, at, _ in calls)
    voiced = [(own, other, at, False) for own, other, at, _ in calls]

    for month_val in range(1, 9):
        expected, page = (
            naive(voiced, UTC, month_val, None, None, [], "", ""),
            case.get("/continuous", monthVal=month_val, limit=2),
        )
        assert (brief(page["records"]), page["total"]) == (expected[:2], len(expected))


def test_two_stretches_never_read_as_one(case):
    case.add_calls([record(ZHANG, LI, f"2024-{month:02}-10 10:00:00") for month in (1, 2, 2, 6, 11, 12)])

    (pair,) = case.pairs()

    assert brief([pair]) == [(ZHANG, LI, 4, 5, "2024-01", "2024-12", 2, 2)]
    assert pair["monthlyCalls"] == {"2024-01": 1, "2024-02": 2, "2024-06": 1, "2024-11": 1, "2024-12": 1}
    assert (pair["personName"], pair["otherName"]) == (None, "未知对手")


def test_one_run_can_span_more_than_ten_years(case):
    case.add_calls([record(ZHANG, LI, f"{y}-{m:02}-10 10:00:00") for y in range(2010, 2024) for m in range(1, 13)])

    assert brief(case.pairs(monthVal=130)) == [(ZHANG, LI, 168, 168, "2010-01", "2023-12", 1, 168)]


def test_paging_through_ties_neither_repeats_nor_skips(case):
    others = [f"139{(n * 7919) % 1000:08}" for n in range(130)]
    case.add_calls([record(ZHANG, other, "2024-01-10 10:00:00") for other in others])

    pages = [case.get("/continuous", monthVal=1, limit=40, page=page) for page in range(1, 6)]

    assert [pair["otherPhone"] for page in pages for pair in page["records"]] == sorted(others)
    assert (pages[0]["total"], pages[0]["pages"]) == (130, 4)
    assert case.get("/continuous", monthVal=1, limit=500)["size"] == 100


@pytest.mark.parametrize(("typed", "name"), [("élise", "Élise Roy"), ("иван", "Иван"), ("ＬＩ  NA", "Li Na")])
def test_a_name_filter_ignores_case_and_width_in_any_alphabet(case, typed, name):
    case.add_calls(
        record(ZHANG, other, "2024-01-10 10:00:00", other_name=its) for other, its in [(LI, name), ("13900000002", "x")]
    )

    assert [pair["otherName"] for pair in case.pairs(monthVal=1, otherName=typed)] == [name]


def test_a_number_filter_takes_any_spelling_and_a_name_may_hold_a_comma(case):
    case.add_calls(
        record(ZHANG, other, "2024-01-10 10:00:00", own_name="Doe, Jane", other_name=name)
        for other, name in [(LI, "Li 100%"), ("13900000002", "x")]
    )

    for filters in ({"otherPhone": "+86 139 0000 0001"}, {"otherName": "%"}):
        assert [p["otherPhone"] for p in case.pairs(monthVal=1, personNames="Doe, Jane", **filters)] == [LI]
    assert case.pairs(monthVal=1, personNames="Nobody") == []


def test_the_planner_knows_each_cases_size_after_a_large_import(ann, owner):
    small, large = ann.new_case(), ann.new_case()
    for case, size in ((small, 1000), (large, 3000)):
        case.add_calls(record(ZHANG, f"139{n:08}", "2024-01-10 10:00:00") for n in range(size))

    def expected(table, case):
        sql = f"explain (format json) select from {table} where case_id = {case.id}"
        return owner.execute(sql).fetchone()["QUERY PLAN"][0]["Plan"]["Plan Rows"]

    assert (expected("phone", large), expected("call_record", small)) == (3001, 1000)


def test_a_hidden_contact_stays_hidden_when_its_import_ends_during_the_request(case, monkeypatch):
    case.add_calls([record(ZHANG, LI, "2024-01-01 10:00:00")])
    select = continuous.select

    def select_and_import(*arguments):
        selection = select(*arguments)
        with ThreadPoolExecutor() as beside:
            beside.submit(case.add_calls, [record(ZHANG, "10086", "2024-01-02 10:00:00")]).result()
        return selection

    monkeypatch.setattr(continuous, "select", select_and_import)

    pairs, total = continuous.ranked(case.scope, Filters(month_val=1, hide_tags=["service"]), 0, 10)

    assert ([pair.other_phone for pair in pairs], total) == ([LI], 1)


def test_extreme_dates_texts_alone_and_undoing_everything_leave_the_summary_right(case):
    receipts = [case.add_calls([record(ZHANG, LI, f"2024-0{month}-15 10:00:00")]) for month in (1, 2)]
    case.add_calls([record("13800000002", LI, "2024-01-15 10:00:00", direction="主短")])
    periods = [{}, {"startDate": "1900-01-02"}, {"endDate": "2999-12-30"}, {"startDate": "2024-01-15"}]
    ways = [{}, {"byPerson": True}, {"personNames": [ZHANG, "13800000002"]}, {"hideTags": ["service"]}]

    for way in ways:
        for period in periods:
            assert brief(case.pairs(**way, **period)) == [(ZHANG, LI, 2, 2, "2024-01", "2024-02", 1, 2)]
        for empty in ({"endDate": "1900-01-02"}, {"startDate": "2999-12-30"}, {"page": 10_000_000}):
            assert case.get("/continuous", **way, **empty)["records"] == []
    for receipt in receipts:
        undo(case.scope, int(receipt["id"]))

    assert not any(case.pairs(monthVal=1, **way, **period) for way in ways for period in periods)


def test_an_empty_case_has_an_empty_summary(case):
    assert case.get("/continuous", startDate="2024-01-15", byPerson=True)["total"] == 0


def test_grouping_by_person_joins_runs_across_their_numbers(case, owner):
    second = "13900000002"
    case.add_calls(
        record(ZHANG, other, f"2024-{month:02}-10 10:00:00", other_name="李四")
        for other, month in [(LI, 1), (LI, 2), (second, 3), (second, 3)]
    )
    owner.execute("update phone set person_no = (select min(person_no) from phone) where person_no is not null")

    (pair,) = case.pairs(byPerson=True)

    assert brief([pair]) == [(ZHANG, LI, 3, 4, "2024-01", "2024-03", 1, 3)]
    assert len(pair["others"]) == 2


def test_tagged_contacts_can_be_hidden(case):
    case.add_calls([record(ZHANG, other, "2024-01-10 10:00:00") for other in (LI, "10086")])

    assert [pair["otherPhone"] for pair in case.pairs(monthVal=1, hideTags="service")] == [LI]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"monthVal": 0}, "monthVal"),
        ({"startDate": "2024-02-30"}, "startDate"),
        ({"startDate": date(2024, 2, 2), "endDate": date(2024, 2, 1)}, "startDate"),
        ({"page": 0}, "page"),
        ({"limit": "many"}, "limit"),
        ({"otherName": "a\0"}, "otherName"),
        ({"personName": "张三"}, "personName"),
    ],
)
def test_a_bad_filter_is_named(case, query, field):
    response = case.client.get(f"{case.path}/continuous", params=query)

    assert response.status_code == 400
    assert response.json()["message"].startswith(field)


def test_reading_the_summary_is_audited(case):
    case.pairs()

    assert ok(case.client.get(f"{case.path}/audit"))["records"][0]["action"] == "continuous.read"
