"""How finely a file gave a time. A record known only to the day says nothing about hours, order in it or meetings."""

from datetime import datetime, tzinfo

SECOND, MINUTE, WHOLE_DAY = 0, 1, 2
"""The values of a record's `grain`. A record of a whole day is stored at its midnight in the case's zone."""
HAS_TIME = f"grain < {WHOLE_DAY}"
"""In SQL, the records that have a time of day."""


def time_text(at: datetime, grain: int, zone: tzinfo) -> str:
    """A record's time as a cell: 2024-01-31 23:05:00, or 2024-01-31 where the file gave no more."""
    local = at.astimezone(zone)
    return local.date().isoformat() if grain == WHOLE_DAY else local.isoformat(" ")[:19]
