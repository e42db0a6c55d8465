"""Cells, addresses, coordinates and cities, from call files and from tables of cells."""

import random

import pytest

from casewise.domain.allocation import city_or_code_in
from tests.imports.files import ANN, BOB, CAT, DAN, calls, counts, done, text

CELL = "(select number from place where no = place) as cell"
START = "2024-03-01 10:00:00"


def at(titles, *rows, own=ANN):
    made = ([own, CAT, f"2024-03-01 10:{minute:02}:00", *row] for minute, row in enumerate(rows))
    return text([["本方号码", "对方号码", "起始时间", *titles], *made])


def places(case):
    sql = "select number, address, city, latitude, longitude from place where mentioned order by no"
    return [tuple(row.values()) for row in case.scope.rows(sql)]


HEX = at(["LAC", "CI"], ["5713", "2210"], ["57A3", "1B2C"])
NO_LETTER = at(["LAC", "CI"], ["5713", "2210"], own=BOB)
DECIMAL = at(["CGI"], ["460-00-22291-8720"], own=DAN)


@pytest.mark.parametrize(
    "order", [(HEX, NO_LETTER, DECIMAL), (NO_LETTER, HEX, DECIMAL), (DECIMAL, NO_LETTER, HEX)], ids="123"
)
def test_one_cell_is_one_place_whichever_file_comes_first(case, order):
    for content in order:
        done(case, content)
    cells = [row[3] for row in calls(case, "place") if row[2] == START]
    assert (len(cells), len(set(cells)), len(places(case))) == (3, 1, 2)


def test_cells_in_hex_and_in_decimal_agree(case):
    rng = random.Random(3)
    cells = [(rng.randrange(0x1000, 0xFFFF), rng.randrange(1, 0xFFFFFFF)) for _ in range(40)] + [(0x12E4, 0x1E10)]
    done(case, at(["LAC", "CI"], *cells))
    done(case, at(["基站ID"], *([f"{area:X}-{cell:X}"] for area, cell in cells), own=BOB))
    assert [place[0] for place in places(case)] == [f"{area}|{cell}" for area, cell in cells]


def test_a_call_keeps_its_address_coordinates_and_city_also_without_a_cell(case):
    titles = ["LAC", "CI", "基站地址", "经度", "纬度", "通话地点", "对方归属地"]
    receipt = done(
        case,
        at(
            titles,
            ["22291", "8720", "虚构路1号", "120.15", "30.25", "浙江省杭州市", "北京"],
            ["", "", "虚构大厦", "", "", "0574", "北京"],
            ["", "", "", "30.5", "121.5", "", ""],
            ["0", "0", "", "0", "0", "上海市", ""],
            ["", "", "", "东边", "北边", "本地", ""],
        ),
    )
    assert places(case) == [
        ("22291|8720", "虚构路1号", "杭州", 30.25, 120.15),
        ("虚构大厦", "虚构大厦", "宁波", None, None),
        ("30.50000,121.50000", None, None, 30.5, 121.5),
    ]
    assert [row[3] for row in calls(case, "city")] == ["杭州", "宁波", None, "上海", None]
    assert (counts(receipt), receipt["unusedColumns"]) == ((5, 0, 0), ["对方归属地"])
    assert ["WGS-84" in note for note in receipt["notes"]] == [True, False]


@pytest.mark.parametrize(
    ("titles", "row", "options"),
    [
        (["经纬度"], ["116.397470,39.908823"], {"coordinates": "gcj02"}),
        (["百度经度", "百度纬度"], ["116.403844", "39.915166"], {}),
        (["lat", "lon"], ["39°54′26.7″N", "116°23′28.4″E"], {}),
    ],
)
def test_coordinates_are_kept_in_one_system(case, titles, row, options):
    done(case, at(["CI", *titles], ["4411", *row]), **options)
    assert places(case)[0][3:] == pytest.approx((39.90742, 116.39123), abs=5e-5)


