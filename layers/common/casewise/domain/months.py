"""Calendar months as consecutive integers, counted from January 1970 as numpy counts them."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache


def month_of(day: date) -> int:
    return (day.year - 1970) * 12 + day.month - 1


def first_day(month: int) -> date:
    return date(1970 + month // 12, month % 12 + 1, 1)


def last_day(month: int) -> date:
    return first_day(month + 1) - timedelta(days=1)


@cache
def month_text(month: int) -> str:
    return f"{1970 + month // 12:04}-{month % 12 + 1:02}"


def parse_month(text: str) -> int:
    return (int(text[:4]) - 1970) * 12 + int(text[5:7]) - 1


def stretches(months: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last month of each run of adjacent months, which come in ascending order."""
    found: list[tuple[int, int]] = []
    for month in months:
        if found and found[-1][1] == month - 1:
            found[-1] = (found[-1][0], month)
        else:
            found.append((month, month))
    return found


def stretches_text(months: Iterable[int]) -> str:
    return ", ".join(month_text(a) if a == b else f"{month_text(a)} ~ {month_text(b)}" for a, b in stretches(months))
