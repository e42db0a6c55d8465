import random

import pytest

from tests.signals.small import signals
from tests.signals.statements import CASH, account, add, chain, pay, table, told
from tests.support.client import as_csv

WAY = ["Sol", "Glen", "Mia", "Ada"]
ROUNDS = ((-120, 200_000), (-47, 130_000), (60, 310_000))
SPRING, DRAGON, AUTUMN = -145, -23, 75


@pytest.fixture
def case(ann):
    return ann.new_case(language="en")


def rounds(parties, memo=""):
    return [payment for day, amount in ROUNDS for payment in chain(parties, day, amount, memo)]


@pytest.mark.parametrize("statements", [["Glen", "Mia", "Ada"], ["Glen", "Ada"]])
def test_a_repeated_chain_is_told_once_from_its_source_even_with_a_statement_missing(case, statements):
    add(case, rounds(WAY), statements)

    assert told(case, "fund_chain") == [("high", WAY)]
    assert signals(case)[0]["title"] == "Money from Sol reaches Ada through Glen, Mia"
    assert told(case, "gift") == []
    hops = table(case, "chains", "payer", "payee", "amount", "wait", "keptShare", "remark")
    assert len(hops) == 9
    assert hops[0] == ("Sol", "Glen", "200000", None, None, "the case lacks the payer's statement")
    assert hops[2][:5] == ("Mia", "Ada", "180500", 2, 5)
    assert table(case, "chains", "hop", withinDays=1) == table(case, "chains", "hop", minShare=99) == []


def test_one_sum_that_is_split_and_merged_is_one_round(case):
    parts = [pay("Glen", "Mia", 1, 180_000), pay("Glen", "Ned", 2, 200_000)]
    parts += [pay("Mia", "Ada", 3, 90_000), pay("Mia", "Ada", 4, 85_000), pay("Ned", "Ada", 4, 195_000)]
    add(case, [pay("Sol", "Glen", 0, 400_000), *parts], ["Glen", "Mia", "Ned", "Ada"])

    assert told(case, "fund_chain") == [("medium", ["Sol", "Glen", "Mia", "Ned", "Ada"])]
    assert "received 370,000" in signals(case, "fund_chain")[0]["reason"]


def test_a_sum_may_leave_by_another_card_and_end_with_a_relative(case):
    payments = [
        p for day, amount in ROUNDS for p in (pay("Sol", "Glen", day, amount), pay("Glen/2", "Wife", day + 1, amount))
    ]
    add(case, payments, ["Glen", "Glen/2", "Ada"])
    people = [
        ["Glen", f"{account('Glen')};{account('Glen/2')}", "Ada", "司机"],
        ["Wife", account("Wife"), "Ada", "配偶"],
    ]
    case.upload(
        as_csv([*people, ["Ada", account("Ada"), "", ""]], ["姓名", "银行账号", "关系人", "关系"]), kind="people"
    )

    assert told(case, "fund_chain") == [("high", ["Sol", "Glen", "Glen", "Wife"])]


def test_two_missing_statements_in_a_row_make_an_inference(case):
    add(case, rounds(WAY), ["Sol", "Ada"])

    assert told(case, "fund_chain") == [("medium", WAY)]
    assert "inferred" in signals(case, "fund_chain")[0]["reason"]


def test_money_that_returns(case):
    add(case, rounds(["Ada", "Glen", "Mia", "Ada"]), ["Ada", "Glen", "Mia"])

    assert told(case, "fund_chain") == [("medium", ["Ada", "Glen", "Mia"])]
    assert "comes back" in signals(case, "fund_chain")[0]["title"]


def test_dates_alone_give_no_order_within_a_day(case):
    payments = [pay(*ends, day, amount) for day, amount in ROUNDS for ends in (("Sol", "Glen"), ("Glen", "Ada"))]
    add(case, payments, ["Glen", "Ada"], times=False)

    assert told(case, "fund_chain") == [("medium", ["Sol", "Glen", "Ada"])]
    assert "order is not known" in signals(case, "fund_chain")[0]["reason"]


def test_a_loan_repaid_through_a_relative_is_low(case):
    add(case, [pay("Ada", "Sol", -170, 600_000), *rounds(["Sol", "Glen", "Ada"])], ["Glen", "Ada"])

    assert told(case, "fund_chain") == [("low", ["Sol", "Glen", "Ada"])]


def test_wages_platforms_and_a_busy_firm_are_no_chain(case):
    dice = random.Random(1)
    payments = [p for month in range(-5, 6) for p in chain(["Works", "Wife", "Ada"], 30 * month, 12_000)]
    payments += rounds(["Office", "Mia", "Ada"], "奖金") + rounds(["Sol", "支付宝（中国）网络技术有限公司", "Ned"])
    for _ in range(150):
        payments.append(
            pay(f"Buyer {dice.choice('abcde')}", "Acme Ltd", dice.randint(-170, 170), dice.randint(20, 200) * 1000)
        )
        payments.append(
            pay("Acme Ltd", f"Seller {dice.choice('abcde')}", dice.randint(-170, 170), dice.randint(20, 200) * 1000)
        )
    add(case, payments, ["Wife", "Ada", "Mia", "Sol", "Ned", "Acme Ltd"])

    assert told(case, "fund_chain") == []


