import random
from datetime import date, timedelta

from casewise.records.balances import gaps
from tests.money.statements import CARD, content, imported

TITLES = "交易日期,金额,余额"


def statement(seed):
    """Several entries a day, with few amounts, so that balances recur."""
    chance, balance, rows = random.Random(seed), 1000, []
    for at in range(60):
        amount = chance.choice([-300, -100, -7, 100, 250])
        balance += amount
        rows.append((date(2024, 1, 1) + timedelta(days=at // 4), amount, balance))
    return rows


def lines(rows):
    return [TITLES, *(f"{day},{amount:+},{balance}" for day, amount, balance in rows)]


def test_a_missing_page_is_reported_with_its_place_already_in_a_preview(case):
    rows = ["2024-01-02,100,100", "2024-01-03,-100,0", "2024-01-05,-200,300"]
    receipt = case.upload(content(TITLES, *rows), kind="transfers", owner=CARD, preview=True)
    assert receipt["notes"][-1] == (
        "Entries may be missing between row 3 (2024-01-03) and row 4 (2024-01-05):"
        " the balance is 500.00 higher than the amounts explain."
    )


def test_pages_in_any_order_have_a_gap_exactly_until_the_last_one_arrives(ann):
    for seed in range(4):
        case, rows = ann.new_case(), statement(seed)
        pages = [rows[41:], rows[:18], rows[18:41]]
        for page, expected in zip(pages, ([], [sum(row[1] for row in pages[2])], []), strict=True):
            receipt = imported(case, *lines(page[:: 1 if seed % 2 else -1]), owner=CARD)
            assert not any("balance" in note for note in receipt["notes"])
            assert [gap.missing for gap in gaps(case.scope)] == expected, seed


def test_entries_booked_late_or_without_a_balance_are_no_gap(case):
    rows = ["2024-01-02,-1,99", "2024-01-04,-2,97", "2024-01-03,-4,93", "2024-01-05,-8,", "2024-01-05,-16,69"]
    imported(case, TITLES, *rows, owner=CARD)
    assert gaps(case.scope) == []


def test_a_balance_that_follows_nothing_is_said_so_once(case):
    receipt = imported(case, TITLES, *(f"2024-01-0{n},-1,{n}00" for n in range(1, 9)), owner=CARD)
    assert ["seldom follows" in note for note in receipt["notes"] if "balance" in note] == [True]
