"""The data folder, and the settings that a command makes for itself."""

import os
from pathlib import Path

from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase
from casewise.infra.settings import settings


def configure(**variables: str) -> None:
    os.environ.update({f"CASEWISE_{name.upper()}": value for name, value in variables.items()})
    settings.cache_clear()


def use_folder(data: Path) -> Path:
    data = data.expanduser().resolve()
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(Phrase("command.unusable_folder", data=data, why=str(error.strerror))) from None
    if not is_used(data) and not os.access(data, os.W_OK):
        raise SetupError(Phrase("command.read_only_folder", data=data))
    configure(data=str(data))
    return data


def is_used(data: Path) -> bool:
    return any((data.expanduser() / name).exists() for name in ("secret", "postgres", "files", "keys"))