def handed(giver="Sol", taker="Ada"):
    return [
        payment
        for day, amount in ROUNDS
        for payment in (pay(giver, CASH, day, amount), *(pay(CASH, taker, day + n, amount * 0.3) for n in (1, 2, 4)))
    ]


def test_cash_deposited_in_parts_is_an_inference_from_memos_alone(case):
    add(case, handed(), ["Sol", "Ada"])

    assert told(case, "cash_handover") == [("high", ["Sol", "Ada"])]
    assert "inference" in signals(case, "cash_handover")[0]["reason"]
    assert table(case, "handovers", "cashWithdrawn", "deposits", "rivalPayments")[0] == ("200000", 3, 0)


def test_a_rival_withdrawal_is_shown_and_keeps_a_handover_low(case):
    add(
        case,
        [pay("Sol", CASH, 0, 100_000), pay("Ned", CASH, -3, 110_000), pay(CASH, "Ada", 1, 100_000)],
        ["Sol", "Ned", "Ada"],
    )

    assert told(case, "cash_handover") == [("low", ["Sol", "Ada"])]
    assert table(case, "handovers", "withdrawer", "rivalAccounts") == [("Sol", "Ned")]


def test_a_shopkeepers_cash_and_ones_own_raise_nothing(case):
    dice = random.Random(2)
    takings = [pay(CASH, "Shop", day, dice.randint(250, 750) * 100) for day in range(-170, 170, 3)]
    add(case, [*takings, *handed("Ada", "Ada/2"), pay("Sol", CASH, 20, 50_000)], ["Shop", "Ada", "Ada/2", "Sol"])

    assert signals(case) == []
    assert table(case, "split-cash", "cashAccount")


@pytest.mark.parametrize(("runs", "sums", "level"), [(1, 2, "low"), (1, 3, "medium"), (3, 3, "high")])
def test_cash_just_under_the_threshold(case, runs, sums, level):
    add(case, [pay(CASH, "Ada", 50 * run + n, 49_000 - 500 * n) for run in range(runs) for n in range(sums)], ["Ada"])

    assert told(case, "split_cash") == [(level, ["Ada"])]
    assert table(case, "split-cash", "splitSums") == [(sums,)] * runs
    assert table(case, "split-cash", "splitSums", threshold=200_000) == []


def test_a_holder_whose_cash_often_reaches_the_threshold_does_not_avoid_it(case):
    under = [pay(CASH, "Ada", 30 * run + n, 49_000 - 500 * n) for run in range(5) for n in range(4)]
    add(case, under + [pay(CASH, "Ada", 30 * run + 15, 52_000) for run in range(5)], ["Ada"])

    assert told(case, "split_cash") == [("low", ["Ada"])]


def test_large_sums_at_festivals_count_unless_from_family_small_or_returned(case):
    days = (SPRING, DRAGON, AUTUMN)
    payments = [
        pay(giver, "Ada", day, amount)
        for day in days
        for giver, amount in (("Sol", 20_000), ("Mum", 20_000), ("Pal", 888))
    ]
    payments += [pay("Ned", "Ada", SPRING, 30_000), pay("Ada", "Ned", 20, 30_000)]
    add(case, payments, ["Ada"], relations=[("Ada", "", ""), ("Mum", "Ada", "母亲")])

    assert told(case, "gift") == [("medium", ["Sol", "Ada"])]
    assert set(table(case, "gifts", "payer", "tie")) == {("Sol", None), ("Mum", "family"), ("Ned", None)}


def test_payments_around_several_events_are_high(case):
    payments = [pay("Sol", "Ada", day, 80_000) for day in (-110, 10, 130)]
    add(case, payments, ["Ada"])
    assert told(case, "gift") == []

    for _, _, day, *_ in payments:
        case.post("/events", day=str(day), label="Tender")

    assert told(case, "gift") == [("high", ["Sol", "Ada"])]


def test_a_memo_that_names_another_subject(case):
    payments = [pay("钱多多", "某某置业", 10, 300_000, "代王建国付购房款"), pay("钱多多", "王建国", 30, 6000, "王建国")]
    add(case, [*payments, pay("孙小宝", "某某车行", 20, 90_000, "王局车款")], ["钱多多", "王建国", "孙小宝"])

    assert told(case, "gift") == [
        ("medium", ["钱多多", "某某置业", "王建国"]),
        ("low", ["孙小宝", "某某车行", "王建国"]),
    ]


def test_a_memo_may_name_a_subjects_relative_and_invoices_before_festivals_are_low(case):
    payments = [pay("Sol", "Ada", day, 20_000, "工程款") for day in (SPRING, DRAGON, AUTUMN)]
    payments.append(pay("钱多多", "某某学校", 10, 180_000, "代杨慧华付学费"))
    add(case, payments, ["Ada", "钱多多"], relations=[("Ada", "", ""), ("杨慧华", "Ada", "配偶")])

    assert told(case, "gift") == [("medium", ["钱多多", "某某学校", "杨慧华"]), ("low", ["Sol", "Ada"])]
