"""Writing the catalog's rows. Table and column names come from the code, never from a caller."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

from psycopg.errors import UniqueViolation
from pydantic import BaseModel, Field

from casewise.db.scope import Db
from casewise.domain.errors import Conflict, NotFound
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, new_id

T = TypeVar("T")
Description = Annotated[str, Field(max_length=2000)]
Prompt = Annotated[str, Field(max_length=20_000)]
Ids = Annotated[list[Id], Field(max_length=200)]
VISIBLE = "(owner_id is null or owner_id = %(user)s)"


def only(found: list[T], what: str) -> T:
    if not found:
        raise NotFound(Phrase(f"catalog.no_such_{what.lower().replace(' ', '_')}"))
    return found[0]


def given(change: BaseModel, *nullable: str) -> dict[str, Any]:
    """The fields that a caller sent. Null clears a nullable field, and leaves any other as it is."""
    sent = {name: getattr(change, name) for name in change.model_fields_set - {"expected"}}
    return {name: value for name, value in sent.items() if value is not None or name in nullable}


@contextmanager
def unique(taken: Phrase) -> Iterator[None]:
    try:
        yield
    except UniqueViolation:
        raise Conflict(taken, code="ALREADY_EXISTS") from None


def insert(db: Db, table: str, values: dict[str, Any]) -> int:
    row = {"id": new_id(), **values}
    names, slots = ", ".join(f'"{name}"' for name in row), ", ".join(f"%({name})s" for name in row)
    db.rows(f"insert into {table} ({names}) values ({slots})", **row)
    return int(row["id"])


def update(db: Db, table: str, key: int | str, values: dict[str, Any], by: str = "id") -> None:
    if values:
        assignments = ", ".join(f'"{name}" = %({name})s' for name in values)
        db.rows(f"update {table} set {assignments} where {by} = %(key)s", key=key, **values)


def locked(db: Db, table: str, key: int | str, what: str, by: str = "id") -> dict[str, Any]:
    return only(db.rows(f"select * from {table} where {by} = %(key)s for update", key=key), what)


def delete(db: Db, table: str, row_id: int, what: str) -> dict[str, Any]:
    return only(db.rows(f"delete from {table} where id = %(id)s returning *", id=row_id), what)


def bind(db: Db, table: str, column: str, row_id: int, others: Iterable[int | str]) -> None:
    """Replaces what a row is bound to, in a table of two columns."""
    add = f"insert into {table} values (%(id)s, %(other)s)"
    db.batch(
        (f"delete from {table} where {column} = %(id)s", {"id": row_id}),
        *((add, {"id": row_id, "other": other}) for other in dict.fromkeys(others)),
    )
