from tests.imports.files import done, text
from tests.support.analysis import LI, WANG, ZHANG, night_calls, two_contacts
from tests.support.client import record

OWN, PAYER = "6222020200001111111", "6222020200002222222"


def requests(case):
    """Each row's cells, by its number, with the count of the records that it opens."""
    table = case.get("/coverage/requests")
    return [
        {name: cell for name, cell in row["cells"].items() if cell is not None and name not in ("holder", "records")}
        | {"party": table["parties"][row["cells"]["party"]]["number"]}
        | ({"opens": case.post("/evidence", source=row["source"])["total"]} if row["source"] else {})
        for row in table["rows"]
    ]


def monthly(own, months, calls, other="10086"):
    return [record(own, other, f"2024-{month:02}-{day + 10} 10:00:00") for month in months for day in range(calls)]


def test_an_empty_case_lacks_nothing(case):
    assert requests(case) == []


def test_empty_months_are_a_gap_only_in_a_log_that_is_otherwise_busy(case):
    case.add_calls(monthly(ZHANG, [1, 2, 5, 6], 8) + monthly(LI, [1, 2, 5, 6], 1))

    assert [row["cells"]["gaps"] for row in case.get("/subjects/coverage")["rows"]] == ["2024-03 ~ 2024-04"] * 2
    [gap] = requests(case)
    assert (gap["party"], gap["period"], gap["missingMonths"], gap["opens"]) == (ZHANG, "2024-03 ~ 2024-04", 2, 16)


def test_a_log_that_ends_before_the_others_or_before_an_event_is_asked_for(case):
    case.add_calls(monthly(ZHANG, [1, 2, 3, 4], 2) + monthly(LI, [1, 2], 2))
    case.post("/events", day="2024-04-20", label="Tender")

    found = [
        (row["party"], row["period"], "event" in row["reason"] or "事件" in row["reason"]) for row in requests(case)
    ]

    assert found == [(LI, "2024-04", True), (LI, "2024-03", False)]


def test_a_signals_other_side_comes_first_until_its_records_arrive(case):
    two_contacts(case)
    night_calls(case, other="13600000009")

    found = requests(case)
    assert [(row["party"], row["asOther"], row["opens"]) for row in found if "asOther" in row] == [
        ("13600000009", 30, 30),
        (LI, 218, 218),
        (WANG, 53, 53),
    ]
    assert found[0]["period"] == "2024-02 ~ 2024-11"

    case.add_calls(monthly("13600000009", range(1, 12), 1))
    assert "13600000009" not in [row["party"] for row in requests(case)]


def test_a_subjects_other_account_and_the_largest_payer_are_asked_for(case):
    case.add_calls(monthly(ZHANG, [1], 2))
    done(case, text([["姓名", "手机号码", "银行账号"], ["张三", ZHANG, OWN]]), kind="people")
    assert [row["party"] for row in requests(case)] == [OWN]

    rows = [[OWN, PAYER, "2024-01-05 10:00:00", "5000.10"], [OWN, PAYER, "2024-01-09 10:00:00", "-200.05"]]
    done(case, text([["本方账号", "对方账号", "交易时间", "交易金额"], *rows]), kind="transfers")
    [payer] = requests(case)
    assert (payer["party"], payer["amount"], payer["asOther"], payer["opens"]) == (PAYER, "5200.15", 2, 2)


def test_a_jump_in_the_balance_is_asked_for_and_months_over_which_it_carries_are_not(case):
    days = [f"2024-{month:02}-{day} 10:00:00" for month in (1, 3, 5) for day in range(10, 16)]
    rows = [[OWN, day, "-10", 1000 - 10 * at - (250 if at >= 12 else 0)] for at, day in enumerate(days)]
    done(case, text([["本方账号", "交易时间", "交易金额", "余额"], *rows]), kind="transfers")

    [gap] = requests(case)

    assert (gap["period"], float(gap["unexplained"]), gap["opens"]) == ("2024-03 ~ 2024-05", 250, 2)
