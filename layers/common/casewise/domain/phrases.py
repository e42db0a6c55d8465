"""The server's messages, as keys with parameters that are put into words in each reader's language.

`Phrase("imports.too_many_rows", most=5)` is the entry `too_many_rows` of `phrasebook/imports.toml`. Receipts store
keys, so a released key and the names of its parameters are a format.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from pydantic_core import core_schema

if TYPE_CHECKING:
    # The shared types raise phrases themselves, so this module cannot load them.
    from casewise.domain.types import Language, Words

    Parameter: TypeAlias = "str | int | float | Path | Phrase | Words | Sequence[Parameter]"

PHRASEBOOK = Path(__file__).with_name("phrasebook")
VERBATIM = "common.verbatim"
LIST_SEPARATORS: dict[Language, str] = {"zh": "、", "en": ", "}


class Phrase:
    """As a field of a model it is text when dumped with `context={"language": ...}`, and else its stored form."""

    __slots__ = ("key", "parameters")

    def __init__(self, key: str, /, **parameters: Parameter) -> None:
        self.key = key
        self.parameters = parameters

    def say(self, language: Language) -> str:
        if self.key == VERBATIM:
            return str(self.parameters["text"])
        topic, _, name = self.key.partition(".")
        template = entries(topic)[name][language]
        return template.format_map({name: _spoken(value, language) for name, value in self.parameters.items()})

    def stored(self) -> Any:
        """JSON that `load` reads back."""
        if self.key == VERBATIM:
            return self.parameters["text"]
        return {"key": self.key, "parameters": {name: _stored(value) for name, value in self.parameters.items()}}

    @classmethod
    def load(cls, stored: Any) -> Phrase:
        """Plain text, which is what 0.1.0 stored, stays as it is in both languages."""
        if isinstance(stored, Phrase):
            return stored
        if isinstance(stored, str):
            return verbatim(stored)
        return cls(stored["key"], **{name: _loaded(value) for name, value in stored["parameters"].items()})

    def __str__(self) -> str:
        return self.say("en")

    def __repr__(self) -> str:
        return f"Phrase({self.key!r}, **{self.parameters!r})"

    def __bool__(self) -> bool:
        return self.key != VERBATIM or bool(self.parameters["text"])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and self.stored() == other.stored()

    def __hash__(self) -> int:
        return hash(self.key)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        def dump(phrase: Phrase, info: core_schema.SerializationInfo) -> Any:
            return phrase.say(info.context["language"]) if info.context else phrase.stored()

        serialization = core_schema.plain_serializer_function_ser_schema(dump, info_arg=True, when_used="json")
        return core_schema.no_info_plain_validator_function(cls.load, serialization=serialization)

    @classmethod
    def __get_pydantic_json_schema__(cls, *_: object) -> dict[str, Any]:
        return {"type": "string"}


def verbatim(text: str) -> Phrase:
    """Text that is not ours to translate."""
    return Phrase(VERBATIM, text=text)


def phrase_of(error: Exception) -> Phrase:
    """What an error was raised with. A library's own text stays as it is."""
    return error.args[0] if error.args and isinstance(error.args[0], Phrase) else verbatim(str(error))


@cache
def entries(topic: str) -> Mapping[str, Mapping[str, str]]:
    # Imported here, so that a request that says nothing never loads the parser.
    import tomllib

    return tomllib.loads((PHRASEBOOK / f"{topic}.toml").read_text("utf-8"))


class _SpokenList:
    """A placeholder's format is the separator, as in `{faults:; }`. Without one, the language's own is used."""

    def __init__(self, items: list[Any], language: Language) -> None:
        self.items = items
        self.language = language

    def __format__(self, separator: str) -> str:
        return (separator or LIST_SEPARATORS[self.language]).join(map(format, self.items))


def _spoken(value: Any, language: Language) -> Any:
    if isinstance(value, str | int | float | Path):
        return value
    if isinstance(value, list | tuple):
        return _SpokenList([_spoken(item, language) for item in value], language)
    return value[language] if isinstance(value, dict) else value.say(language)


def _stored(value: Any) -> Any:
    """`Words` have no key, so they are stored in both languages."""
    if isinstance(value, str | int | float | dict):
        return value
    if isinstance(value, list | tuple):
        return [_stored(item) for item in value]
    if isinstance(value, Path):
        return str(value)
    return value.stored() if isinstance(value, Phrase) else value.model_dump()


def _loaded(value: Any) -> Any:
    if isinstance(value, list):
        return [_loaded(item) for item in value]
    return Phrase.load(value) if isinstance(value, dict) and "key" in value else value
