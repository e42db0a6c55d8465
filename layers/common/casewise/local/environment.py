"""Prepares this process to run the functions on one machine: a data folder, a database and their settings."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg

from casewise.catalog.install import install
from casewise.db.connection import close_all
from casewise.db.migrate import migrate
from casewise.db.signing import signing_key
from casewise.domain.errors import SetupError
from casewise.domain.settings import settings
from casewise.local.postgres import private_postgres


def configure(**variables: str) -> None:
    os.environ.update({f"CASEWISE_{name.upper()}": value for name, value in variables.items()})
    settings.cache_clear()


def use_folder(data: Path) -> Path:
    data = data.expanduser().resolve()
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"--data: {data} cannot be used as a folder ({error.strerror}).") from None
    configure(data=str(data))
    return data


@contextmanager
def installation(data: Path, *, throwaway: bool = False) -> Iterator[None]:
    """A throwaway one never touches DATABASE_URL."""
    data = use_folder(data)
    with ExitStack() as stack:
        owner_url = None if throwaway else os.environ.get("DATABASE_URL")
        if not owner_url:
            password = signing_key("postgres").hex()
            owner_url = stack.enter_context(private_postgres(data, password, durable=not throwaway))
        try:
            migrated = migrate(owner_url)
            install(owner_url)
        except (psycopg.OperationalError, psycopg.errors.InsufficientPrivilege) as error:
            raise SetupError(f"The database cannot be used: {error}") from None
        configure(app_database_url=migrated.app_url, sql_database_url=migrated.sql_url)
        stack.callback(close_all)
        yield
