from datetime import datetime

from tests.imports.files import counts, done, text, transfers, xlsx

MINE, THEIRS = "6222020200001111222", "6217000010002222333"
TITLES = ["交易卡号", "交易时间", "收付标志", "交易金额", "对方账号", "摘要"]
ROWS = [
    [MINE, "2024-01-02 09:05:07", "出", "1234.50", THEIRS, "货款"],
    [MINE, "2024-01-13 10:00:01", "进", "0.10", "", ""],
]
EXPECTED = [(MINE, THEIRS, ROWS[0][1], "-1234.50", "货款"), (MINE, "", ROWS[1][1], "0.10", None)]


def varied(titles, first, second, **dialect):
    rows = [[*row[:2], *cells, *row[4:]] for row, cells in zip(ROWS, (first, second), strict=True)]
    return text([[*TITLES[:2], *titles, *TITLES[4:]], *rows], **dialect)


def test_every_bank_layout_gives_the_same_transfers(ann):
    disclosure = [
        ["查询卡号", "交易卡号", "交易账号", "记账日期", "交易日期", "交易时间", "借贷标志",
         "交易金额", "交易对手账卡号", "摘要说明", "附言"],
        [MINE, f"{MINE}\t", "0200", "20240103", "20240102", "090507", "D", "1,234.50", f"{THEIRS}\t", "货款", "货款"],
        [MINE, "", MINE, "20240114", "20240113", "100001", "C", ".1", "-", "", ""],
    ]  # fmt: skip
    statement = [
        [f"卡号：{MINE}", "户名：张三"],
        ["交易时间", "借方发生额", "贷方发生额", "对方帐号", "摘要"],
        [datetime(2024, 1, 2, 9, 5, 7), 1234.5, 0, "6217 0000 1000 2222 333", "货款"],
        [datetime(2024, 1, 13, 10, 0, 1), "", 0.1, "", ""],
        ["合计", 1234.5, 0.1],
    ]
    for at, content in enumerate([
        text([TITLES, *ROWS]),
        text(disclosure, "gb18030"),
        xlsx(明细=statement),
        varied(["金额(元)"], ["-¥1,234.50"], ["+0.10"]),
        varied(["发生额"], ["(1.234,50)"], ["0,1"], delimiter=";"),
        varied(["借贷方向", "交易金额(分)"], ["借", "123450"], ["贷", "10"]),
        varied(["收/支", "金额"], ["支出", "-1234.5"], ["收入", "0.1"]),
    ]):  # fmt: skip
        case = ann.new_case()
        assert (at, counts(done(case, content, kind="transfers")), transfers(case)) == (at, (2, 0, 0), EXPECTED)


def test_an_amount_that_reads_two_ways_needs_the_decimal_mark(case):
    content = varied(["金额"], ["1.234"], ["5"])
    assert case.upload(content, kind="transfers")["needs"] == "decimal"
    done(case, content, kind="transfers", decimal=",", positive="in")
    assert transfers(case)[0][3] == "1234.00"


def test_rows_that_moved_no_money_or_lost_digits_are_rejected(case):
    bad = {
        "failed": [*ROWS[0], "失败", "人民币"],
        "no record": [MINE, "", "", "", "", "无交易记录", "", ""],
        "digits are lost": [*ROWS[0][:4], float(THEIRS), "", "成功", "CNY"],
    }
    content = xlsx(Sheet1=[[*TITLES, "交易状态", "币种"], [*ROWS[0], "成功", "CNY"], *bad.values()])
    receipt = done(case, content, kind="transfers")
    assert all(reason in problem["reason"] for reason, problem in zip(bad, receipt["problems"], strict=True))
    assert transfers(case) == EXPECTED[:1]


def test_a_reversal_cancels_its_entry_also_from_another_file(case):
    done(case, text([TITLES, ROWS[0], ROWS[0]]), kind="transfers")
    red = done(case, text([TITLES, [MINE, "2024-01-02 11:00:00", "出", "-1234.50", THEIRS, "冲正"]]), kind="transfers")
    assert [row[3:] for row in transfers(case, "amount::text, reversed_in is not null as reversed")] == [
        ("-1234.50", False),
        ("-1234.50", True),
        ("1234.50", True),
    ]
    case.post(f"/imports/{red['id']}/undo")
    assert [row[4] for row in transfers(case, "amount, reversed_in is not null as reversed")] == [False, False]


def test_statements_overlap_unless_their_serials_differ(case):
    def statement(time, serial):
        return text([[*TITLES, "流水号"], [MINE, time, *ROWS[0][2:], serial]])

    files = [(ROWS[0][1], "007"), ("2024/1/2 9:05", "7"), ("2024-01-02", "7.1E+17"), (ROWS[0][1], "008")]
    assert [done(case, statement(*file), kind="transfers")["stored"] for file in files] == [1, 0, 0, 1]


def test_every_name_in_a_statement_is_known_for_redaction(case):
    rows = [[*TITLES, "户名", "对方户名"], [*ROWS[0], "张三", "Li Si"], [*ROWS[1], "张三", "王五"]]
    done(case, text(rows), kind="transfers")
    assert sorted(case.scope.values("select folded from known_name")) == ["li si", "张三", "王五"]


def test_an_amount_with_an_exponent_counts_only_if_it_shows_its_cents(case):
    rows = [["1", "2024-01-02 09:05:07", amount] for amount in ("1.250050E+04", "-1.234567891E7", "1.25E+04")]
    receipt = done(case, text([["交易卡号", "交易时间", "交易金额"], *rows]), kind="transfers")
    assert [row[3] for row in transfers(case)] == ["-12345678.91", "12500.50"]
    assert [problem["row"] for problem in receipt["problems"]] == [4]
