"""JSON logs. They hold ids, counts and timings, and never a case's data."""

import sys
import traceback
from functools import cache

from aws_lambda_powertools.logging import Logger


@cache
def logger() -> Logger:
    return Logger(service="casewise", stream=sys.stderr)


def log_failure(error: BaseException, **ids: object) -> None:
    """Logs where it failed. The exception's text is left out, as it can quote a record."""
    frames = [f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    state = getattr(error, "sqlstate", None)
    logger().error("failure", extra={"kind": type(error).__name__, "sqlstate": state, "frames": frames[-12:], **ids})