def test_a_table_of_cells_outranks_calls_and_undo_takes_it_back(case):
    table = text(
        [
            ["LAC", "CI", "地址", "地市", "经度", "纬度"],
            ["5713", "2210", "乙路", "杭州市", "120.2", "30.2"],
            ["57A3", "1", "丙路", "", "", ""],
            ["", "", "丁路", "", "", ""],
        ]
    )
    listed = done(case, table, kind="places")
    assert (counts(listed), places(case)) == ((2, 0, 1), [])
    made = done(case, at(["LAC", "CI", "基站地址"], ["22291", "8720", "甲路"]))
    assert places(case) == [("22291|8720", "乙路", "杭州", 30.2, 120.2)]
    again = done(case, table, kind="places")
    assert counts(again) == (0, 2, 1)
    for receipt in (listed, again):
        case.post(f"/imports/{receipt['id']}/undo")
    assert places(case) == [("22291|8720", "甲路", None, None, None)]
    case.post(f"/imports/{made['id']}/undo")
    assert case.scope.value("select count(*) from place where mentioned or address is not null") == 0


def test_a_cell_that_a_file_puts_in_two_towns_gets_no_position(case):
    receipt = done(case, at(["CI", "经度", "纬度"], ["4411", "120.1", "30.2"], ["4411", "121.5", "31.2"]))
    assert places(case) == [("4411", None, None, None, None)]
    assert "far apart" in receipt["notes"][-1]


def test_the_cell_of_an_incoming_row_is_the_callees(case):
    titles = ["主叫号码", "被叫号码", "起始时间", "呼叫类型", "CI"]
    done(case, text([titles, [ANN, BOB, START, "主叫", "11"], [CAT, DAN, START, "被叫", "22"]]))
    assert {row[0]: row[3] for row in calls(case, CELL)} == {ANN: "11", BOB: None, CAT: None, DAN: "22"}


def test_each_end_of_a_call_gets_its_own_cell_and_handset(case):
    titles = ["主叫号码", "被叫号码", "起始时间", "主叫LAC", "主叫CI", "被叫LAC", "被叫CI", "被叫IMEI"]
    done(case, text([titles, [ANN, BOB, START, "100", "11", "200", "22", "860000000000011"]]))
    assert [(row[0], *row[3:]) for row in calls(case, f"{CELL}, handset")] == [(ANN, "100|11", 0), (BOB, "200|22", 1)]


def test_a_long_cell_id_alone_is_the_same_in_either_base(case):
    for own, cells in {ANN: ["1234567"], BOB: ["1234567", "12AB567"], DAN: ["19088743", "19576167"]}.items():
        done(case, at(["ECI"], *([cell] for cell in cells), own=own))
    assert len(places(case)) == 2


@pytest.mark.parametrize(
    ("city", "spellings"),
    [
        ("杭州", ["杭州", "杭州市", "浙江杭州", "浙江省杭州市西湖区", "浙江.杭州", "0571", "571"]),
        ("北京", ["北京市", "010", "北京市海淀区"]),
        ("吉林", ["吉林市", "吉林省吉林市", "吉林吉林"]),
        (None, ["浙江", "吉林省", "本地", "国内漫游", "内地", "-", "12345"]),
    ],
)
def test_a_city_has_one_name(city, spellings):
    assert {city_or_code_in(spelling, "CN") for spelling in spellings} == {city}


def test_a_party_shows_where_its_number_was_allocated_or_where_it_is(ann):
    case = ann.new_case(language="en")
    done(case, at(["CI", "基站地址", "经纬度"], ["4411", "虚构路1号", "120.15,30.25"], own="13857100000"))
    assert case.get("/parties/[N1]")["allocated"] == {"area": "Hangzhou, Zhejiang", "carrier": "China Mobile"}
    assert case.get("/parties/[L1]")["site"] == {
        "address": "虚构路1号",
        "city": None,
        "latitude": 30.25,
        "longitude": 120.15,
    }
