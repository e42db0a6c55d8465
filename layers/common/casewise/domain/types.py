"""Types that every layer shares: the JSON convention, ids, pages and users."""

import secrets
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, GetPydanticSchema, model_validator
from pydantic.alias_generators import to_camel
from pydantic_core import core_schema

from casewise.domain.phrases import Phrase

Language = Literal["zh", "en"]
Level = Literal["high", "medium", "low"]
LEVELS: tuple[Level, ...] = ("low", "medium", "high")
Tag = Literal["family", "colleague", "service"]


class Model(BaseModel):
    """JSON is camelCase. Schemas are built on first use, which keeps a cold start short."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
        json_schema_serialization_defaults_required=True,
    )


class Input(Model):
    """What a caller sends. A misspelt filter is an error, because ignoring it would widen the answer."""

    model_config = ConfigDict(extra="forbid")


def new_id() -> int:
    """Random, and clear of the small ids of built-in rows."""
    return secrets.randbits(62) | 1 << 62


def parse_id(value: object) -> int:
    """Ids are opaque to callers, so a malformed one is an id that names nothing."""
    if not isinstance(value, str | int):
        raise ValueError(Phrase("validation.id_type"))
    text = str(value)
    return int(text) if text.isascii() and text.isdigit() and len(text) < 20 and int(text) < 1 << 63 else -1


Id = Annotated[
    int,
    GetPydanticSchema(
        lambda *_: core_schema.no_info_plain_validator_function(
            parse_id, serialization=core_schema.to_string_ser_schema(when_used="json")
        ),
        lambda *_: {"type": "string"},
    ),
]


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(Phrase("validation.unknown_zone")) from None
    return name


def not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError(Phrase("validation.blank"))
    return text.strip()


Zone = Annotated[str, AfterValidator(_known_zone)]
Name = Annotated[str, Field(max_length=128), AfterValidator(not_blank)]
Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(9998, 12, 31))]
Month = Annotated[str, Field(pattern=r"^[1-9][0-9]{3}-(0[1-9]|1[0-2])$")]


class Period(Input):
    """Both ends count."""

    start_date: Day | None = None
    end_date: Day | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.start_date and self.end_date and self.start_date > self.end_date:
            raise ValueError(Phrase("validation.dates_out_of_order"))
        return self


@dataclass(frozen=True)
class User:
    id: str
    admin: bool = False


class Words(Model):
    """A label or a wording that is declared beside its code. Errors and notes are a `Phrase`."""

    zh: str
    en: str

    def say(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en


def words(zh: str, en: str) -> Words:
    return Words(zh=zh, en=en)


CHINESE_DESCRIPTION = "x-description-zh"


def described(zh: str, en: str) -> dict[str, Any]:
    """The description of a tool's argument, as in `Field(**described(...))`."""
    return {"description": en, "json_schema_extra": {CHINESE_DESCRIPTION: zh}}
