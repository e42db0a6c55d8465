"""The types of party. Handles, masks, redaction, search and the graph's nodes all follow from this list."""

from collections.abc import Callable
from dataclasses import dataclass

from casewise.domain import numbers
from casewise.domain.masking import mask
from casewise.domain.types import Words, words


@dataclass(frozen=True, eq=False)
class PartyType:
    table: str
    """Also its name in the API. Every party table has the columns of `handset` in sql/020_claims.sql."""
    letter: str
    label: Words
    canonical: Callable[[str, str], str] = lambda cell, region: ""
    """From a cell and the case's region to the one form of its number, or "" for none."""
    mask: Callable[[str], str] = mask
    held: bool = True
    """A person can hold it. Its number then identifies that person, and is hidden from models."""
    is_service: Callable[[str, str], bool] = lambda number, region: False
    listed: str = "mentioned"
    """The SQL condition on the rows that the case shows as its parties."""

    def reader(self, region: str) -> Callable[[str], str]:
        return lambda cell: self.canonical(cell, region)

    def handle(self, no: int) -> str:
        return f"[{self.letter}{no}]"


PERSON = PartyType("person", "P", words("人员或单位", "Person or organisation"), held=False, listed="standing")
PHONE = PartyType("phone", "N", words("号码", "Number"), numbers.number_in, is_service=numbers.is_service)
ACCOUNT = PartyType("account", "A", words("账户", "Account"), lambda cell, region: numbers.account_in(cell))
HANDSET = PartyType("handset", "H", words("手机终端", "Handset"), lambda cell, region: numbers.handset_in(cell))
PLACE = PartyType("place", "L", words("地点", "Place"), lambda cell, region: numbers.place_in(cell), str, held=False)

PARTY_TYPES = {party_type.letter: party_type for party_type in (PERSON, PHONE, ACCOUNT, HANDSET, PLACE)}
HELD_TYPES = [party_type for party_type in PARTY_TYPES.values() if party_type.held]
LETTERS = "".join(PARTY_TYPES)
HELD_LETTERS = "".join(party_type.letter for party_type in HELD_TYPES)


def type_of(handle: str) -> PartyType:
    return PARTY_TYPES[handle[1]]
