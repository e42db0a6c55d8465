"""Prepares this process to run the functions on one machine: a data folder, a database and their settings."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

from casewise.db.connection import close_all, connect
from casewise.db.deletion import delete_case
from casewise.db.migrate import migrate
from casewise.db.scope import CaseScope
from casewise.db.suitability import require_suitable
from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase, phrase_of
from casewise.infra.signing import signing_key
from casewise.local.folder import configure, use_folder
from casewise.local.postgres import private_postgres


@contextmanager
def database(data: Path, *, throwaway: bool = False, meanwhile: Callable[[], object] = tuple) -> Iterator[str]:
    """Yields the owner's connection string, and migrates nothing. A throwaway one never touches DATABASE_URL."""
    data = use_folder(data)
    if throwaway or not (url := os.environ.get("DATABASE_URL")):
        with private_postgres(data, signing_key("postgres").hex(), durable=not throwaway, meanwhile=meanwhile) as url:
            yield url
        return
    try:
        with connect(url) as connection:
            require_suitable(connection)
    except psycopg.ProgrammingError:
        # The parser's message quotes the text, password and all.
        raise SetupError(Phrase("command.bad_database_url")) from None
    except psycopg.OperationalError as error:
        raise SetupError(Phrase("command.database_url_error", error=phrase_of(error))) from None
    yield url


@contextmanager
def installation(data: Path, *, throwaway: bool = False, meanwhile: Callable[[], object] = tuple) -> Iterator[None]:
    """`meanwhile` is work to do while a new private database is being made."""
    with database(data, throwaway=throwaway, meanwhile=meanwhile) as owner_url:
        bring_up_to_date(owner_url)
        try:
            yield
        finally:
            close_all()


def bring_up_to_date(owner_url: str) -> None:
    from casewise.catalog.install import install
    from casewise.insight.toolset import every_tool

    try:
        migrated = migrate(owner_url)
        install(owner_url, every_tool())
    except psycopg.Error as error:
        raise SetupError(Phrase("command.migration_failed", error=phrase_of(error))) from None
    configure(app_database_url=migrated.app_url, sql_database_url=migrated.sql_url)


@contextmanager
def whole_or_gone(case: CaseScope) -> Iterator[None]:
    """For filling a new case. Half of one would later be taken for the whole."""
    try:
        yield
    except BaseException:
        delete_case(case)
        raise
