import pytest

from casewise.local.fiction.world import TRANSFER_TITLES
from tests.signals.small import A, X, both_ways, brief, life, monthly, signals
from tests.support.client import as_csv

SUBJECT, GLOVE, SOURCE = ("6200000000000001", "Ada"), ("6200000000000002", "Glen"), ("6200000000000003", "Sol")


def paid(payer, payee, day, amount):
    """The payment as both statements show it."""
    return [
        [*payer, f"2024-{day} 10:00:00", "出", amount, *payee, ""],
        [*payee, f"2024-{day} 10:00:07", "进", amount, *payer, ""],
    ]


RELAYED = [
    row
    for month in ("03", "06", "09")
    for row in paid(SOURCE, GLOVE, f"{month}-10", "50000.10") + paid(GLOVE, SUBJECT, f"{month}-12", "48000.10")
]


def prepare(case, transfers, declared=("Ada", "Glen"), contact=X):
    calls = life(A) + both_ways(monthly(A, contact, (2, 3, 6, 9), (9, 11), other_name="Glen" if contact == X else "Z"))
    case.add_calls([[row[0], "Ada", *row[2:]] for row in calls])
    case.upload(as_csv(transfers, TRANSFER_TITLES), kind="transfers")
    if people := [row for row in (["Ada", A, SUBJECT[0]], ["Glen", X, GLOVE[0]]) if row[0] in declared]:
        case.upload(as_csv(people, ["姓名", "手机号码", "银行账号"]), kind="people")


def test_relayed_money_is_counted_once_and_exactly(case):
    prepare(case, RELAYED)

    assert brief(case, "money_link") == [("money_link", "high", [A], X)]
    evidence = signals(case, "money_link")[0]["evidence"]
    assert evidence[:2] == ["该联系人转给对象的总额：144,000.30 元", "该联系人转给对象的笔数：3 笔"]
    assert "已登记为同一人" in evidence[-1]


def test_payments_that_were_reversed_count_nowhere_but_in_an_older_report(case):
    prepare(case, RELAYED)
    source = signals(case, "money_link")[0]["sources"][0]
    before = case.post("/evidence", source=source)["total"]
    opposite = {"出": "进", "进": "出"}
    reversals = [[*row[:2], row[2].replace(" 10:", " 11:"), opposite[row[3]], *row[4:7], "冲正"] for row in RELAYED]

    case.upload(as_csv(reversals, TRANSFER_TITLES), kind="transfers")

    assert (brief(case), case.get("/transfers/totals")["rows"]) == ([], [])
    assert case.post("/evidence", source=source)["total"] == before > 0


@pytest.mark.parametrize(("declared", "level"), [((), "low"), (("Ada",), "low"), (("Glen",), "medium")])
def test_a_match_by_name_says_so_and_is_low_for_the_contact(case, declared, level):
    prepare(case, RELAYED, declared)

    assert brief(case, "money_link") == [("money_link", level, [A], X)]
    assert "仅姓名相同" in signals(case, "money_link")[0]["evidence"][-1]


def test_the_subjects_statement_alone_shows_large_payments(case):
    prepare(case, [row for row in RELAYED if row[0] == SUBJECT[0]])

    assert brief(case, "money_link") == [("money_link", "medium", [A], X)]
    assert "未显示资金来源" in signals(case, "money_link")[0]["reason"]


def test_a_payer_who_is_no_contact_is_no_money_link(case):
    prepare(case, RELAYED, contact="13700000009")
    assert brief(case, "money_link") == []


def test_a_repaid_loan_raises_nothing(case):
    prepare(case, paid(GLOVE, SUBJECT, "03-01", "50000") + paid(SUBJECT, GLOVE, "05-01", "50000"))
    assert brief(case) == []


def test_a_loan_repaid_through_a_contact_is_low_and_says_why(case):
    prepare(case, paid(SUBJECT, SOURCE, "01-05", "150000") + RELAYED)

    (link,) = (signal for signal in case.get("/signals")["records"] if signal["kind"] == "money_link")
    assert (link["level"], "还款" in link["tie"]) == ("low", True)


def test_dates_restrict_the_payments(case):
    prepare(case, RELAYED)
    assert signals(case, "money_link", endDate="2024-06-12")[0]["evidence"][1] == "该联系人转给对象的笔数：2 笔"
