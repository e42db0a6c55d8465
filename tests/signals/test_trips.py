from datetime import date, datetime, timedelta

import pytest

from tests.signals.small import A, B, C, D, E, X, brief, signals
from tests.support.client import TITLES, as_csv, record

START = date(2024, 1, 1)
NAMES = {A: "张三", B: "李四", C: "王五", D: "赵六", E: "孙七"}
POINTS = {"杭州": (120.15, 30.28), "三亚": (109.51, 18.25), "厦门": (118.09, 24.48), "北京": (116.4, 39.9)}
SANYA, XIAMEN, BEIJING = (
    dict.fromkeys(range(at, at + 3), city) for at, city in ((4, "三亚"), (90, "厦门"), (150, "北京"))
)
STAY_TITLES = ["旅客姓名", "旅馆名称", "城市", "入住时间", "退房时间"]


def add_logs(case, trips, days=200, by="city", timed=True, office=None):
    """A call at work and one at night on every day, in Hangzhou but for the days of `trips`."""
    rows = []
    for at, (own, away) in enumerate(trips.items()):
        for day in range(days):
            city = away.get(day, "杭州")
            for hour, cell in ((10 + at, office or f"work{at}"), (22, f"home{at}")):
                when = datetime(2024, 1, 1, hour) + timedelta(day)
                cell = f"{city}{at}" if day in away else cell
                row = record(own, X, when if timed else when.date(), own_name=NAMES[own], duration=hour, cell=cell)
                longitude, latitude = POINTS[city]
                roaming = [city if day in away else "本地"]
                rows.append(
                    row + {"city": [city], "roaming": roaming, "point": [longitude + at / 50, latitude], "none": []}[by]
                )
    case.upload(
        as_csv(rows, TITLES + {"city": ["通话地点"], "roaming": ["漫游地"], "point": ["经度", "纬度"], "none": []}[by]),
        kind="calls",
    )


def stay(name, first, hotel="海景酒店", city="三亚市"):
    return [name, hotel, city, START + timedelta(first), START + timedelta(first + 2)]


def cells(case, table, *names, **query):
    return [tuple(row["cells"][name] for name in names) for row in case.get(table, **query)["rows"]]


@pytest.mark.parametrize(("by", "timed"), [("city", True), ("roaming", True), ("point", True), ("point", False)])
def test_repeated_trips_are_medium_and_open_their_days(case, by, timed):
    add_logs(case, {A: SANYA | XIAMEN | BEIJING, B: SANYA | XIAMEN, C: {20: "三亚", 91: "北京"}}, by=by, timed=timed)

    assert brief(case, "trip_together") == [("trip_together", "medium", [A], B)]
    (row,) = case.get("/places/trips-together")["rows"]
    figures = [row["cells"][name] for name in ("sharedTrips", "tripCallDays", "separateTrips", "chanceTrips")]
    assert figures == [2, 6, 1, 0.05]
    assert case.post("/evidence", source=row["source"])["total"] == 24


@pytest.mark.parametrize(("contacts", "kinds"), [(0, {"number_swap"}), (50, {"trip_together"})])
def test_nobody_travels_with_the_number_that_they_changed_to(case, contacts, kinds):
    away, rows = XIAMEN | BEIJING, []
    for day in range(200):
        own, name, first = (A, "张三", 0) if day < 60 else (B, "", contacts)
        for at in range(3):
            other, when = f"137000000{first + (3 * day + at) % 12:02}", datetime(2024, 1, 1, 10 + at) + timedelta(day)
            rows.append([*record(own, other, when, own_name=name), away.get(day, "杭州")])
    case.upload(as_csv(rows, [*TITLES, "通话地点"]), kind="calls")
    case.upload(as_csv([stay("张三", 90, city="厦门市"), stay("张三", 150, city="北京市")], STAY_TITLES), kind="stays")

    assert {kind for kind, *_ in brief(case)} & {"number_swap", "trip_together"} == kinds


def test_one_trip_in_ten_days_is_low(case):
    add_logs(case, {A: SANYA, B: SANYA, C: {}}, days=10)
    assert brief(case, "trip_together") == [("trip_together", "low", [A], B)]


