"""Keys of model cards and MCP servers: in Secrets Manager, or locally in files that only their owner can read."""

import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from casewise.domain.errors import SetupError, Unavailable
from casewise.domain.phrases import Phrase
from casewise.infra.logs import log_failure
from casewise.infra.settings import settings

if TYPE_CHECKING:
    from mypy_boto3_secretsmanager import SecretsManagerClient

CACHE_SECONDS = 30
NAME = re.compile(r"\w[\w/.-]{0,79}", re.ASCII)

_cached: dict[str, tuple[float, str]] = {}


def put(name: str, value: str) -> None:
    """Stores or replaces a key; an empty one deletes it. Other functions may use the old one for CACHE_SECONDS."""
    if not value:
        delete(name)
    elif settings().secret_prefix:
        with _manager() as manager:
            try:
                manager.create_secret(Name=_id(name), SecretString=value)
            except manager.exceptions.ResourceExistsException:
                replace(_id(name), value)
        _cached.pop(_id(name), None)
    else:
        path = _path(name)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
            draft.write(value.encode())
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)


def get(name: str) -> str:
    """The key, or "" where none is stored."""
    if settings().secret_prefix:
        return read(_id(name))
    with suppress(FileNotFoundError):
        return _path(name).read_bytes().decode()
    return ""


def delete(name: str) -> None:
    if settings().secret_prefix:
        with _manager() as manager, suppress(manager.exceptions.ResourceNotFoundException):
            manager.delete_secret(SecretId=_id(name), ForceDeleteWithoutRecovery=True)
        _cached.pop(_id(name), None)
    else:
        _path(name).unlink(missing_ok=True)


def default_model_key() -> str:
    config = settings()
    if config.model_key or not config.model_key_secret:
        return config.model_key
    if key := read(config.model_key_secret).strip():
        return key
    raise SetupError(Phrase("setup.empty_key_secret"))


def read(secret_id: str, *, fresh: bool = False) -> str:
    """Any secret of Secrets Manager by its full name or ARN, or "" where there is none."""
    expiry, value = _cached.get(secret_id, (0, ""))
    if not fresh and time.monotonic() < expiry:
        return value
    with _manager() as manager:
        try:
            value = manager.get_secret_value(SecretId=secret_id).get("SecretString", "")
        except manager.exceptions.ResourceNotFoundException:
            _cached.pop(secret_id, None)
            return ""
    _cached[secret_id] = time.monotonic() + CACHE_SECONDS, value
    return value


def replace(secret_id: str, value: str) -> None:
    """Gives a secret that exists, by its full name or ARN, a new value."""
    with _manager() as manager:
        manager.put_secret_value(SecretId=secret_id, SecretString=value)
    _cached.pop(secret_id, None)


def _checked(name: str) -> str:
    if not NAME.fullmatch(name):
        raise ValueError(Phrase("setup.bad_key_name"))
    return name


def _id(name: str) -> str:
    return settings().secret_prefix + _checked(name)


def _path(name: str) -> Path:
    data = settings().data
    if data is None:
        raise SetupError(Phrase("setup.no_secret_prefix"))
    return data / "keys" / quote(_checked(name), safe="")


@contextmanager
def _manager() -> Iterator["SecretsManagerClient"]:
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        yield _client()
    except (BotoCoreError, ClientError) as error:
        log_failure(error)
        raise Unavailable(Phrase("setup.key_store_unavailable"), code="SECRETS_UNAVAILABLE") from error


@cache
def _client() -> "SecretsManagerClient":
    import boto3
    from botocore.config import Config

    # A session of its own: making clients from the default one is not thread-safe.
    config = Config(connect_timeout=3, read_timeout=5, retries={"mode": "standard", "max_attempts": 3})
    return boto3.Session().client("secretsmanager", config=config)
