"""Columns by title and by content, and the questions that an import asks where two readings fit."""

import io

import pytest
import xlsxwriter

from tests.imports.files import ANN, BOB, CAT, DAN, calls, counts, done, names, text, xlsx

FIRST, SECOND = "2024-03-01 09:00:00", "2024-03-02 10:00:00"
TWO_CALLS = [(ANN, BOB, FIRST, 1, False, 60), (ANN, CAT, SECOND, 2, False, 30)]
TITLES = ["本方号码", "对方号码", "起始时间", "呼叫类型", "通话时长"]
ROWS = [[ANN, BOB, FIRST, "主叫", "60"], [ANN, CAT, SECOND, "被叫", "30"]]
IMEI = "990000000000010"
CELL_AND_HANDSET = (
    "(select number from place where no = place) as cell, (select number from handset where no = handset)"
)


def lines(*rows):
    return "\n".join([*rows, ""]).encode()


def test_other_titles_are_all_read(case):
    receipt = done(
        case,
        lines(
            "本方号码,对方号码,通话时间,主被叫标识,通话秒数,基站编号,终端串号,对方名称,话费",
            f"{ANN},{BOB},{FIRST},主叫,60,4411,{IMEI},虚构乙,0.1",
            f"{ANN},{CAT},{SECOND},被叫,30,4412,{IMEI},虚构丙,0",
        ),
    )
    assert (calls(case), names(case)) == (TWO_CALLS, {BOB: "虚构乙", CAT: "虚构丙"})
    assert [row[3:] for row in calls(case, CELL_AND_HANDSET)] == [
        ("4411", IMEI[:14]),
        ("4412", IMEI[:14]),
    ]
    assert receipt["unusedColumns"] == ["话费"]
    assert [note for note in receipt["notes"] if "对方名称" in note and "Other name" in note]


def test_unknown_titles_are_found_under_a_heading(case):
    content = lines(
        "导出人：虚构庚,导出日期：2024年7月1日,部门：虚构支队",
        "流水,发生于,联络对象,进出,用时",
        f"1,{FIRST},{BOB},主叫,60",
        f"2,{SECOND},{CAT},被叫,30",
    )
    asked = case.upload(content)
    assert (asked["needs"], asked["titles"]) == ("owner", ["流水", "发生于", "联络对象", "进出", "用时"])
    assert done(case, content, owner=ANN)["unusedColumns"] == ["流水"]
    assert calls(case) == TWO_CALLS


LAYOUTS = {
    "values alone": ["本方号码,甲,乙,丙,时长", f"{ANN},{BOB},{FIRST},主叫,60", f"{ANN},{CAT},{SECOND},被叫,30"],
    "two rows as text": ["本方,对方,通话,,", "号码,号码,时间,类型,时长", *map(",".join, ROWS)],
    "a row of units": [
        "本端,联络对象,发生于,进出,用时",
        ",,,,分钟",
        f"{ANN},{BOB},{FIRST},主叫,1",
        f"{ANN},{CAT},{SECOND},被叫,0.5",
    ],
    "two languages": [",".join(TITLES), "Own,Peer,Begin,Way,Secs", *map(",".join, ROWS)],
    "two rows on each page": [
        row for call in ROWS for row in ("本方,对方,通话,,", "号码,号码,时间,类型,时长", ",".join(call))
    ],
    "unknown titles on each page": [row for call in ROWS for row in ("本端,联络对象,发生于,进出,用时", ",".join(call))],
    "a duration called a time": ["本方号码,对方号码,开始时间,呼叫类型,通话时间", *map(",".join, ROWS)],
    "the own number called the caller": ["主叫号码,被叫号码,起始时间,呼叫类型,通话时长", *map(",".join, ROWS)],
    "a tariff titled as a type": [
        "对方号码,本方号码,call_type,call_method,呼叫起始,通话分钟数",
        f"{BOB},{ANN},本地,主叫话单,{FIRST},1",
        f"{CAT},{ANN},长途,被叫话单,{SECOND},0.5",
    ],
    "an Indian operator": [
        "Target No,Call Type,B Party No,LRN No,Date,Time,Dur(s),Call Fow No,SMSC No",
        f"'{ANN}',OUT,'{BOB}',3104,2024-03-01,09:00:00,60,-,-",
        f"'{ANN}',IN,'{CAT}',3104,2024-03-02,10:00:00,30,{DAN},-",
    ],
    "a switchboard": [
        "Calling Party,Dialed Digits,Setup Time,Disconnect Time,Ring Secs,Talk Secs",
        f"{ANN},{BOB},{FIRST},2024-03-01 09:01:05,5,60",
        f"{CAT},{ANN},{SECOND},2024-03-02 10:00:37,7,30",
    ],
}


