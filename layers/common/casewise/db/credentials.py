"""Where the functions' database logins come from."""

from collections.abc import Callable
from typing import Literal, TypeVar

from casewise.domain.errors import SetupError
from casewise.domain.settings import settings

C = TypeVar("C")


def open_as(login: Literal["app", "sql"], connect: Callable[[str], C]) -> C:
    url = settings().app_database_url if login == "app" else settings().sql_database_url
    if not url:
        raise SetupError(f"Set CASEWISE_{login.upper()}_DATABASE_URL.")
    return connect(url)
