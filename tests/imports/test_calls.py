from datetime import datetime

import pytest

from tests.imports.files import ANN, BOB, CAT, DAN, calls, counts, done, names, text, xls, xlsx

TITLES = ["本方号码", "对方号码", "起始时间", "通话时长", "呼叫类型"]
ROWS = [
    [ANN, BOB, "2024-01-02 09:05:07", "83", "主叫"],
    [ANN, CAT, "2024-01-31 23:59:59", "5", "被叫"],
    [ANN, "10086", "2024-02-01 00:00:00", "", "被短"],
]
EXPECTED = [
    (ANN, BOB, "2024-01-02 09:05:07", 1, False, 83),
    (ANN, CAT, "2024-01-31 23:59:59", 2, False, 5),
    (ANN, "10086", "2024-02-01 00:00:00", 2, True, None),
]
TYPED = [[int(a), int(b), datetime.fromisoformat(at), int(s) if s else "", way] for a, b, at, s, way in ROWS]
OPERATOR = [
    ["中国移动通信客户详单"],
    ["客户姓名：张三", "", f"手机号码：{ANN}", "客服电话：10086"],
    [],
    ["序号", "起始时间*", "通信地点", "通信方式", "对方号码", "通信时长", "通信类型"],
    ["1", "2024/1/2 9:05:07", "杭州", "主叫", f"17951{BOB}", "01分23秒", "本地通话"],
    ["", "", "", "", "", "", ""],
    ["2", "2024年1月31日 下午11:59:59", "杭州", "被叫", f"+86{CAT}", "5秒", "国内长途"],
    ["3", "2024/2/1 0:00:00", "杭州", "接收", "057110086", "", "短信"],
    ["合计", "", "", "", "", "1分28秒", ""],
    ["打印时间：2024-03-01 10:00:00"],
]
POLICE = [
    ["己方号码", "己方卡号", "对方号码", "通话日期", "通话时间", "通话时长（s）", "事件类型名称"],
    [f'="{ANN}"', "460001234567890", f"'{BOB}", "20240102", "90507", "00:01:23", "主叫"],
    [f"86{ANN}\t", "460001234567890", f"0086{CAT}\xa0", "20240131", "235959", "5.0", "被叫"],
    [f"{ANN}.0", "460001234567890", "10086", "20240201", "0", "-", "被彩"],
]


def with_times(*times):
    return text([TITLES, *([*row[:2], time, *row[3:]] for row, time in zip(ROWS, times, strict=True))])


SAME = {
    "clean": text([TITLES, *ROWS]),
    "excel utf-8": text([TITLES, *ROWS], "utf-8-sig", delimiter=";"),
    "unicode text": text([TITLES, *ROWS], "utf-16", delimiter="\t"),
    "old mac": text([TITLES, *ROWS], lineterminator="\r"),
    "operator": text(OPERATOR, "gb18030"),
    "operator xls": xls(OPERATOR),
    "police": text(POLICE, "gb18030"),
    "typed xlsx": xlsx(Sheet1=[TITLES, *TYPED]),
    "typed xls": xls([TITLES, *TYPED]),
    "sheets": xlsx(说明=[["仅供参考"]], 一月=[[], TITLES, *ROWS[:1]], 续=ROWS[1:2], 二月=[TITLES, *ROWS[2:]]),
    "paged": text([TITLES, ROWS[0], ["第1页"], ["通话详单"], TITLES, ROWS[1], TITLES, ROWS[2]]),
    "day first": with_times("02/01/2024 09:05:07", "31/01/2024 23:59:59", "01/02/2024 00:00:00"),
    "month first": with_times("1/2/24 9:05:07 AM", "1/31/24 11:59:59 PM", "2/1/24 12:00:00 AM"),
    "offsets": with_times("2024-01-02T01:05:07Z", "2024-01-31T10:59:59-05:00", "2024-01-31 16:00:00 UTC"),
    "numbers": with_times("20240102090507", "1706716799000", "45323.0"),
}


def test_every_layout_gives_the_same_records(ann):
    for name, content in SAME.items():
        case = ann.new_case()
        assert (name, counts(done(case, content)), calls(case)) == (name, (3, 0, 0), EXPECTED)


def test_the_owner_comes_from_the_option_the_title_rows_or_the_name_of_the_file(ann):
    bare = text([TITLES[1:], *(row[1:] for row in ROWS)])
    for options in ({"owner": f"+86 {ANN}"}, {"filename": f"20240301_{ANN}_详单.csv"}):
        case = ann.new_case()
        assert done(case, bare, **options)["owners"] == [ANN]
    done(case, text(OPERATOR), f"{DAN}.csv")
    assert (calls(case), names(case)) == (EXPECTED, {ANN: "张三"})


