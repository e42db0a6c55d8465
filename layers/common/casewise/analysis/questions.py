"""What each analysis can be asked. Tools and routes share these, so parties are named by handle only."""

from typing import Annotated, Literal

from pydantic import Field

from casewise.domain.handles import Handle
from casewise.domain.types import Input, Period, described
from casewise.infra.paging import PageRequest

Handles = Annotated[list[Handle], Field(max_length=200)]
Hour = Annotated[int, Field(ge=0, le=23)]
Direction = Literal["out", "in"]
Via = Literal["calls", "transfers", "relations"]


def part_of(page: PageRequest) -> slice:
    return slice(page.offset, page.offset + page.size)


class OfSubjects(Period):
    subjects: Handles = Field(default=[], **described("查谁的记录，默认为全部", "Whose records; default all"))


class OfPairs(OfSubjects):
    others: Handles = Field(default=[])


class PairMonths(Period):
    subject: Handle
    other: Handle


class CallRecords(OfPairs):
    direction: Direction | None = None
    kind: Literal["call", "text"] | None = None
    hours: list[Hour] = Field(default=[], max_length=24)


class Profile(OfPairs):
    by: Literal["total", "hour", "weekday", "grid"] = "total"
    night_from: Hour | None = Field(default=None, **described("整点时刻", "An hour"))
    night_to: Hour | None = None


class CommonContacts(OfSubjects):
    min_subjects: int = Field(default=2, ge=2, le=10_000)


class Changes(OfSubjects):
    change: Literal["new", "vanished"] | None = None
    quiet_days: int = Field(
        default=14,
        ge=1,
        le=10_000,
        **described(
            "调查对象有话单而未与该号码联系的最少天数",
            "Fewest days on which the subject has records without the contact",
        ),
    )
    min_records: int = Field(default=3, ge=1, le=1_000_000)


class Transfers(OfPairs):
    direction: Direction | None = None


class TransferTotals(Transfers):
    by: Literal["counterparty", "month"] = "counterparty"


class Links(Period):
    via: list[Via] = Field(default=[], max_length=3, **described("默认为全部", "Default: all"))


class Paths(Links):
    source: Handle
    target: Handle
    max_steps: int = Field(default=3, ge=1, le=5, **described("最多 5 步", "5 at most"))


class Network(Links):
    parties: Handles = Field(
        default=[], **described("中心对象，默认为全部调查对象", "The centre; every subject by default")
    )


class People(Input):
    parties: Annotated[Handles, Field(min_length=1)]


class Everything(Input):
    pass


class Search(Input):
    query: str = Field(min_length=1, max_length=200, **described("关键词或代号", "Keywords or handles"))
