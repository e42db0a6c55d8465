"""Where the functions' database logins come from: a URL in the settings, or a secret of Secrets Manager."""

import atexit
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar

import psycopg
from psycopg.conninfo import make_conninfo
from pydantic import BaseModel, Field, ValidationError

from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase
from casewise.domain.validation import explain
from casewise.infra import secrets
from casewise.infra.settings import settings

C = TypeVar("C")


class Login(BaseModel):
    """A secret's JSON, with the names that RDS gives its fields."""

    host: str = ""
    port: int = 5432
    dbname: str = "casewise"
    username: str
    password: str = Field(repr=False)
    ca: str = Field(default="", repr=False)
    """The PEM text of the authorities that may have signed the server's certificate. Empty means the public ones."""

    def url(self) -> str:
        return make_conninfo(
            host=self.host,
            port=self.port,
            dbname=self.dbname,
            user=self.username,
            password=self.password,
            sslmode="verify-full",
            sslrootcert=_authorities(self.ca),
        )


def stored_login(secret_id: str, *, fresh: bool = False) -> Login | None:
    text = secrets.read(secret_id, fresh=fresh)
    try:
        return Login.model_validate_json(text) if text else None
    except ValidationError as error:
        raise SetupError(Phrase("setup.bad_database_secret", error=explain(error))) from None


def open_as(login: Literal["app", "sql"], connect: Callable[[str], C]) -> C:
    config = settings()
    if url := config.app_database_url if login == "app" else config.sql_database_url:
        return connect(url)
    secret_id = config.app_database_secret if login == "app" else config.sql_database_secret
    if not secret_id:
        raise SetupError(Phrase("setup.no_database_url", login=login.upper()))
    known = stored_login(secret_id)
    if known is None:
        raise SetupError(Phrase("setup.no_logins"))
    try:
        return connect(known.url())
    except psycopg.OperationalError:
        # The password may have been rotated since it was read.
        current = stored_login(secret_id, fresh=True)
        if current is None or current == known:
            raise
        return connect(current.url())


@cache
def _authorities(pem: str) -> str:
    """libpq takes a path, and the OpenSSL in psycopg's wheel does not know where the system keeps its own."""
    if not pem:
        from botocore.httpsession import DEFAULT_CA_BUNDLE

        return DEFAULT_CA_BUNDLE
    with tempfile.NamedTemporaryFile("w", prefix="casewise-ca-", suffix=".pem", delete=False) as file:
        file.write(pem)
    atexit.register(Path(file.name).unlink, missing_ok=True)
    return file.name
