"""Keeps what each model has turned out to need, for every process that calls it."""

import hashlib
import re
from dataclasses import asdict, replace
from typing import Any

from psycopg.types.json import Jsonb

from casewise.db.scope import Db
from casewise.model.endpoint import Dialect, Endpoint

Stored = dict[str, dict[str, Any]]
ALL_STORED = "select json_object_agg(endpoint, dialect) from model_dialect"
_MAY_START_THINKING = re.compile(r"qwen|qwq|\br1\b|think", re.IGNORECASE)


def _key(endpoint: Endpoint) -> str:
    return hashlib.sha256(f"{endpoint.base_url}\n{endpoint.model}".encode()).hexdigest()


def with_dialect(endpoint: Endpoint, stored: Stored) -> Endpoint:
    """Text that was shown cannot be taken back, so a model of these families is held to start with its thinking."""
    if (known := stored.get(_key(endpoint))) is not None:
        return replace(endpoint, dialect=Dialect(**known))
    return replace(endpoint, dialect=Dialect(starts_thinking=bool(_MAY_START_THINKING.search(endpoint.model))))


def remember(db: Db, endpoint: Endpoint) -> None:
    db.rows(
        "insert into model_dialect values (%(key)s, %(dialect)s)"
        " on conflict (endpoint) do update set dialect = excluded.dialect",
        key=_key(endpoint),
        dialect=Jsonb(asdict(endpoint.dialect)),
    )
