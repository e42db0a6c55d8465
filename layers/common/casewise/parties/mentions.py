"""A party as a file gives it, and the key that says which party that is."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from casewise.domain.handles import fold

# How a person's qualifier begins. That of a number's holder is the number's handle.
BY_ID_NUMBER, BY_NAME_ALONE, BY_LISTING, BY_RECORD, BY_DECISION = "id:", "name:", "listed:", "named:", "decision:"


class Mention(NamedTuple):
    number: str = ""
    name: str | None = None
    qualifier: str = ""
    """What tells the party apart where the number does not."""
    phone: str = ""
    """The number that a person gave as theirs."""
    subject: bool = False
    """The records are this party's too, so a masked number is the same party on either side of them."""


def is_whole(number: str) -> bool:
    return bool(number) and "*" not in number


def digest(*parts: str) -> str:
    """Keeps ID numbers out of the tables, and keys short."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def person_key(name: str, id_number: str = "", numbers: Iterable[str] = (), *, alone: str) -> str:
    """Equal names are not enough to make one person of two that have numbers. `alone` is for a name without any."""
    if id_number:
        # A masked ID number fits many people.
        return BY_ID_NUMBER + (digest(id_number) if is_whole(id_number) else digest(id_number, fold(name)))
    return BY_LISTING + digest(fold(name), *held) if (held := sorted(numbers)) else alone + fold(name)


def side_key(side: Mention, holder: Mention | None = None) -> str:
    """A masked or missing number is told apart by its name, and as another side by whose records it is in."""
    if is_whole(side.number):
        return ""
    name = fold(side.name or "")
    return f"{name}\t{digest(holder.number, side_key(holder))}" if holder else name
