"""The key of a model card or an MCP server.

A row holds its address and the name of its key, and each new key gets a new name. So whoever reads a row gets an
address with the key that was given for it, whatever is cached or changes meanwhile.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from casewise.domain.errors import CallerError, Unavailable
from casewise.domain.phrases import Phrase
from casewise.domain.types import new_id
from casewise.infra import secrets


def _fits_a_header(key: str) -> str:
    if not (key.strip().isascii() and key.strip().isprintable()):
        raise ValueError(Phrase("validation.not_ascii"))
    return key.strip()


Key = Annotated[
    str, Field(max_length=8000, description="Never returned. An empty one is none"), AfterValidator(_fits_a_header)
]


@contextmanager
def stored(key: str | None) -> Iterator[dict[str, Any]]:
    """Yields the column to write, if a key was given. A write that fails leaves no key behind."""
    name = f"catalog/{new_id()}" if key else None
    if key and name:
        secrets.put(name, key)
    try:
        yield {} if key is None else {"key_name": name}
    except Exception:
        discard(name)
        raise


def discard(name: str | None) -> None:
    # The row no longer names the key, so the change stands even if the key store is down. That is logged.
    with suppress(Unavailable):
        if name:
            secrets.delete(name)


def read(name: str | None) -> str | None:
    """Empty where there is no key, and None where the key store has lost it."""
    return (secrets.get(name) or None) if name else ""


def require_for_move(old_url: str, new_url: str, key_name: str | None, key: str | None) -> None:
    if key_name and key is None and new_url != old_url:
        raise CallerError(Phrase("models.key_not_forwarded"))
