"""The secret in a local server's data folder, from which its signing keys derive."""

import hmac
import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase
from casewise.infra.settings import settings


def signing_key(purpose: str) -> bytes:
    data = settings().data
    if data is None:
        raise SetupError(Phrase("setup.no_issuer"))
    return hmac.digest(_secret(data), purpose.encode(), "sha256")


@cache
def _secret(data: Path) -> bytes:
    path = data / "secret"
    if not path.exists():
        # Linked into place, so that it appears whole, once, and readable by its owner alone.
        with tempfile.NamedTemporaryFile(dir=data) as draft, suppress(FileExistsError):
            draft.write(secrets.token_bytes(32))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_bytes()
