"""Tells a full disk from other failures, so that a message can say what to do."""

import errno
import shutil

from casewise.domain.phrases import Phrase
from casewise.infra.settings import settings

NO_SPACE = Phrase("failures.no_space")
DISK_FULL_STATE = "53100"
NEARLY_FULL_BYTES = 32 * 1024**2
"""PostgreSQL stops when it cannot make the next 16 MB file of its log, which can leave some space free."""


def is_out_of_space(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if getattr(error, "sqlstate", None) == DISK_FULL_STATE:
        return True
    return error.__cause__ is not None and is_out_of_space(error.__cause__)


def is_nearly_full() -> bool:
    """Of the data folder's disk. It explains a database or an import that stopped without a word."""
    data = settings().data
    return data is not None and shutil.disk_usage(data).free < NEARLY_FULL_BYTES