def test_the_trips_of_colleagues_are_low_and_say_why(case):
    add_logs(case, {A: SANYA | XIAMEN, B: SANYA | XIAMEN}, office="office")
    (signal,) = signals(case, "trip_together")
    assert (signal["level"], "同事" in signal["tie"]) == ("low", True)


def test_the_trips_of_a_group_are_low(case):
    add_logs(case, dict.fromkeys(NAMES, SANYA | XIAMEN | BEIJING))
    assert {signal["level"] for signal in signals(case, "trip_together")} == {"low"}


def test_two_who_often_go_to_one_city_overlap_by_chance(case):
    add_logs(case, {A: dict.fromkeys(range(0, 200, 5), "北京"), B: dict.fromkeys(range(0, 200, 7), "北京")})
    assert signals(case, "trip_together") == []
    assert cells(case, "/places/trips-together", "sharedTrips", "chanceTrips") == [(6, 5.8)]


@pytest.mark.parametrize("city", ["三亚市", ""])
def test_a_guest_with_a_subjects_name_counts_and_the_signal_says_so(case, city):
    add_logs(case, {A: {}, B: {}}, days=30, by="none")
    case.upload(as_csv([stay("张三", 4, city=city), stay("李四", 4, city=city)], STAY_TITLES), kind="stays")

    (signal,) = signals(case, "trip_together")

    assert (signal["personPhones"], signal["otherPhone"], "仅凭姓名" in signal["reason"]) == ([A], B, True)
    assert case.post("/evidence", source=signal["sources"][0])["total"] == 2
    assert cells(case, "/places/trips-together", "sameHotel", "basis") == [(1, "仅姓名相同")]


def test_a_namesake_is_left_out_where_the_subjects_calls_are_at_home(case):
    add_logs(case, {A: SANYA, B: {}}, days=30)
    case.upload(as_csv([stay("李四", 4)], STAY_TITLES), kind="stays")
    assert signals(case, "trip_together") == []


def test_calls_during_a_stay_give_coordinates_their_city(case):
    add_logs(case, {A: SANYA}, days=30, by="point")
    at_home = [stay(name, 20, "湖畔宾馆", "杭州") for name in ("张三", "吴九")]
    case.upload(as_csv([stay("张三", 4), stay("周八", 4, "椰林宾馆"), *at_home], STAY_TITLES), kind="stays")

    assert cells(case, "/places/away", "city", "callDays", "stays", "home") == [
        ("三亚", 3, 1, "杭州"),
        ("三亚", 0, 1, "杭州"),
    ]
    assert [[party["name"] for party in s["parties"]] for s in signals(case, "trip_together")] == [["张三", "周八"]]


def test_calls_meet_the_journeys_of_somebody_without_a_log(case):
    add_logs(case, {A: SANYA}, days=30)
    rows = [["周八", "2024-01-05", "G1", "杭州东", "三亚站"], ["周八", "2024-01-07", "G2", "三亚站", "杭州东"]]
    case.upload(as_csv(rows, ["乘车人", "乘车日期", "车次", "发站", "到站"]), kind="stays")

    (signal,) = signals(case, "trip_together")

    assert [party["name"] for party in signal["parties"]] == ["张三", "周八"]
    assert cells(case, "/places/away", "city", "firstDay", "lastDay", "callDays", "stays", "home") == [
        ("三亚", "2024-01-05", "2024-01-07", 3, 0, "杭州"),
        ("三亚", "2024-01-05", "2024-01-07", 0, 2, "杭州"),
    ]


def test_usual_places_count_days_and_open_their_records(case):
    add_logs(case, {A: {5: "三亚"}}, days=14)

    answer = case.get("/places/usual")

    found = [(answer["parties"][row["cells"]["place"]]["number"], row["cells"]["days"]) for row in answer["rows"]]
    assert found == [("home0", 13), ("work0", 10)]
    assert [case.post("/evidence", source=row["source"])["total"] for row in answer["rows"]] == [13, 10]


def test_dates_alone_show_no_usual_place(case):
    add_logs(case, {A: {}}, days=14, timed=False)
    assert case.get("/places/usual")["total"] == 0
