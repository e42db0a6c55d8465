"""Temporary tables that take a file's rows. COPY is refused on the case's own tables, under row-level security."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from psycopg import Copy

from casewise.db.scope import CaseScope
from casewise.domain.handles import fold
from casewise.imports.cells import name_in

RowReader = Callable[[int, int, list[str]], None]
"""Takes a sheet's index, a row's number and its cells. It stages the row, or raises ValueError with the reason."""
COMMON = {"sheet": "int2", "row_no": "int4", "at": "int8", "grain": "int2"} | dict.fromkeys(
    ("own", "own_name", "other", "other_name"), "text"
)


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
    """The records read so far, as the tables `staged` and `staged_name`."""

    def __init__(self, tx: CaseScope, details: dict[str, str]) -> None:
        self.records = Temporary(tx, "staged", **COMMON, **details)
        self.names = Temporary(tx, "staged_name", name="text", folded="text")
        self.batch: list[tuple[Any, ...]] = []
        self.new_names: set[str] = set()
        self._open = ExitStack()
        self._copy: Copy | None = None

    def name(self, cell: str) -> str | None:
        if name := name_in(cell):
            self.new_names.add(name)
        return name

    def flush(self) -> None:
        """The COPY stays open, so that the server takes in one batch while the next is parsed."""
        self._copy = self._copy or self._open.enter_context(self.records.copying())
        for row in self.batch:
            self._copy.write_row(row)
        self.batch.clear()
        if len(self.new_names) > 100_000:
            self._pause()

    def _pause(self) -> None:
        self._open.close()
        self._copy = None
        self.names.add((name, fold(name)) for name in self.new_names)
        self.new_names.clear()

    @contextmanager
    def filling(self) -> Iterator[None]:
        with self._open:
            yield
        self._pause()
