"""The rows that a session has shown to its model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from casewise.agent.listing import table_text, with_parties
from casewise.db.parties import describe
from casewise.db.scope import Keyed
from casewise.db.sessions import ITS, SessionRef
from casewise.domain.facts import Column, Row, Source, Table, Value
from casewise.domain.free_text import for_model
from casewise.domain.handles import Party, account_handle, handles_in, phone_handle
from casewise.domain.signals import Signal
from casewise.domain.types import Model

LookUp = Callable[[set[str]], dict[str, Party]]


class Shown(Model):
    """A table whose rows have ids. A signal is a table of one row."""

    table: Table
    holders: dict[str, str] = {}  # noqa: RUF012
    """The person behind each number and account, when the table was made."""
    tags: dict[str, str] = {}  # noqa: RUF012
    signal: Signal | None = None

    def stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def as_text(self) -> str:
        return with_parties(table_text(self.table), self.holders, self.tags)


def show(
    look_up: LookUp, tables: Sequence[Table], letter: str, last: int = 0, *, reads_text: bool = False
) -> list[Shown]:
    """Gives the rows ids that count on from `last`, and keeps of each table what a model may have."""
    for number, row in enumerate((row for table in tables for row in table.rows), last + 1):
        row.id = f"{letter}{number}"
    tables = [for_model(table, reads_text=reads_text) for table in tables]
    handles = [_handles(table.columns, table.rows) for table in tables]
    parties = look_up(set().union(*handles))
    shown = []
    for table, named in zip(tables, handles, strict=True):
        own = [parties[h] for h in sorted(named) if h in parties]
        holders = {party.handle: party.person for party in own if party.person and party.number and party.name}
        shown.append(Shown(table=table, holders=holders, tags={party.handle: party.tag for party in own if party.tag}))
    return shown


def _handles(columns: list[Column], rows: Sequence[Row]) -> set[str]:
    names = [column.name for column in columns if column.unit in ("party", "text")]
    found = handles_in(" ".join(str(row.cells.get(name)) for row in rows for name in names))
    # A table about one pair names it in its question and not in its cells.
    for source in (row.source for row in rows if row.source and not names):
        found |= _side(source, source.owns) | _side(source, source.others)
    return found


def _side(source: Source, side: list[int]) -> set[str]:
    return set(map(account_handle if source.records == "transfers" else phone_handle, side if len(side) <= 10 else []))


@dataclass(frozen=True, eq=False)
class Cited:
    """A row, with the table that it stands in."""

    shown: Shown
    row: Row

    @cached_property
    def parties(self) -> set[str]:
        own = _handles(self.shown.table.columns, [self.row])
        return own | {self.shown.holders[handle] for handle in own if handle in self.shown.holders}

    @cached_property
    def owners(self) -> set[str]:
        """Whose figures the row holds. Somebody whom its memo mentions is not among them."""
        columns = [column for column in self.shown.table.columns if column.unit == "party"]
        own = _handles(columns, [self.row]) if columns else self.parties
        return own | {self.shown.holders[handle] for handle in own if handle in self.shown.holders}

    @cached_property
    def is_pair(self) -> bool:
        """False for a row about one party, or about the whole case."""
        numbers = {handle for handle in self.owners if handle[1] != "P"}
        return len({self.shown.holders.get(handle, handle) for handle in numbers or self.owners}) > 1 or (
            self.shown.signal is not None
        )

    @property
    def subjects(self) -> set[str]:
        """Whose records it counts, which a list of one subject's contacts does not say in its cells."""
        return _side(source, source.owns) if (source := self.row.source) else set()

    @cached_property
    def ties(self) -> list[tuple[str, str]]:
        """Each of its numbers and accounts that has a person, with that person."""
        cells, holders = self.row.cells, self.shown.holders
        beside = [(cells.get(f"{side}Phone"), cells.get(f"{side}Name")) for side in ("person", "other")]
        held = [(handle, holders[handle]) for handle in self.owners if handle in holders]
        return held + [(str(number), str(person)) for number, person in beside if number and person]

    def named_in(self, handles: set[str]) -> bool:
        """Whether these handles name each party of the row, by number or by person."""
        named = {handle for tie in self.ties if not handles.isdisjoint(tie) for handle in tie}
        return all(owner in handles or owner in named for owner in self.owners)

    @cached_property
    def facts(self) -> dict[str, "Fact"]:
        return {c.name: Fact(self, c, self.row.cells.get(c.name)) for c in self.shown.table.columns}


@dataclass(frozen=True, eq=False)
class Fact:
    cited: Cited
    column: Column
    value: Value

    @property
    def name(self) -> str:
        return f"{self.cited.row.id}.{self.column.name}"


class Facts:
    """Read from the database on first use, which a turn without figures or handles never makes."""

    def __init__(self, ref: SessionRef, last_row: int, guests: Sequence[Party] = ()) -> None:
        self.ref, self.last_row, self.guests = ref, last_row, guests
        self.unsaved: list[Shown] = []
        self._rows: dict[str, Cited] | None = None
        self._parties: dict[str, Party | None] = {guest.handle: guest for guest in guests}

    @property
    def rows(self) -> dict[str, Cited]:
        if self._rows is None:
            stored = self.ref.rows(Keyed(f"select body::text from {self.ref.store.fact} where {ITS} order by no"))
            self._rows = _index([*(Shown.model_validate_json(row["body"]) for row in stored), *self.unsaved])
        return self._rows

    def add(self, table: Table, *, reads_text: bool) -> Shown:
        (shown,) = show(self.parties, [table], "T", self.last_row, reads_text=reads_text)
        self.last_row += len(table.rows)
        self.unsaved.append(shown)
        if self._rows is not None:
            self._rows |= _index([shown])
        return shown

    def fact(self, name: str) -> Fact | None:
        row_id, _, column = name.partition(".")
        return self.rows[row_id].facts.get(column) if row_id in self.rows else None

    def parties(self, handles: Iterable[str]) -> dict[str, Party]:
        wanted = set(handles)
        if new := wanted.difference(self._parties):
            self._parties |= dict.fromkeys(new) | describe(self.ref.case, new)
        return {handle: party for handle in wanted if (party := self._parties[handle])}


def _index(tables: list[Shown]) -> dict[str, Cited]:
    return {row.id: Cited(shown, row) for shown in tables for row in shown.table.rows}
