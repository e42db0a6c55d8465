"""Small, plain logs such as an analyst might type in to try the product."""

import random
from datetime import date, datetime, time, timedelta

from tests.support.client import record

A, B, C, D, E = (f"1380000000{n}" for n in range(1, 6))
X, Y = "13700000001", "13700000002"


def monthly(own, other, months, days, hour=15, year=2024, **fields):
    return [record(own, other, datetime(year, month, day, hour), **fields) for month in months for day in days]


def both_ways(rows):
    for index, row in enumerate(rows):
        row[6] = ("主叫", "被叫")[index % 2]
    return rows


def life(own, months=range(1, 13), hours=range(9, 22), named=True, contacts=5, cell=""):
    """A handful of the subject's own contacts, at irregular times."""
    dice, rows = random.Random(own), []
    for index in range(contacts):
        other = f"139{own[-4:]}{index:04}"
        for month in months:
            for _ in range(dice.randint(2, 6)):
                at = datetime(2024, month, dice.randint(1, 28), dice.choice(hours), dice.randrange(60))
                name = f"Friend {own[-1]}{'abcdefghij'[index]}" if named else ""
                rows.append(record(own, other, at, other_name=name, direction=dice.choice(["主叫", "被叫"]), cell=cell))
    return rows


def ten_days(own, contacts, days):
    return both_ways(
        [
            record(own, other, datetime.combine(date(2024, 6, 1) + timedelta(day), time(9 + index)))
            for day in days
            for index, other in enumerate(contacts)
        ]
    )


def signals(case, kind=None, **query):
    found = case.get("/signals", limit=100, **query)["records"]
    return [signal for signal in found if kind in (None, signal["kind"])]


def brief(case, kind=None, **query):
    return [(s["kind"], s["level"], s["personPhones"], s["otherPhone"]) for s in signals(case, kind, **query)]
