"""What a reader gets by counting rows: the calls, transfers or months that a table lists."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from casewise.analysis.sources import kind_behind
from casewise.domain.facts import Unit
from casewise.facts.rows import Cited

COUNTABLE: set[Unit] = {"calls", "texts", "transfers", "count"}


def tallies(rows: list[Cited]) -> Iterator[tuple[Unit, list[Cited]]]:
    """Each unit with the rows that count as one of it, in all and for each pair. A table that was cut gives none."""
    groups: dict[tuple[Unit, int, object, object], list[Cited]] = defaultdict(list)
    for row in rows:
        if row.shown.table.total == len(row.shown.table.rows):
            for unit, people in product(_units(row), (None, row.people)):
                groups[unit, id(row.shown), row.row.cells.get("kind"), people].append(row)
    for (unit, *_), group in groups.items():
        yield unit, _once_each(group)


def _units(row: Cited) -> set[Unit]:
    source = row.row.source
    if source and len(source.rows) == 1 and (kind := kind_behind(source)):
        return {measure.column.unit for measure in kind.measures} & COUNTABLE
    return {"months"} if row.row.cells.get("month") else set()


def _once_each(rows: list[Cited]) -> list[Cited]:
    """A record that stands in both sides' files counts once. Two at one time in the same file are two."""
    copies: dict[object, dict[object, list[Cited]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        cells = row.row.cells
        if cells.get("month"):
            copies[cells["month"]][row].append(row)
        else:
            copies[cells.get("time"), row.people][tuple(row.sides[0])].append(row)
    return [row for by_side in copies.values() for row in max(by_side.values(), key=len)]
