"""Rows that a host system computed. They get handles like any others, but no records stand behind them."""

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from casewise.analysis.continuous import COLUMNS
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Table, Value
from casewise.domain.handles import NO_NUMBER, UNKNOWN_NAME, UNKNOWN_NUMBER, Party, fold, person_handle, phone_handle
from casewise.domain.numbers import canonical
from casewise.domain.placeholders import NameOrNumber
from casewise.domain.types import Model, Month

FIRST_GUEST = 900_000_001
"""Far above any handle of a case."""
Count = Annotated[int, Field(ge=0, lt=2**31)]
Text = Annotated[str, Field(max_length=128)]


class SuppliedRow(Model):
    person_name: Text | None = None
    person_phone: Text | None = None
    other_name: NameOrNumber | None = None
    other_phone: NameOrNumber | None = None
    pair_cont_month_count: Count
    pair_total_calls: Count
    continuous_start_month: Month | None = None
    continuous_end_month: Month | None = None
    runs: Count | None = None
    longest_run: Count | None = None


def as_table(case: CaseScope, supplied: list[SuppliedRow], top_n: int) -> tuple[Table, list[Party]]:
    """The top rows, and the parties in them that the case does not know. Those stay with the session."""
    top = sorted(supplied, key=lambda row: (-row.pair_cont_month_count, -row.pair_total_calls))[:top_n]
    sides = [
        [
            (_name(row.person_name), _number(case, row.person_phone)),
            (_name(row.other_name), _number(case, row.other_phone)),
        ]
        for row in top
    ]
    known = {
        row["number"]: row
        for row in case.rows(
            "select no, number, person_no, name from party where case_id = %(case_id)s and number = any(%(numbers)s)",
            numbers=[number for pair in sides for _, number in pair],
        )
    }
    guests: dict[tuple[str, str], Party] = {}

    def guest(name: str, number: str) -> str:
        handle = (person_handle if name else phone_handle)(FIRST_GUEST + len(guests))
        party = Party(handle=handle, name=name or None, number=None if name else number)
        return guests.setdefault((name, number), party).handle

    def handles(name: str, number: str) -> tuple[Value, Value]:
        party = known.get(number)
        phone = phone_handle(party["no"]) if party else guest("", number) if number else phone_handle(NO_NUMBER)
        if name and party and fold(party["name"] or "") == fold(name):
            return person_handle(party["person_no"]), phone
        return (guest(name, number) if name else None), phone

    names = ("personName", "personPhone", "otherName", "otherPhone")
    rows = [
        Row(cells=row.model_dump() | dict(zip(names, (*handles(*own), *handles(*other)), strict=True)))
        for row, (own, other) in zip(top, sides, strict=True)
    ]
    return Table(columns=COLUMNS, rows=rows, total=len(supplied)), list(guests.values())


def _name(text: str | None) -> str:
    return "" if text == UNKNOWN_NAME else (text or "").strip()


def _number(case: CaseScope, text: str | None) -> str:
    number = "" if text == UNKNOWN_NUMBER else (text or "").strip()
    with suppress(ValueError):
        return number and canonical(number, case.region)
    return number