def test_each_section_of_a_joined_export_keeps_its_own_owner(case):
    done(case, text([[f"手机号码：{ANN}"], TITLES[1:], ROWS[0][1:], [f"手机号码：{DAN}"], TITLES[1:], ROWS[1][1:]]))
    assert [row[:2] for row in calls(case)] == [(ANN, BOB), (DAN, CAT)]


def test_a_new_owner_is_noticed_without_repeated_titles(case):
    done(case, text([[f"手机号码：{ANN}"], TITLES[1:], ROWS[0][1:], ["手机号码", DAN], ROWS[1][1:]]))
    assert [row[:2] for row in calls(case)] == [(ANN, BOB), (DAN, CAT)]


def test_the_last_row_of_a_file_that_was_cut_short_is_rejected(case):
    receipt = done(case, text([TITLES, ROWS[0]]) + f"{ANN},{CAT},2024-01-3".encode())
    assert (counts(receipt), calls(case)) == ((1, 0, 1), EXPECTED[:1])


def test_an_ambiguous_file_fails_and_names_what_settles_it(ann):
    twice = text([[*TITLES, "对端号码"], *([*row, DAN] for row in ROWS)])
    for content, flag, settled, first in [
        (with_times(*["02/01/2024 09:05:07"] * 3), "--date-order", {"dateOrder": "dmy"}, EXPECTED[0][2]),
        (with_times(*["1月2日 09:05:07"] * 3), "--year", {"year": 2024}, EXPECTED[0][2]),
        (text([TITLES[1:], ROWS[0][1:]]), "--owner", {"owner": ANN}, EXPECTED[0][2]),
        (twice, "--map", {"mapping": {"otherNumber": "对方号码"}}, EXPECTED[0][2]),
    ]:
        case = ann.new_case()
        failed = case.upload(content)
        assert (failed["status"], [failed["needs"]], calls(case)) == ("FAILED", list(settled), [])
        assert flag in failed["message"]
        assert failed["needs"] in failed["message"]
        done(case, content, **settled)
        assert calls(case)[0][2] == first


def test_dates_in_two_orders_or_across_a_new_year_are_refused(case):
    mixed = with_times("13/01/2024 09:00", "01/14/2024 09:00", "01/02/2024 09:00")
    assert case.upload(mixed)["needs"] == "dateOrder"
    assert case.upload(with_times("12-30 09:00", "12-31 09:00", "01-02 09:00"), year=2024)["needs"] == "year"


def test_an_offset_in_the_title_beats_the_option_which_beats_the_case(ann):
    for title, zone, start in [("ConnDateTime(UTC)", "UTC", "17:05:07"), ("datetime", "America/New_York", "22:05:07")]:
        case = ann.new_case()
        content = text([["MSISDN", "number", title], ROWS[0][:3]])
        assert done(case, content, timezone="America/New_York")["timezone"] == zone
        assert calls(case)[0][2] == f"2024-01-02 {start}"


def test_times_on_the_day_that_the_clocks_change_keep_their_own_offset(case):
    done(
        case, with_times("2024-03-31 00:30:00", "2024-03-31 01:59:59", "2024-03-31 03:00:00"), timezone="Europe/Berlin"
    )
    assert [row[2][11:] for row in calls(case)] == ["07:30:00", "08:59:59", "09:00:00"]


def test_a_caller_and_callee_file_finds_its_owner_or_counts_for_both(ann):
    rows = [["From", "To", "datetime"], [ANN, BOB, "2024-01-02 09:00:00"], [CAT, f"+86{ANN}", "2024-01-03 09:00:00"]]
    one, both, chosen = ann.new_case(), ann.new_case(), ann.new_case()
    done(one, text([*rows, ["Total", "2", ""]]))
    assert [(*row[:2], row[3]) for row in calls(one)] == [(ANN, BOB, 1), (ANN, CAT, 2)]
    receipt = done(both, text([*rows, [BOB, CAT, "2024-01-04 09:00:00"]]))
    assert (receipt["stored"], len(calls(both))) == (3, 6)
    assert "both parties" in receipt["notes"][0]
    assert counts(done(both, text([*rows, [BOB, CAT, "2024-01-04 09:00:00"]]))) == (0, 3, 0)
    assert counts(done(chosen, text(rows), owner=BOB)) == (1, 0, 1)


def test_android_and_asterisk_logs_are_read(ann):
    android, asterisk = ann.new_case(), ann.new_case()
    log = [[BOB, 1704157507000 + 1000 * at, 0, kind] for at, kind in enumerate((1, 2, 3, 5))]
    done(android, text([["number", "date", "duration", "type"], *log]), owner=ANN)
    assert [row[2:4] for row in calls(android)] == [
        (f"2024-01-02 09:05:{7 + n:02}", w) for n, w in enumerate([2, 1, 2, 2])
    ]
    row = [
        "",
        ANN,
        BOB,
        "c",
        '"A" <1>',
        "SIP/1",
        "SIP/2",
        "Dial",
        "SIP/2,20",
        ROWS[0][2],
        "",
        "",
        90,
        83,
        "ANSWERED",
        "D",
    ]
    done(asterisk, text([row]), "Master.csv", owner=ANN)
    assert calls(asterisk) == EXPECTED[:1]


