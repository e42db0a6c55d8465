"""Consecutive rows of one section, read a column at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from casewise.domain.cells import Memo

V = TypeVar("V")
Moment = tuple[int, int]
"""Seconds since 1970, and how finely the file gave them."""
Records = dict[str, Sequence[Any]]
"""A value for each row of a batch, by the name of a role or a detail. A row whose `own` is None gives no record."""


@dataclass
class Batch:
    sheet: int
    numbers: list[int] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    """Each ends in an empty cell, which is the column -1."""
    moments: list[Moment] = field(default_factory=list)
    faults: dict[int, ValueError] = field(default_factory=dict)
    """The first fault of each row that has one, by its index."""
    repeats: set[int] = field(default_factory=set)
    """The indexes of the rows that only repeat another row of the file."""

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip(*self.rows, strict=True))

    def cells(self, *places: int) -> Iterator[tuple[str, ...]]:
        return zip(*(self.columns[at] for at in places), strict=True)

    def read(self, memo: Memo[Any, V], *places: int) -> list[V]:
        """Looks up each row's cell, or its cells where there are several places."""
        if places == (-1,):
            return [memo[""]] * len(self.rows)
        return self.each(memo.__getitem__, self.columns[places[0]] if len(places) == 1 else list(self.cells(*places)))

    def each(self, convert: Callable[..., V], *columns: Sequence[Any]) -> list[V]:
        """A row that fails gets its fault noted, and from then on has None in place of its values."""
        if not self.faults:
            try:
                return list(map(convert, *columns))
            except ValueError:
                pass
        converted: list[Any] = [None] * len(self.rows)
        for at, values in enumerate(zip(*columns, strict=True)):
            if at not in self.faults:
                try:
                    converted[at] = convert(*values)
                except ValueError as error:
                    self.faults[at] = error
        return converted


@dataclass(frozen=True)
class Reader:
    """How the rows of one section are read."""

    start: Callable[[list[str]], Moment]
    """Raises ValueError for a row with no time, which may be a heading or a total, and so ends the batch."""
    read: Callable[[Batch], None]
