"""A stated figure, and the values that bear it out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Generic, TypeVar

from casewise.domain import measures
from casewise.domain.facts import Unit, Value
from casewise.domain.measures import Measure

T = TypeVar("T")
Parts = tuple[int | None, ...]
"""Year, month, day, hour, minute and second, with None for what is left out."""


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    low: Decimal
    high: Decimal
    measure: Measure


@dataclass(frozen=True)
class Moment:
    start: int
    end: int
    parts: Parts


Figure = Quantity | Moment


class Values(Generic[T]):
    """Indexed, since a long answer may hold thousands of figures and a session thousands of facts."""

    def __init__(self, values: Iterable[tuple[Value, Unit, T]]) -> None:
        self._amounts: dict[Unit, dict[Decimal, list[T]]] = {}
        self._moments: list[tuple[Parts, T]] = []
        for value, unit, item in values:
            if value is None or unit in ("label", "text"):
                continue
            if unit in ("month", "date", "time"):
                parts = tuple(map(int, re.findall("[0-9]+", str(value))))
                self._moments.append(((*parts, *[None] * 6)[:6], item))
                # A bare 2024 is a year.
                unit, value = "date", parts[0]
            elif unit == "hour":
                self._moments.append(((None, None, None, int(value), 0, 0), item))
            amount = Decimal(str(value).count("[")) if unit == "party" else abs(Decimal(str(value)))
            self._amounts.setdefault(unit, {}).setdefault(amount, []).append(item)
        self._sorted = {unit: sorted(amounts) for unit, amounts in self._amounts.items()}
        self._by_parts: dict[tuple[int, ...], dict[Parts, list[T]]] = {}

    def matching(self, figure: Figure) -> Iterator[T]:
        return self._at(figure) if isinstance(figure, Moment) else self._within(figure)

    def bear_out(self, figure: Figure) -> bool:
        return any(True for _ in self.matching(figure))

    def _at(self, moment: Moment) -> Iterator[T]:
        stated = tuple(at for at, part in enumerate(moment.parts) if part is not None)
        if stated not in self._by_parts:
            index = self._by_parts[stated] = {}
            for parts, item in self._moments:
                index.setdefault(tuple(parts[at] for at in stated), []).append(item)
        return iter(self._by_parts[stated].get(tuple(moment.parts[at] for at in stated), ()))

    def _within(self, quantity: Quantity) -> Iterator[T]:
        sizes = dict(quantity.measure)
        if quantity.measure is measures.ANY:
            sizes["date"] = Decimal(1)
        elif quantity.measure is measures.TALLY:
            sizes["party"] = Decimal(1)
        for unit in (unit for unit in sizes if unit in self._sorted):
            amounts = self._sorted[unit]
            first = bisect_left(amounts, quantity.low * sizes[unit])
            for at in range(first, bisect_right(amounts, quantity.high * sizes[unit])):
                yield from self._amounts[unit][amounts[at]]
