"""A table's order by one column. Empty cells come last either way, and equal ones keep the table's own order."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, WithJsonSchema

from casewise.db.parties import parties_in
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Table
from casewise.domain.phrases import Phrase

T = TypeVar("T")


@dataclass(frozen=True)
class Sort:
    column: str
    descending: bool = False

    @classmethod
    def of(cls, asked: str | None) -> "Sort | None":
        """From `COLUMN` or `-COLUMN`."""
        return cls(asked.removeprefix("-"), asked.startswith("-")) if asked else None

    @property
    def sql(self) -> str:
        return "desc nulls last" if self.descending else "asc"

    def apply(self, items: Iterable[T], key: Callable[[T], Any]) -> list[T]:
        keyed = [(key(item), item) for item in items]
        filled = sorted((one for one in keyed if one[0] is not None), key=lambda one: one[0], reverse=self.descending)
        return [item for _, item in filled] + [item for value, item in keyed if value is None]


def sort_by(columns: Collection[str]) -> Any:
    """The type of a `sort` argument that takes these columns."""

    def check(asked: str) -> str:
        if asked.removeprefix("-") not in columns:
            raise ValueError(Phrase("validation.not_a_choice", choices=list(columns)))
        return asked

    return Annotated[str, AfterValidator(check), WithJsonSchema({"type": "string"})] | None


def sorted_rows(case: CaseScope, table: Table, sort: Sort) -> list[Row]:
    """Amounts go by their value, and parties by the number or name that a reader sees."""
    unit = next((column.unit for column in table.columns if column.name == sort.column), None)
    parties = parties_in(case, [table]) if unit == "party" else {}

    def key(row: Row) -> Any:
        cell = row.cells.get(sort.column)
        if not isinstance(cell, str):
            return cell
        if unit == "party":
            party = parties.get(cell.partition(" ")[0])
            return party and (party.number or party.name)
        return Decimal(cell) if unit == "money" else cell

    return sort.apply(table.rows, key)
