"""Layouts that are easy to read wrongly without noticing."""

import pytest

from casewise.domain.numbers import account_in, number_in
from tests.imports.files import ANN, BOB, CAT, calls, counts, done, transfers

CARD, OTHER = "6222020200001111222", "6222020200003333444"
ENDS = "本方号码,对方号码"


def table(titles, *rows, above=""):
    return "\n".join([above, f"{ENDS},{titles}", *(f"{ANN},{BOB},{row}" for row in rows), ""]).encode()


def starts(case):
    return [row[2] for row in calls(case)]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (table("Start (+00:00)", "2024-01-13 01:05:07"), {}),
        (table("Start (America/Los_Angeles)", "2024-01-12 17:05:07"), {}),
        (table("Start (PST)", "2024-01-12 17:05:07"), {"timezone": "America/Los_Angeles"}),
        (table("Start,Time Zone", "2024-01-13 01:05:07,UTC"), {}),
        (table("Start (UTC),Time Zone", "2024-01-13 01:05:07,-05:00"), {}),
        (table("Start", "2024-01-13 01:05:07", above="All times UTC"), {}),
        (table("Start", "2024-01-12 20:05:07 EST"), {"timezone": "America/New_York"}),
        (table("Date,Time", "2024-01-12,20:05:07 EST"), {"timezone": "America/New_York"}),
        (table("Start", "Sat Jan 13 09:05:07 CST 2024"), {}),
        (table("Start", "Sat Jan 13 02:05:07 +0100 2024"), {}),
        (table("Start", "1705107907000000"), {}),
    ],
)
def test_a_zone_counts_wherever_the_file_states_it(case, content, options):
    done(case, content, **options)
    assert starts(case) == ["2024-01-13 09:05:07"]


def test_each_row_is_read_in_the_zone_beside_it(case):
    done(case, table("Start,UTC offset", "2024-01-13 01:00:00,-05:00", "2024-07-13 01:00:00,-0400"))
    assert starts(case) == ["2024-01-13 14:00:00", "2024-07-13 13:00:00"]


@pytest.mark.parametrize(
    ("content", "needs"),
    [
        (table("Start (PST)", "2024-01-13 01:05:07"), "timezone"),
        (table("Start", "2024-01-13 01:05:07 EST"), "timezone"),
        (table("Start,UTC offset", "2024-01-13 01:05:07,-300"), "timezone"),
        (table("timestamp", "184", "3920", "45000", "86400"), "mapping"),
        (f"经办人 {CAT}\n对方号码,起始时间\n{BOB},2024-01-13 01:05:07\n".encode(), "owner"),
    ],
)
def test_what_cannot_be_known_fails_and_names_the_option(case, content, needs):
    receipt = case.upload(content, f"{ANN}.csv")
    assert (receipt["status"], receipt["needs"]) == ("FAILED", needs)
    assert needs in receipt["message"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (("905", "1430"), ("09:05:00", "14:30:00")),
        (("905", "143000"), ("00:09:05", "14:30:00")),
        (("9", "14"), ("09:00:00", "14:00:00")),
    ],
)
def test_the_longest_number_in_a_time_column_shows_its_form(case, written, read):
    done(case, table("通话日期,通话时间", *(f"20240102,{clock}" for clock in written)))
    assert starts(case) == [f"2024-01-02 {clock}" for clock in read]


@pytest.mark.parametrize(
    ("title", "cell", "seconds"), [("duration_ms", 83000, 83), ("Minutes", 3, 180), ("Duration (hh:mm)", "1:02", 3720)]
)
def test_a_duration_is_in_the_unit_of_its_title(case, title, cell, seconds):
    done(case, table(f"start,{title}", f"2024-01-02 09:05,{cell}"))
    assert calls(case)[0][-1] == seconds


def test_a_tariff_or_a_carriers_word_does_not_lose_a_call(case):
    kinds = ["主叫,5G高清", "mSTerminating,", "未接通,"]
    done(case, table("起始时间,通信方式,通信类型", *(f"2024-01-02 09:0{n},{kind}" for n, kind in enumerate(kinds))))
    assert [row[3] for row in calls(case)] == [1, 2, 0]


def test_androids_messages_are_texts_and_its_drafts_are_not_records(case):
    receipt = done(case, table("date,type,body", "1704157507000,2,hello", "1704157607000,3,draft"))
    assert counts(receipt) == (1, 0, 1)
    assert calls(case)[0][3:5] == (1, True)


def test_a_row_number_is_not_taken_for_the_other_party(case):
    done(case, b"Number From To timestamp\n1 7 8 1704157507\n2 9 7 1704157607\n")
    assert [row[:2] for row in calls(case)] == [("7", "8"), ("7", "9")]


def test_from_and_to_on_a_phone_bill_are_places(case):
    done(case, f"Date,Number,From,To\n2024-01-02 09:05,{BOB},Leeds,York\n".encode(), owner=ANN)
    assert calls(case)[0][:2] == (ANN, BOB)


def test_a_number_is_the_same_with_a_name_or_a_scheme():
    assert {number_in(cell, "CN") for cell in (f"{BOB}（李四）", f"tel:+86{BOB}", f"sip:{BOB}@ims.example")} == {BOB}


def test_an_exponent_that_kept_every_digit_loses_nothing():
    assert number_in("1.3900002222E+10", "CN") == BOB


def test_a_card_whose_last_digits_became_zeros_is_refused():
    with pytest.raises(ValueError, match="digits are lost"):
        account_in("6222020200001110000")


@pytest.mark.parametrize(
    ("above", "titles", "out", "into"),
    [
        ("", "金额,交易类型", "500,转出", "300,转入"),
        ("", "amount,type", "500,Debit", "300,Credit"),
        ("", "amount,cleared", "-500,C", "300,C"),
        ("", "amount", "500.00 DR", "300.00 CR"),
        ("", "记账金额(收入),记账金额(支出)", ",500", "300,"),
        ("", "交易金额（单位：分）", "-50000", "30000"),
        ("单位：万元", "交易金额", "-0.05", "0.03"),
        ("", "金额,付款账号,收款账号", f"500,{CARD},{OTHER}", f"300,{OTHER},{CARD}"),
    ],
)
def test_money_keeps_its_direction_and_unit(case, above, titles, out, into):
    content = f"{above}\n交易日期,{titles}\n2024-01-02,{out}\n2024-01-03,{into}\n"
    done(case, content.encode(), kind="transfers", owner=CARD)
    assert [(row[0], row[3]) for row in transfers(case)] == [(CARD, "-500.00"), (CARD, "300.00")]
