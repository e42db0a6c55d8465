"""Saved link charts. Their content is the API's to check."""

from datetime import datetime
from typing import Any

from psycopg.errors import UniqueViolation
from psycopg.types.json import Jsonb

from casewise.db.scope import CaseScope, Record
from casewise.domain.errors import Conflict, NotFound
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, Model, new_id

THIS = "case_id = %(case_id)s and id = %(id)s"


class ListedChart(Model):
    id: Id
    name: str
    version: int
    author: str
    update_at: datetime


def of_case(case: CaseScope) -> list[ListedChart]:
    sql = "select id, name, version, author, update_at from link_chart where case_id = %(case_id)s order by name"
    return case.models(ListedChart, sql)


def read(case: CaseScope, chart_id: int, *, lock: bool = False) -> Record:
    found = case.row(f"select * from link_chart where {THIS} {'for update' if lock else ''}", id=chart_id)
    if found is None:
        raise NotFound(Phrase("charts.no_such_chart"))
    return found


def _require_version(stored: Record, version: int) -> None:
    if stored["version"] != version:
        raise Conflict(Phrase("charts.changed"), code="EDIT_CONFLICT")


def _write(tx: CaseScope, chart_id: int, name: str, content: dict[str, Any]) -> Record:
    try:
        tx.rows(
            """
            insert into link_chart values (%(case_id)s, %(id)s, %(name)s, %(content)s, 1, %(author)s)
            on conflict (case_id, id) do update set name = excluded.name, content = excluded.content,
                version = link_chart.version + 1, author = excluded.author, update_at = now()
            """,
            id=chart_id,
            name=name,
            content=Jsonb(content),
            author=tx.user.id,
        )
    except UniqueViolation:
        raise Conflict(Phrase("charts.name_taken", name=name)) from None
    tx.audit("chart.save", name=name)
    return read(tx, chart_id)


def add(tx: CaseScope, name: str, content: dict[str, Any]) -> Record:
    return _write(tx, new_id(), name, content)


def replace(tx: CaseScope, chart_id: int, version: int, name: str, content: dict[str, Any]) -> Record:
    """Repeating a save is no conflict."""
    stored = read(tx, chart_id, lock=True)
    if (stored["name"], stored["content"]) == (name, content):
        return stored
    _require_version(stored, version)
    return _write(tx, chart_id, name, content)


def remove(tx: CaseScope, chart_id: int, version: int) -> None:
    stored = read(tx, chart_id, lock=True)
    _require_version(stored, version)
    tx.rows(f"delete from link_chart where {THIS}", id=chart_id)
    tx.audit("chart.delete", name=stored["name"])
