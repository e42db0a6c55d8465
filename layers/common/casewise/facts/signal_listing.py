"""Signals as a model reads them, in its prompt and from a tool."""

import re

from casewise.domain.facts import Column, Row, Table
from casewise.facts.listing import row_text, table_text, with_parties
from casewise.facts.rows import Shown
from casewise.signals.registry import KINDS


def signals_text(signals: list[Shown]) -> str:
    """Each pair's signals under its two sides, and each wording once."""
    lines: list[str] = []
    worded: dict[str, str] = {}
    last_sides = ""
    for shown in signals:
        assert shown.signal
        signal, row = shown.signal, shown.table.rows[0]
        sides = " > ".join(" ".join(side) for side in signal.sides)
        if sides != last_sides:
            lines.append(f"\n{sides}")
            last_sides = sides
        in_heading = {role.column.name for role in KINDS[signal.kind].roles if role.side}
        cells = [column for column in signal.columns if column.name not in in_heading]
        lines.append(f"{row.id} {signal.kind}, {signal.level}: {row_text(row, cells)}")
        wording = f"{signal.title} | {signal.reason} {signal.tie or ''}".strip()
        first = worded.setdefault(wording, row.id)
        lines.append(_filled(wording, row, signal.columns) if first == row.id else f"(worded as {first})")
    return "\n".join(lines).strip()


def _filled(wording: str, row: Row, columns: list[Column]) -> str:
    """With handles for its parties, and its figures as a model is to write them."""
    parties = {column.name: str(row.cells[column.name]) for column in columns if column.unit == "party"}
    return re.sub(r"\{(\w+)\}", lambda cell: parties.get(cell[1], f"{{{row.id}.{cell[1]}}}"), wording)


def listing_text(listing: Table, signals: list[Shown]) -> str:
    """`listing` has a row for each signal. It gets their ids, so that the analyst and the model mean the same."""
    for row, shown in zip(listing.rows, signals, strict=True):
        row.id = shown.table.rows[0].id
    holders = {held: person for shown in signals for held, person in shown.holders.items()}
    tags = {party: tag for shown in signals for party, tag in shown.tags.items()}
    return with_parties(f"{table_text(listing)}\n{signals_text(signals)}".strip(), holders, tags)
