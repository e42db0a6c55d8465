"""The tables behind the map."""

from datetime import datetime, timedelta

from tests.signals.small import A, B, X
from tests.support.client import as_csv, record

CELLS = [
    ["home", "1 Lake Road", 120.10, 30.25],
    ["office", "<b>Office</b>", 120.17, 30.28],
    ["tea", "Tea house", 120.13, 30.21],
    ["tea2", "Tea house, east", 120.134, 30.211],
    ["villa", "Hill villa", 120.05, 30.23],
    ["yard", "Builder's yard", 120.22, 30.20],
]
DAYS = {
    (A, "Ada"): {7: "home", 10: "office", 11: "office", 19: "tea", 22: "home"},
    (B, "Glen"): {7: "villa", 12: "yard", 19: "tea2"},
}


def add_town(case):
    """Two people on six days, who spend each evening on cells 400 metres apart. One more cell has no position."""
    rows = [
        record(own, X, datetime(2024, 3, 1, hour) + timedelta(20 * day), own_name=name, cell=cell)
        for (own, name), stops in DAYS.items()
        for hour, cell in stops.items()
        for day in range(6)
    ]
    case.add_calls([*rows, record(A, X, datetime(2024, 3, 2, 9), cell="market")])
    case.upload(as_csv(CELLS, ["基站ID", "基站地址", "经度", "纬度"]), kind="places")


def opened(case, source):
    return case.post("/evidence", source=source)["total"]


def shown(answer, *names):
    return [tuple(row["cells"][name] for name in names) for row in answer["rows"]]


def test_visited_places_count_days_and_open_their_records(case):
    add_town(case)
    answer = case.get("/places/visited", subjects="[N1]", startDate="2024-03-02")

    assert shown(answer, "address", "position", "days", "records") == [
        ("1 Lake Road", "30.25000, 120.10000", 5, 10),
        ("<b>Office</b>", "30.28000, 120.17000", 5, 10),
        ("Tea house", "30.21000, 120.13000", 5, 5),
        (None, None, 1, 1),
    ]
    assert [opened(case, row["source"]) for row in answer["rows"]] == [10, 10, 5, 1]


def test_a_day_is_told_stop_by_stop_and_a_date_alone_has_no_order(case):
    add_town(case)
    case.add_calls([record(A, B, "2024-03-21", cell="villa")], "dates.csv")
    answer = case.get("/places/movement", subjects="[N1]", day="2024-03-21")

    assert shown(answer, "time", "until", "address") == [
        ("2024-03-21 07:00:00", "2024-03-21 07:00:00", "1 Lake Road"),
        ("2024-03-21 10:00:00", "2024-03-21 11:00:00", "<b>Office</b>"),
        ("2024-03-21 19:00:00", "2024-03-21 19:00:00", "Tea house"),
        ("2024-03-21 22:00:00", "2024-03-21 22:00:00", "1 Lake Road"),
        ("2024-03-21", None, "Hill villa"),
    ]
    assert [opened(case, row["source"]) for row in answer["rows"]] == [1, 2, 1, 1, 1]
    assert shown(case.get("/places/movement"), "time")[0] == ("2024-06-09 07:00:00",)


def test_two_people_are_compared_across_nearby_cells(case):
    add_town(case)
    ada, glen = (subject["handle"] for subject in case.get("/subjects")["records"])
    answer = case.get("/places/compared", subjects=ada, others=glen)

    assert shown(answer, "address", "sameDays", "ourDays", "theirDays")[:3] == [
        ("Tea house", 6, 6, 0),
        ("Tea house, east", 6, 0, 6),
        ("1 Lake Road", 0, 6, 0),
    ]
    assert opened(case, answer["rows"][0]["cellSources"]["sameDays"]) == 12
    assert case.get("/places/compared", subjects=ada, others=glen, endDate="2020-01-01")["total"] == 0
    assert case.get("/places/compared", subjects=ada, others=ada)["total"] == 0
