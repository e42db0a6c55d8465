"""Errors and receipts in Chinese. They are raised and stored in English, and matched to chinese.toml as they leave."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any

from casewise.domain.phrases import VERBATIM, Phrase
from casewise.domain.types import Language
from casewise.infra.paging import Page

PLACEHOLDER = re.compile(r"\{(\w+)(:zh)?\}")
ACCEPTED = re.compile(r"(?:^|,) *(zh|en|\*)(?:-[a-z0-9-]*)? *(?:; *q=([01](?:\.[0-9]*)?) *)?(?=,|$)")
# Users' text can repeat a template's punctuation, and each repeat is one more way to read it. Past these, English.
LONGEST, STEPS = 20_000, 300
# By name, since importing these answers would slow the start of the functions that never give them.
SPOKEN_FIELDS = {
    "Receipt": ("message", "notes", "problems"),
    "RowProblem": ("reason",),
    "ConnectionTest": ("message",),
}


def prefers_chinese(event: dict[str, Any]) -> bool:
    """Whether `Accept-Language` ranks Chinese above English. Of equals, the first counts."""
    accepted = ACCEPTED.findall(event.get("headers", {}).get("accept-language", "")[:500].lower())
    language, weight = max(accepted, key=lambda entry: float(entry[1] or 1), default=("en", ""))
    return language == "zh" and float(weight or 1) > 0


@dataclass(frozen=True)
class Template:
    literals: list[str]
    """The English around its placeholders."""
    names: list[str]
    chinese: str
    inner: set[str]
    """The placeholders that hold a message in turn. All others are copied as they are."""
    worded: bool
    """False for mere punctuation, which users' text may hold as well."""

    @classmethod
    def of(cls, english: str, chinese: str) -> "Template":
        pieces = PLACEHOLDER.split(english)
        inner = {name for name, marked in PLACEHOLDER.findall(chinese) if marked}
        return cls(pieces[::3], pieces[1::3], chinese, inner, any(map(str.isalpha, "".join(pieces[::3]))))

    def filled(self, values: dict[str, str]) -> str:
        return PLACEHOLDER.sub(lambda placeholder: values[placeholder[1]], self.chinese)


def _readings(text: str, literals: list[str], steps: Iterator[bool]) -> Iterator[list[str]]:
    """Each way to cut the text at these literals, leftmost first."""
    if not literals:
        yield [text]
        return
    at = -1
    while (at := text.find(literals[0], at + 1)) >= 0 and next(steps, False):
        for rest in _readings(text[at + len(literals[0]) :], literals[1:], steps):
            yield [text[:at], *rest]


class Phrasebook:
    def __init__(self, entries: dict[str, str]) -> None:
        self.fixed = {english: chinese for english, chinese in entries.items() if not PLACEHOLDER.search(english)}
        templates = [Template.of(*entry) for entry in entries.items() if entry[0] not in self.fixed]
        # The longest is the most exact. Those that are open at both ends come last, in the order of the file.
        templates.sort(key=lambda t: -len("".join(t.literals)) if t.literals[0] or t.literals[-1] else 0)
        self.templates = [(template.literals[0], template.literals[-1], template) for template in templates]

    def say(self, text: str) -> str:
        return (len(text) <= LONGEST and self._known(text, repeat(True, STEPS))) or text

    def _known(self, text: str, steps: Iterator[bool]) -> str | None:
        if text in self.fixed or not next(steps, False):
            return self.fixed.get(text)
        for head, tail, template in self.templates:
            if text.endswith(tail) and text.startswith(head):
                readings = _readings(text[len(head) : len(text) - len(tail)], template.literals[1:-1], steps)
                if said := self._by(template, readings, steps):
                    return said
        return None

    def _by(self, template: Template, readings: Iterator[list[str]], steps: Iterator[bool]) -> str | None:
        """Words identify a message even if a part of it is unknown, such as a library's. Punctuation does not."""
        partly = None
        # Our reason follows the user's text, so the last colon is likelier to be ours than the first.
        for reading in readings if template.worded else reversed(list(readings)):
            values = dict(zip(template.names, reading, strict=True))
            if " " in values.get("n", ""):
                continue
            known = {name: said for name in sorted(template.inner) if (said := self._known(values[name], steps))}
            if len(known) == len(template.inner):
                return template.filled(values | known)
            if template.worded:
                partly = partly or template.filled(values | known)
        return partly


def sections() -> dict[str, dict[str, str]]:
    import tomllib

    return tomllib.loads(Path(__file__).with_name("chinese.toml").read_text("utf-8"))


@cache
def phrasebook() -> Phrasebook:
    return Phrasebook({english: chinese for section in sections().values() for english, chinese in section.items()})


def in_chinese(text: str) -> str:
    """A text that has no translation stays as it is."""
    return text and phrasebook().say(text)


def language_of(event: dict[str, Any]) -> Language:
    return "zh" if prefers_chinese(event) else "en"


def said(phrase: Phrase, language: Language) -> str:
    text = phrase.say(language)
    return in_chinese(text) if phrase.key == VERBATIM and language == "zh" else text


def answer_in_chinese(answer: Any) -> Any:
    def spoken(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(spoken, value))
        if isinstance(value, Phrase):
            return Phrase.load(said(value, "zh"))
        return in_chinese(value) if isinstance(value, str) else answer_in_chinese(value)

    if isinstance(answer, Page):
        return answer.model_copy(update={"records": list(map(answer_in_chinese, answer.records))})
    names = SPOKEN_FIELDS.get(type(answer).__name__)
    return answer.model_copy(update={name: spoken(getattr(answer, name)) for name in names}) if names else answer
