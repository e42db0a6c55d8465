"""Handles stand for a case's people, numbers and accounts wherever a model is listening."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field

from casewise.domain.masking import mask, mask_name
from casewise.domain.types import Model, Tag

HANDLE = re.compile(r"\[([PNA])([0-9]{1,9})\]")
NO_NUMBER = 0
"""The phone of a call that names no other side. Its handle is [N0]."""
UNKNOWN_NUMBER = "未知号码"
UNKNOWN_NAME = "未知对手"


def _bracketed(text: str) -> str:
    bare = text.strip("[]")
    return f"[{bare[0]}{int(bare[1:])}]"


Handle = Annotated[str, Field(pattern=r"^\[?[PNA][0-9]{1,9}\]?$"), AfterValidator(_bracketed)]
"""An argument that names a party. Models often drop the brackets, so they are optional."""


def person_handle(no: int) -> str:
    return f"[P{no}]"


def phone_handle(no: int) -> str:
    return f"[N{no}]"


def account_handle(no: int) -> str:
    return f"[A{no}]"


def number_in(handle: str) -> int:
    return int(handle[2:-1])


def handles_in(text: str) -> set[str]:
    return {match[0] for match in HANDLE.finditer(text)}


def fold(name: str) -> str:
    """The form in which names are compared: no width, case or spacing variants."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Party(Model):
    """What a handle stands for."""

    handle: str
    name: str | None = None
    number: str | None = None
    person: str | None = None
    tag: Tag | None = None

    def shown(self) -> str:
        """A person's name, or a masked number with the handle that opens it."""
        if self.handle == phone_handle(NO_NUMBER):
            return UNKNOWN_NUMBER
        if self.number is None:
            return mask_name(self.name or self.handle)
        return f"{mask(self.number)} {self.handle}"
