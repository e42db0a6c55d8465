"""Statements written from a list of payments. A party is a name, and `Ada/2` is Ada's second account."""

from datetime import date, timedelta
from itertools import pairwise
from zlib import crc32

from casewise.local.fiction.world import TRANSFER_TITLES
from tests.signals.small import signals
from tests.support.client import as_csv

CASH = ""


def account(party):
    return f"620000{crc32(party.encode()):010}" if party else ""


def holder(party):
    return account(party), party.split("/")[0]


def pay(payer, payee, day, amount, memo=""):
    """Days count from the first of July 2024, which is far from any festival."""
    memo = memo or ("现金存入" if payer == CASH else "现金支取" if payee == CASH else "")
    return payer, payee, date(2024, 7, 1) + timedelta(day), amount, memo


def chain(parties, day, amount, memo=""):
    """Each holder waits two days and keeps a twentieth."""
    return [
        pay(payer, payee, day + 2 * at, round(amount * 0.95**at), memo)
        for at, (payer, payee) in enumerate(pairwise(parties))
    ]


def add(case, payments, statements, *, times=True, relations=()):
    """Each statement also has a year of small purchases."""
    payments = [*payments, *(pay(own, "Corner Supermarket", day, 80) for own in statements for day in (-180, 180))]
    rows = [
        [*holder(own), f"{day} 10:{at % 60:02}:00" if times else str(day), way, amount, *holder(other), memo]
        for at, (payer, payee, day, amount, memo) in enumerate(payments)
        for own, other, way in ((payer, payee, "出"), (payee, payer, "进"))
        if own in statements
    ]
    case.upload(as_csv(rows, TRANSFER_TITLES), kind="transfers")
    if relations:
        people = [[who.split("/")[0], account(who), other, label] for who, other, label in relations]
        case.upload(as_csv(people, ["姓名", "银行账号", "关系人", "关系"]), kind="people")


def told(case, kind):
    return [(s["level"], [party["name"] for party in s["parties"]]) for s in signals(case, kind)]


def without_cents(cell):
    return cell.removesuffix(".00") if isinstance(cell, str) else cell


def table(case, name, *columns, **query):
    """These cells of each row, with names for handles."""
    answer = case.get(f"/transfers/{name}", **query)

    def shown(cell):
        return answer["parties"][cell]["name"] if cell in answer["parties"] else without_cents(cell)

    return [tuple(shown(row["cells"][column]) for column in columns) for row in answer["rows"]]
