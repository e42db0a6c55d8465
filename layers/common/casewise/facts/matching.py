"""The facts that a typed figure equals, and the one rule for whose figure it is."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Generic, TypeVar

from casewise.domain.facts import Unit, Value
from casewise.facts.figures import Figure, Moment, Parts
from casewise.facts.rows import Cited, Fact
from casewise.facts.tallies import tallies
from casewise.facts.units import FIGURES, MOMENTS

T = TypeVar("T")


class Values(Generic[T]):
    """Indexed, since a long answer may hold thousands of figures and a session thousands of facts."""

    def __init__(self, values: Iterable[tuple[Value, Unit, T]]) -> None:
        self._amounts: dict[Unit, list[tuple[Decimal, T]]] = {}
        self._moments: list[tuple[Parts, T]] = []
        self._by_parts: dict[tuple[int, ...], dict[Parts, list[T]]] = {}
        for value, unit, item in values:
            if value is not None and unit in MOMENTS:
                parts = (None, None, None, int(value), 0) if unit == "hour" else _parts(str(value))
                self._moments.append(((*parts, *[None] * 6), item))
            elif value is not None and unit in FIGURES:
                self._amounts.setdefault(unit, []).append((abs(Decimal(str(value))), item))
        for amounts in self._amounts.values():
            amounts.sort(key=_amount)

    def matching(self, figure: Figure) -> Iterator[T]:
        if isinstance(figure, Moment):
            stated = tuple(at for at, part in enumerate(figure.parts) if part is not None)
            if stated not in self._by_parts:
                index = self._by_parts[stated] = {}
                for parts, item in self._moments:
                    index.setdefault(tuple(parts[at] for at in stated), []).append(item)
            yield from self._by_parts[stated].get(tuple(figure.parts[at] for at in stated), ())
            return
        for unit, size in sorted(figure.measure.items()):
            amounts = self._amounts.get(unit, [])
            first = bisect_left(amounts, figure.low * size, key=_amount)
            yield from (amounts[at][1] for at in range(first, bisect_right(amounts, figure.high * size, key=_amount)))


def _parts(moment: str) -> Parts:
    return tuple(map(int, re.findall("[0-9]+", moment)))


def _amount(entry: tuple[Decimal, object]) -> Decimal:
    return entry[0]


class Ownership:
    """A number or an account counts as the person who holds it."""

    def __init__(self, rows: Iterable[Cited]) -> None:
        self.rows = list(rows)
        self._person = {held: person for row in self.rows for held, person in row.holders.items()}
        self._people = {row: self.people(row.parties) for row in self.rows}
        self._values: dict[frozenset[str], Values[Fact]] = {}
        self._tallies: dict[frozenset[str], Values[list[Cited]]] = {}

    def people(self, handles: Iterable[str]) -> frozenset[str]:
        return frozenset(self._person.get(handle, handle) for handle in handles)

    def named_in(self, row: Cited, people: frozenset[str]) -> tuple[int, int]:
        """How well a row fits these people: how many of them it has, and how few others."""
        return len(self._people[row] & people), -len(self._people[row] - people)

    def facts_of(self, people: frozenset[str]) -> Values[Fact]:
        if people not in self._values:
            facts = (fact for row in self._rows_of(people) for fact in row.facts.values())
            self._values[people] = Values((fact.value, fact.column.unit, fact) for fact in facts)
        return self._values[people]

    def tallies_of(self, people: frozenset[str]) -> Values[list[Cited]]:
        if people not in self._tallies:
            self._tallies[people] = Values((len(rows), unit, rows) for unit, rows in tallies(self._rows_of(people)))
        return self._tallies[people]

    def _rows_of(self, people: frozenset[str]) -> list[Cited]:
        """A row is theirs if all its parties are among them. It is too if some are, unless another row has more.

        So "[P1] called [N3]" takes no figure from [P1]'s row with [N2], but "[N2] leads the list" does.
        """
        if not people:
            return self.rows
        shared = {row: its & people for row, its in self._people.items()}
        groups = set(shared.values())
        fullest = {group for group in groups if group and not any(group < other for other in groups)}
        return [row for row, its in shared.items() if its == self._people[row] or its in fullest]
