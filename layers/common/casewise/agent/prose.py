"""Prose on its way to the analyst: handles restored, facts filled in, and unmatched figures marked."""

import re
from collections.abc import Callable

from casewise.agent.claims import DOUBT, Named, Reference, claims_in, fill
from casewise.agent.facts import Facts
from casewise.domain.facts import Unit, Value
from casewise.domain.figures import IN_A_WORD, MONTH_NAMES, VAGUE_WORDS
from casewise.domain.handles import HANDLE, handles_in
from casewise.domain.matching import Figure, Values
from casewise.domain.measures import measure_after
from casewise.domain.numerals import CHINESE_CHARACTERS, ENGLISH_WORDS
from casewise.domain.types import Language

_NUMBER_WORDS = {*ENGLISH_WORDS, *VAGUE_WORDS}
_MONTH_WORDS = {*MONTH_NAMES, *(name[:3] for name in MONTH_NAMES), "Sept"}
_TRIGGER_WORDS = _MONTH_WORDS | {form for word in _NUMBER_WORDS for form in (word, word.title(), word.upper())}
_BEGINNINGS = {word[:size] for word in _TRIGGER_WORDS for size in range(1, len(word) + 1)}
_TRIGGER_SIGN = re.compile(f"[0-9０-９{CHINESE_CHARACTERS}半\\[{{]")
_OPEN_SIGN = re.compile(f"(?!{IN_A_WORD})[0-9]|[０-９{CHINESE_CHARACTERS}半\\[{{]")
_WORD = re.compile("[A-Za-z]+")
_LAST_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]+\Z|[数几上过近]\Z")
# Nothing that is checked reaches across these.
_BREAK = re.compile(
    r"[\n。，；！？;!?|]|(?<=[^0-9A-Z])(?<![A-Z][a-z]{2})(?<!Sept)(?<![ap]\.m)[.:](?: |(?<![ap]\.)\Z)"
    r"|\](?=.)|(?<=[0-9])\. "
    f"|(?:(?![{CHINESE_CHARACTERS}半])[\u4e00-\u9fff]){{10}}"
)
_REACH = 48
"""No figure with its unit is longer than this."""
_MARKUP = re.compile(r"[\\`*_<\[\]~|&]")


class Prose:
    """Takes text in pieces, and holds back only a tail that could be the start of a handle or a figure."""

    def __init__(
        self,
        facts: Facts,
        language: Language,
        seen: Callable[[], set[str]],
        given: Callable[[], list[tuple[Value, Unit]]],
    ) -> None:
        self.facts, self.language, self.seen, self.given = facts, language, seen, given
        self._before, self._held = "", ""
        self._values: tuple[int, Values[None]] | None = None

    def feed(self, piece: str) -> str:
        text = self._held + piece
        if not _TRIGGER_SIGN.search(text) and _TRIGGER_WORDS.isdisjoint(_WORD.findall(text)):
            return self._release(text, self._open_word(text), plain=True)
        return self._release(text, self._settled(text))

    def flush(self) -> str:
        # Half a handle or half a fact's name means nothing to a reader.
        text = re.sub(r"\[[PNA][0-9]*\Z|\{[A-Z][0-9][\w.]*\Z", "", self._held)
        return self._release(text, len(text))

    def whole(self, text: str, *, markdown: bool = True, figures: bool = True) -> str:
        """Without `figures`, typed ones are left alone: the caller has checked them."""
        return self._check(text, 0, len(text), markdown, figures)

    def _open_word(self, text: str) -> int:
        last = _LAST_WORD.search(text, max(0, len(text) - 12))
        if last is None or (last[0].isascii() and last[0] not in _BEGINNINGS):
            return len(text)
        goes_on = last.start() == 0 and last[0].isascii() and _WORD.match(self._before[-1:])
        return len(text) if goes_on else last.start()

    def _settled(self, text: str) -> int:
        """How much of the text can no longer change its meaning."""
        whole, offset = self._before + text, len(self._before)
        tail = max(offset, len(whole) - _REACH)
        tail = max([tail, *(match.end() for match in _BREAK.finditer(whole, tail))])
        sign = _OPEN_SIGN.search(whole, tail)
        words = (match.start() for match in _WORD.finditer(whole, tail) if match[0] in _TRIGGER_WORDS)
        cut = min(sign.start() if sign else len(whole), next(words, len(whole)), offset + self._open_word(text))
        if text.endswith("]") and HANDLE.fullmatch(whole, cut):
            return len(text)
        # Never inside a word, a reference or a figure that began earlier.
        lead = _LAST_WORD.search(whole, max(offset, cut - 12), cut) if cut < len(whole) else None
        cut = lead.start() if lead else cut
        for claim in claims_in(whole, offset):
            unit = measure_after(whole, claim.end) if isinstance(claim, Reference) else None
            if claim.start < cut < (unit[1] if unit else claim.end):
                return claim.start - offset
        return cut - offset

    def _release(self, text: str, cut: int, *, plain: bool = False) -> str:
        whole, offset = self._before + text, len(self._before)
        self._before, self._held = whole[: offset + cut][-32:], text[cut:]
        return text[:cut] if plain or not cut else self._check(whole, offset, offset + cut)

    def _check(self, text: str, start: int, end: int, markdown: bool = True, figures: bool = True) -> str:
        if handles := handles_in(text[start:end]):
            self.facts.parties(handles & self.seen())
        pieces, done = [], start
        for claim in claims_in(text, start):
            if claim.start >= end:
                break
            if claim.start < done:
                continue
            if isinstance(claim, Named):
                written, after = self._restore(claim.handle, markdown), claim.end
            elif isinstance(claim, Reference):
                fact = self.facts.fact(claim.name)
                filled = fact and fill(text, claim, fact, self.language)
                written, after = filled or (f"{{{claim.name}}}{DOUBT}", claim.end)
                written = HANDLE.sub(lambda match: self._restore(match[0], markdown), written)
            else:
                doubted = figures and not self._supported(claim)
                written, after = text[claim.start : claim.end] + DOUBT * doubted, claim.end
            pieces += [text[done : claim.start], written]
            done = after
        return "".join([*pieces, text[done:end]])

    def _restore(self, handle: str, markdown: bool) -> str:
        # A handle that the model was never shown is a guess, and must not put a real name into its sentence.
        party = self.facts.parties([handle]).get(handle) if handle in self.seen() else None
        if party is None:
            return f"({handle[1:-1]}){DOUBT}"
        if markdown and party.name and not party.number:
            return _MARKUP.sub(r"\\\g<0>", " ".join(party.shown().split()))
        return party.shown()

    def _supported(self, figure: Figure) -> bool:
        rows = self.facts.rows
        if self._values is None or self._values[0] != len(rows):
            values = {
                (cited.row.cells.get(column.name), column.unit)
                for cited in rows.values()
                for column in cited.shown.table.columns
            }
            self._values = (len(rows), Values((value, unit, None) for value, unit in {*values, *self.given()}))
        return self._values[1].bear_out(figure)
