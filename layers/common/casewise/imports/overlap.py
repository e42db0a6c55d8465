"""Counts each event once, however many files hold it.

Rows of one file are always separate events. A row of a later file repeats an earlier one if they agree in everything
that both state: a file re-saved without seconds still repeats its original. Repeats are kept in a table of their own,
so that they can take the place of rows whose import is undone.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from psycopg.rows import scalar_row

from casewise.db.scope import CaseScope
from casewise.imports.staging import Temporary

Details = tuple[int | None, ...]
SECONDS = "case when grain = 0 then date_part('second', {}) end"
SAME_ROW = "(c.import_no, c.sheet, c.row_no, c.own) = (r.import_no, r.sheet, r.row_no, r.own)"


@dataclass(frozen=True)
class Ledger:
    table: str
    repeats: str
    parties: Literal["phone", "account"]
    time: str
    columns: str
    """Those of both tables, in their order."""
    staged: dict[str, str]
    """The columns that go from the file to the table as they are."""
    same: str
    """What rows of one event always share."""
    details: str
    """Whole numbers that rows of one event share, unless one of them is null."""


CALLS = Ledger(
    "call_record",
    "call_repeat",
    "phone",
    "started_at",
    "case_id, started_at, import_no, row_no, own, other, duration, sheet, direction, is_text, cell, dialled, grain,"
    " device, sim",
    {"direction": "int2", "is_text": "bool", "duration": "int4", "cell": "text", "device": "text", "sim": "text"},
    "own, coalesce(dialled, other), floor(date_part('epoch', started_at) / 60), is_text",
    f"{SECONDS.format('started_at')}, nullif(direction, 0), duration",
)
TRANSFERS = Ledger(
    "transfer",
    "transfer_repeat",
    "account",
    "booked_at",
    "case_id, booked_at, import_no, row_no, own, other, sheet, amount, memo, serial, grain, reversal, reversed_in",
    {"amount": "numeric", "memo": "text", "serial": "text", "reversal": "bool"},
    "own, other, amount, (booked_at at time zone %(zone)s)::date",
    f"{SECONDS.format('booked_at')}, case when grain < 2 then floor(date_part('epoch', booked_at) / 60) end,"
    " hashtextextended(ltrim(serial, '0'), 0)",
)
LEDGERS = {"calls": CALLS, "transfers": TRANSFERS}


def _agree(one: Details, other: Details) -> bool:
    return all(a is None or b is None or a == b for a, b in zip(one, other, strict=True))


def counted(files: list[list[Details]]) -> Iterator[bool]:
    """For each row of each file, oldest file first, whether it is an event that no earlier file held."""
    events: list[Details] = []
    for rows in files:
        free: dict[Details, list[int]] = {}
        for at, event in enumerate(events):
            free.setdefault(event, []).append(at)
        new = [not (free.get(row) and free[row].pop() >= 0) for row in rows]
        if any(new):
            for at in sorted(range(len(rows)), key=lambda at: rows[at].count(None)):
                like = new[at] and next((event for event in free if free[event] and _agree(event, rows[at])), None)
                if like:
                    # The event takes on what this row adds, so that it cannot stand for a third, different row.
                    events[free[like].pop()] = tuple(b if a is None else a for a, b in zip(like, rows[at], strict=True))
                    new[at] = False
            events += [row for row, is_new in zip(rows, new, strict=True) if is_new]
        yield from new


def find_changes(tx: CaseScope, ledger: Ledger, no: int, rows: str, *, leaving: bool) -> bool:
    """Fills the table `changed` with the rows that start or stop counting when import `no` arrives or leaves.

    `rows` selects that import's rows. Arriving rows are taken to count until found to be repeats.
    """
    changed = Temporary(tx, "changed", import_no="int4", sheet="int2", row_no="int4", own="int4", counts="bool")
    reach = tx.rows(
        f"select array_agg(distinct own) as owns, min(first) - interval '2 days' as first,"
        f" max(last) + interval '2 days' as last"
        f" from (select own, min({ledger.time}) as first, max({ledger.time}) as last from ({rows}) r group by 1) spans",
        no=no,
    )[0]
    near = f"""
        where case_id = %(case_id)s and import_no <> %(no)s and own = any(%(owns)s::int[])
          and {ledger.time} between %(first)s and %(last)s
    """
    params = reach | {"no": no, "case_id": tx.id, "zone": tx.timezone}
    if not (leaving or tx.value(f"select exists (select from {ledger.table} {near})", **params)):
        return False
    found = False
    with tx.connection.cursor("contested", binary=True, row_factory=scalar_row) as contested:
        contested.execute(
            f"""
            select array_agg(array[import_no, sheet, row_no, own, counts, {ledger.details}]::bigint[]) from (
                select {ledger.columns}, 1 as counts from ({rows}) r
                union all select *, 1 from {ledger.table} {near}
                union all select *, 0 from {ledger.repeats} {near}
            ) pool
            group by {ledger.same} having bool_or(import_no = %(no)s) and bool_or(import_no <> %(no)s)
            """,
            params,
        )
        while groups := contested.fetchmany(10_000):
            changes = []
            for group in groups:
                group = sorted(row for row in group if not (leaving and row[0] == no))
                files = [[tuple(row[5:]) for row in file] for _, file in groupby(group, key=lambda row: row[0])]
                changes += [(*row[:4], now) for row, now in zip(group, counted(files), strict=True) if now != row[4]]
            changed.add(changes)
            found |= bool(changes)
    tx.rows("analyze changed")
    return found


def count_lines(tx: CaseScope, rows: str, no: int) -> int:
    """How many rows of import `no`'s file these records came from. One row can be a record of each of two parties."""
    return int(tx.value(f"select count(*) from (select distinct sheet, row_no from ({rows}) r) lines", no=no))
