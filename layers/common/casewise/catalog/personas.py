"""An administrator's replacement for the insight agent's persona, in one language."""

from collections.abc import Iterator
from contextlib import contextmanager

from casewise.db.scope import Db
from casewise.domain.types import Language


def override(db: Db, language: Language) -> str | None:
    body: str | None = db.value("select body from insight_persona where language = %(language)s", language=language)
    return body


@contextmanager
def locked(db: Db) -> Iterator[Db]:
    """Writers take turns on the table, since a language with no replacement has no row to lock."""
    with db.transaction() as tx:
        tx.rows("lock table insight_persona in share row exclusive mode")
        yield tx


def replace(db: Db, language: Language, body: str | None) -> None:
    """None restores the original."""
    if body is None:
        db.rows("delete from insight_persona where language = %(language)s", language=language)
        return
    db.rows(
        "insert into insight_persona values (%(language)s, %(body)s)"
        " on conflict (language) do update set body = excluded.body",
        language=language,
        body=body,
    )
