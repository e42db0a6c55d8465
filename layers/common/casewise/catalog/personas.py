"""An administrator's replacement for the insight agent's persona, in one language."""

from casewise.db.scope import Db
from casewise.domain.types import Language


def override(db: Db, language: Language) -> str | None:
    body: str | None = db.value("select body from insight_persona where language = %(language)s", language=language)
    return body


def replace(db: Db, language: Language, body: str) -> None:
    db.rows(
        "insert into insight_persona values (%(language)s, %(body)s)"
        " on conflict (language) do update set body = excluded.body",
        language=language,
        body=body,
    )


def restore(db: Db, language: Language) -> None:
    db.rows("delete from insight_persona where language = %(language)s", language=language)
