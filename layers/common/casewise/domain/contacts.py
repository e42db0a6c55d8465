"""The continuous-contact query and its answer."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import Field, with_config

from casewise.domain.handles import Handle
from casewise.domain.placeholders import NameOrNumber, placeholder_in
from casewise.domain.types import Language, Model, Period, Tag

Text = Annotated[str, Field(max_length=128)]


class Filters(Period):
    month_val: int = Field(default=2, ge=1, le=1200, description="The shortest run of adjacent months that counts")
    person_names: list[Text] = Field(default=[], max_length=200, description="Subjects, by whole name or number")
    other_name: NameOrNumber | None = Field(default=None, description="Part of the other side's name")
    other_phone: NameOrNumber | None = Field(default=None, description="The other side's number, or else part of one")
    subjects: list[Handle] = Field(default=[], max_length=200, description="Subjects, by handle")
    others: list[Handle] = Field(default=[], max_length=200, description="The other side, by handle")
    hide_tags: list[Tag] = Field(default=[], max_length=3, description="Leave out contacts with these tags")
    by_person: bool = Field(default=False, description="Count all the numbers of one person together")

    @property
    def restricts(self) -> bool:
        """Whether anything but the shortest run is asked for."""
        return any(getattr(self, name) for name in Filters.model_fields if name != "month_val")


# Not a Model, whose validation would be a tenth of the summary's time: no caller ever sends one.
@with_config(Model.model_config)
@dataclass
class Pair:
    person_name: str | None
    person_phone: str
    other_name: str
    other_phone: str
    pair_cont_month_count: int
    pair_total_calls: int
    continuous_start_month: str
    continuous_end_month: str
    runs: int
    longest_run: int
    own_party: Annotated[str, Field(description="The handle of the own number")]
    other_party: str
    own_person: str | None
    other_person: str | None
    owns: Annotated[
        list[int], Field(description="The phones counted on the own side; several only when grouped by person")
    ]
    others: list[int]
    other_tag: Tag | None
    monthly_calls: Annotated[dict[str, int], Field(description="Every month with a call, kept or not")]
    kept_months: list[str]

    def worded(self, language: Language) -> Self:
        name, phone = (placeholder_in(language, text) for text in (self.other_name, self.other_phone))
        return replace(self, other_name=name, other_phone=phone)