def test_each_layout_is_read_with_no_help(ann):
    for name, rows in LAYOUTS.items():
        case = ann.new_case()
        assert (name, counts(done(case, lines(*rows))), calls(case)) == (name, (2, 0, 0), TWO_CALLS)


@pytest.mark.parametrize(
    "rows",
    [
        ["甲,乙,起始时间,时长", f"{ANN},{BOB},{FIRST},60", f"{DAN},{CAT},{SECOND},30"],
        ["对方号码,甲,乙,时长", f"{BOB},{FIRST},{SECOND},60"],
        ["A Party,B Party,Start,Duration", f"{ANN},{BOB},{FIRST},60"],
        ["对方号码,起始时间,甲,乙", f"{BOB},{FIRST},{IMEI},860000000000011"],
        ["对方号码,起始时间,甲", f"{BOB},{FIRST},{ANN}", f"{CAT},{SECOND},{DAN}"],
        ["Phone Number,Start,Duration,Dialed Number", f"{ANN},{FIRST},60,{BOB}"],
        ["对方号码,首次通话时间,时长", f"{BOB},{FIRST},600"],
        ["用户号码,开户日期,联系人电话", f"{ANN},2020-01-01,{BOB}"],
    ],
    ids=["numbers", "times", "A party", "handsets", "owners", "a plain number", "a summary", "a subscriber"],
)
def test_where_two_readings_fit_or_none_it_asks(case, rows):
    receipt = case.upload(lines(*rows), owner=ANN)
    assert (receipt["needs"], receipt["titles"], calls(case)) == ("mapping", rows[0].split(","), [])


@pytest.mark.parametrize(
    "titles",
    [
        ["对方号码,起始时间,对方IMEI,对方基站"],
        ["对方号码,起始时间,IMEI(对方),基站ID(对方)"],
        [",通话,对方,", "对方号码,时间,IMEI,CI"],
    ],
)
def test_the_other_sides_handset_and_cell_are_not_the_owners(case, titles):
    receipt = done(case, lines(*titles, f"{BOB},{FIRST},{IMEI},4411"), owner=ANN)
    assert (len(receipt["unusedColumns"]), calls(case, "place, handset")[0][3:]) == (2, (0, 0))


def test_a_first_record_that_is_mostly_words_is_not_taken_for_titles(case):
    assert counts(done(case, lines("other party,date,type", "Bank,15 Jan 2024,Incoming"), owner=ANN)) == (1, 0, 0)


def merged_workbook(texts_sheet):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet("通话详单")
        for cells, title in {
            "B1:C1": "本方",
            "D1:E1": "对方",
            "F1:H1": "通话",
            "B3:B4": ANN,
            "C3:C4": "虚构甲",
        }.items():
            sheet.merge_range(cells, title)
        sheet.write_row("B2", ["号码", "姓名", "号码", "姓名", "时间", "类型", "时长"])
        sheet.write_row("D3", [BOB, "虚构乙", FIRST, "主叫", 60])
        sheet.write_row("D4", [CAT, "虚构丙", SECOND, "被叫", 30])
        sheet = book.add_worksheet(texts_sheet)
        sheet.write_row("A1", ["发送时间", "收发类型", "接收号码"])
        sheet.write_row("A2", ["2024-03-03 08:00:00", "发送", BOB])
    return out.getvalue()


def test_merged_cells_and_a_sheet_of_texts_are_one_owners(case):
    assert case.upload(merged_workbook("李四"))["needs"] == "owner"
    assert counts(done(case, merged_workbook("短信详单"))) == (3, 0, 0)
    assert calls(case) == [*TWO_CALLS, (ANN, BOB, "2024-03-03 08:00:00", 1, True, None)]
    assert names(case) == {ANN: "虚构甲", BOB: "虚构乙", CAT: "虚构丙"}


def test_a_record_merged_over_two_lines_is_one_record(case):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [*TITLES, "备注"])
        for at, cell in enumerate(ROWS[0]):
            sheet.merge_range(1, at, 2, at, cell)
        sheet.write_column(1, 5, ["第一行", "第二行"])
    done(case, out.getvalue())
    assert calls(case) == TWO_CALLS[:1]


def with_codes(*codes):
    return text([TITLES, *([*row[:3], code, row[4]] for row, code in zip(ROWS, codes, strict=False))])