def test_a_cell_is_the_same_in_decimal_in_hex_and_in_one_column(ann):
    for titles, first, second in [
        (["LAC", "CI"], ["22546", "4660"], ["0", "-1"]),
        (["小区号", "蜂窝号"], ["5812", "1234"], ["0", "1A2B"]),
        (["基站ID"], ["22546|4660"], ["-1"]),
    ]:
        case = ann.new_case()
        done(case, text([TITLES + titles, ROWS[0] + first, ROWS[1] + second]))
        assert [row[3] for row in calls(case, "(select number from place where no = place) as cell")] == [
            "22546|4660",
            None,
        ]


def test_a_mapping_reads_any_layout_and_is_remembered_within_the_case(ann, case):
    def odd(rows):
        return text([["导出"], ["甲", "乙", "何时", "多久", "向"], *rows])

    failed = case.upload(odd(ROWS))
    assert (failed["needs"], failed["titles"][:2], failed["sampleRows"]) == ("mapping", ["甲", "乙"], ROWS)
    mapping = {"ownNumber": "甲", "otherNumber": "乙", "start": "何时", "duration": "#4", "direction": "向"}
    assert "“丙”" in case.upload(odd(ROWS), mapping=mapping | {"start": "丙"})["message"]
    assert done(case, odd(ROWS[:1]), mapping=mapping)["columns"]["duration"] == "多久"
    done(case, odd(ROWS[1:]))
    assert calls(case) == EXPECTED
    assert ann.new_case().upload(odd(ROWS))["status"] == "FAILED"
    assert (
        "nope" in ann.post(f"{case.path}/imports", json={"filename": "a", "mapping": {"nope": "x"}}).json()["message"]
    )


def test_western_names_survive_each_encoding(ann):
    for encoding in ("cp1252", "utf-8", "utf-16-le"):
        case = ann.new_case(region="DE")
        rows = [["number", "other name", "datetime"], ["7", "Jürgen Müller", ROWS[0][2]]]
        done(case, text(rows, encoding), owner="1")
        assert names(case) == {"7": "Jürgen Müller"}


def test_a_file_that_cannot_be_read_whole_stores_nothing(case):
    swallowed = text([TITLES, ROWS[0]]) + b'"' + text(ROWS)
    for content, message in [
        (b"", "empty"),
        (text([TITLES, *ROWS * 4000]) + swallowed, "Row 12004 opens"),
        (swallowed, "Row 3 opens a quotation mark"),
        (xlsx(Sheet1=[TITLES, *ROWS])[:-200], "damaged"),
        (xlsx(a=[TITLES, *ROWS], b=[["x", "y", "z"], *(row[:3] for row in ROWS[:2])]), "The sheet “b”"),
        (b"<html><table></table></html>", "No table"),
        (b"\n" * 10_000_002, "10,000,000 rows"),
        (b"x" * 2**21, "longer than 250,000 characters"),
        (bytes(range(256)) * 9, "encoding"),
        (text([["交易卡号", "交易时间", "交易金额"], ["1", ROWS[0][2], "5"]]), "looks like a file of transfers"),
    ]:
        receipt = case.upload(content, kind="calls")
        assert (receipt["status"], calls(case)) == ("FAILED", [])
        assert message in receipt["message"]


@pytest.mark.parametrize("save", [text, lambda rows: xlsx(Sheet1=rows)])
def test_each_bad_row_is_rejected_with_its_number_and_reason(case, save):
    bad = {
        "digits are lost": [ANN, "1.38E+10", *ROWS[0][2:]],
        "not a date": [ANN, BOB, "2024-02-30 10:00:00", "1", "主叫"],
        "not a duration": [*ROWS[0][:3], "long", "主叫"],
        "neither a call nor a text": [*ROWS[0][:4], "上网"],
        "error stands in place": [ANN, "#REF!", *ROWS[0][2:]],
        "本方号码 is empty": ["", *ROWS[0][1:]],
        "起始时间 is empty": [ANN],
    }
    receipt = done(case, save([[], TITLES, *ROWS, *bad.values()]))
    assert counts(receipt) == (3, 0, 7)
    assert [problem["row"] for problem in receipt["problems"]] == list(range(6, 13))
    assert all(reason in problem["reason"] for reason, problem in zip(bad, receipt["problems"], strict=True))
    assert case.get("/parties", kind="phone")["total"] == 4
