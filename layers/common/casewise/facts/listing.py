"""Rows as a model reads them. It pays for every token in every round, so what repeats is said once."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from casewise.domain.facts import Column, Row, Table, Unit
from casewise.domain.party_types import HELD_LETTERS, PERSON
from casewise.facts.values import figure

UNIT_HINTS: dict[Unit, str] = {"percent": "(%)", "seconds": "(s)"}
REPEATED = 5
"""Fewer repeats than this cost less than the words that would stand for them."""


def table_text(table: Table, without: Collection[str] = ()) -> str:
    """One line a row, under the column names."""
    lines, shared, usual = [], [], []
    columns = [["id", *(row.id for row in table.rows)]]
    for column in (column for column in table.columns if column.name not in without):
        heading, cells = _heading(column), [_cell(row, column) for row in table.rows]
        commonest, count = max(Counter(cells).items(), key=lambda item: item[1], default=("", 0))
        if commonest and count == len(cells) >= REPEATED:
            shared.append(f"{heading}={commonest}")
            continue
        if commonest and count >= REPEATED and column.unit in ("month", "date"):
            usual.append(f"{commonest} in {heading}")
            cells = ["*" if cell == commonest else cell for cell in cells]
        columns.append([heading, *cells])
    if shared:
        # The head of a ranking often shares what the rest does not.
        which = f"the {len(table.rows)} rows below have" if table.total > len(table.rows) else "every row has"
        lines.append(f"{which} {'|'.join(shared)}")
    if usual:
        lines.append("* stands for " + ", ".join(usual))
    lines += map("|".join, zip(*columns, strict=True))
    if table.total > len(table.rows) or not table.rows:
        cut = ", the rest were cut" if table.total else ""
        lines.append(f"{len(table.rows)} of {table.total} rows{cut}")
    return "\n".join([*lines, table.note] if table.note else lines)


def row_text(row: Row, columns: list[Column]) -> str:
    return "|".join(f"{_heading(column)}={_cell(row, column)}" for column in columns)


def with_parties(text: str, holders: Mapping[str, str], tags: Mapping[str, str]) -> str:
    """Adds who holds each number, unless the text already has the name in the cell before the number."""
    lines = [text]
    beside = set(re.findall(rf"(\[{PERSON.letter}[0-9]+\])\|(?:\w{{1,40}}=)?(\[[{HELD_LETTERS}][0-9]+\])", text))
    if unstated := [f"{number}={person}" for number, person in holders.items() if (person, number) not in beside]:
        lines.append("holders: " + " ".join(unstated))
    if tags:
        lines.append("declared: " + ", ".join(f"{handle} {tag}" for handle, tag in tags.items()))
    return "\n".join(lines)


def _heading(column: Column) -> str:
    return column.name + UNIT_HINTS.get(column.unit, "")


def _cell(row: Row, column: Column) -> str:
    value = row.cells.get(column.name)
    if isinstance(value, str):
        return " ".join(value.replace("|", "¦").split())
    return "" if value is None else figure(value)
