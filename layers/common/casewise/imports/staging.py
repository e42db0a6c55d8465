"""Temporary tables that take a file's rows. COPY is refused on the case's own tables, under row-level security."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import Any

from psycopg import Copy

from casewise.db.scope import CaseScope
from casewise.domain.handles import fold

RowReader = Callable[[int, int, list[str]], None]
"""Takes a sheet's index, a row's number and its cells. It stages the row, or raises ValueError with the reason."""
PAIRS_HELD = 20_000


class Temporary:
    def __init__(self, tx: CaseScope, name: str, /, **columns: str) -> None:
        self.tx, self.name, self.columns = tx, name, columns
        collated = {"text": 'text collate "C"'}
        listed = ", ".join(f"{column} {collated.get(kind, kind)}" for column, kind in columns.items())
        tx.connection.execute(f"create temporary table {name} ({listed}) on commit drop")

    @contextmanager
    def copying(self) -> Iterator[Copy]:
        with self.tx.connection.cursor().copy(f"copy {self.name} from stdin (format binary)") as copy:
            copy.set_types(list(self.columns.values()))
            yield copy

    def add(self, rows: Iterable[Sequence[Any]]) -> None:
        with self.copying() as copy:
            for row in rows:
                copy.write_row(row)


def derive(tx: CaseScope, name: str, sql: str, /, **params: Any) -> None:
    """A query's result as a temporary table, with the statistics that the case's own tables may lack."""
    tx.rows(f"drop table if exists pg_temp.{name}")
    tx.rows(f"create temporary table {name} on commit drop as {sql}", **params)
    tx.rows(f"analyze {name}")


class Staging:
    """The records read so far, as the table `staged`. Their sides are in `staged_pair` and `staged_name`."""

    add: Callable[[Sequence[Any]], None]
    """Stages a record: its time, row, pair, sheet, grain and details. It works while `filling`."""

    def __init__(self, tx: CaseScope, details: dict[str, str]) -> None:
        self._records = Temporary(
            tx, "staged", at="int8", row_no="int4", pair="int4", sheet="int2", grain="int2", **details
        )
        self._pairs = Temporary(
            tx, "staged_pair", pair="int4", own="text", own_name="text", other="text", other_name="text"
        )
        self._names = Temporary(tx, "staged_name", name="text", folded="text")
        self._ids = count()
        self._new_pairs: list[tuple[int, str, str | None, str, str | None]] = []
        self._open = ExitStack()

    def pair(self, own: str, own_name: str | None, other: str, other_name: str | None) -> int:
        """An id for a record's two sides. Ids rise through the file, and the same sides may have several."""
        if len(self._new_pairs) >= PAIRS_HELD:
            self._pause()
            self._resume()
        self._new_pairs.append((pair := next(self._ids), own, own_name, other, other_name))
        return pair

    def _resume(self) -> None:
        """The COPY stays open, so that the server takes in rows while the next are parsed."""
        self.add = self._open.enter_context(self._records.copying()).write_row

    def _pause(self) -> None:
        self._open.close()
        self._pairs.add(self._new_pairs)
        self._names.add((name, fold(name)) for name in {name for p in self._new_pairs for name in p[2::2] if name})
        self._new_pairs.clear()

    @contextmanager
    def filling(self) -> Iterator[None]:
        with self._open:
            self._resume()
            yield
        self._pause()