def test_codes_are_asked_once_and_remembered_until_the_import_is_undone(ann, case):
    asked = case.upload(with_codes("01", "02"))
    (question,) = asked["codeQuestions"]
    assert (asked["needs"], question["field"], question["values"]) == ("codes", "direction", ["01", "02"])
    assert {"value": "out", "label": "Outgoing call"} in question["meanings"]
    done(case, with_codes("01"), codes={"direction": {"01": "out", "02": "in"}})
    assert counts(done(case, with_codes("1", "2"))) == (1, 1, 0)
    assert calls(case) == TWO_CALLS
    assert case.upload(with_codes("01", "03"))["codeQuestions"][0]["values"] == ["01", "02", "03"]
    assert counts(done(case, with_codes("01", "03"), codes={"direction": {"03": "skip"}})) == (0, 1, 1)
    other = ann.new_case()
    first = done(other, with_codes("01"), codes={"direction": {"01": "out"}})
    other.post(f"/imports/{first['id']}/undo")
    assert other.upload(with_codes("01"))["needs"] == "codes"
    refused = ann.post(f"{case.path}/imports", json={"filename": "a", "codes": {"direction": {"01": "up"}}})
    assert "textOut" in refused.json()["message"]


def test_numbered_types_are_androids_only_in_an_android_log(case):
    assert case.upload(lines("number,start,type", f"{BOB},{FIRST},1"), owner=ANN)["needs"] == "codes"


def test_each_sheet_has_its_mapping_and_changing_one_column_keeps_the_others(case):
    odd = ["甲", "乙", "何时", "向", "多久"]
    book = xlsx(一=[TITLES, ROWS[0]], 二=[odd, ROWS[1]], 三=[odd, [ANN, DAN, "2024-03-05 10:00:00", "主叫", "5"]])
    asked = case.upload(book)
    assert [layout["sheet"] for layout in asked["layouts"]] == ["一", "二"]
    assert asked["layouts"][1]["columns"] == {"direction": "向", "start": "何时"}
    done(case, book, sheetMappings={"二": {"ownNumber": "#1", "otherNumber": "#2"}})
    assert [row[1:] for row in calls(case, "duration")] == [
        (BOB, FIRST, 60),
        (CAT, SECOND, None),
        (DAN, "2024-03-05 10:00:00", None),
    ]
    later = done(case, text([odd, [ANN, DAN, "2024-04-05 10:00:00", "被叫", "9"]]), mapping={"duration": "多久"})
    assert (later["unusedColumns"], calls(case)[-1]) == ([], (ANN, DAN, "2024-04-05 10:00:00", 2, False, 9))
    assert "“四”" in case.upload(book, sheetMappings={"四": {"duration": "多久"}})["message"]
    assert "“多长”" in case.upload(book, mapping={"duration": "多长"})["message"]


def test_an_other_side_that_cannot_be_read_stops_and_asks(case):
    content = lines("交易日期,金额,对方那一栏", "2024-01-02,-500,虚构乙")
    asked = case.upload(content, kind="transfers", owner="6222020200001111222")
    assert (asked["needs"], "“对方那一栏”" in asked["message"]) == ("mapping", True)
    receipt = done(case, content, kind="transfers", owner="6222020200001111222", mapping={"otherName": ""})
    assert receipt["unusedColumns"] == ["对方那一栏"]


def test_the_legs_of_a_queued_call_count_once(case):
    legs = [
        ("1709254800.1", BOB, "101", FIRST, 0),
        ("1709254800.1", BOB, "102", FIRST, 0),
        ("1709254800.1", BOB, "103", "2024-03-01 09:00:15", 60),
        ("1709254800.1", BOB, "104", "2024-03-01 09:01:15", 20),
        ("1709344800.7", CAT, "600", SECOND, 0),
        ("1709344800.7", CAT, "600", SECOND, 0),
        ("1709344830.9", CAT, "600", "2024-03-02 10:00:30", 0),
    ]
    content = text([["linkedid", "src", "dst", "calldate", "billsec"], *legs])
    first = done(case, content)
    assert counts(first) == (4, 3, 0)
    assert [(row[1], row[5]) for row in calls(case) if row[0] in (BOB, CAT)] == [
        ("103", 60),
        ("104", 20),
        ("600", 0),
        ("600", 0),
    ]
    assert counts(second := done(case, content)) == (0, 7, 0)
    case.post(f"/imports/{first['id']}/undo")
    assert counts(case.get(f"/imports/{second['id']}")) == (4, 3, 0)
