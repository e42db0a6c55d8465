"""Prose on its way to the analyst: handles restored, facts filled in, and unmatched figures marked."""

import re
from collections.abc import Callable

from casewise.agent.attribution import AHEAD, BEHIND, SENTENCE_END, Attribution
from casewise.agent.claims import DOUBT, Named, Reference, claims_in, fill
from casewise.agent.facts import Fact, Facts
from casewise.domain.facts import Given
from casewise.domain.figures import IN_A_WORD, MONTH_NAMES, VAGUE_WORDS
from casewise.domain.handles import HANDLE, handles_in
from casewise.domain.matching import Figure
from casewise.domain.measures import measure_after
from casewise.domain.numerals import CHINESE_CHARACTERS, ENGLISH_WORDS
from casewise.domain.phrases import Phrase
from casewise.domain.types import Language
from casewise.model.failures import too_large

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
    r"|\](?=.)|(?<=[0-9])\. |, (?=(?!and [0-9])[A-Za-z]{1,20} .)"
    f"|(?:(?![{CHINESE_CHARACTERS}半])[\u4e00-\u9fff]){{10}}"
)
_HALF_WRITTEN = re.compile(r"\[[PNA][0-9]*\Z|\{[A-Z][0-9][\w.]*\Z")
_REACH = 48
"""No figure with its unit is longer than this."""
_NUMERAL = re.compile(f"[0-9０-９]{{1,30}}|[{CHINESE_CHARACTERS}]{{1,20}}|半")
MOST_FIGURES = 30_000
"""Far more than an answer holds. Each costs many times what a word does, so they have a limit of their own."""
_MARKUP = re.compile(r"[\\`*_<\[\]~|&]")


class Prose:
    """Takes text in pieces. It holds back the start of a handle or a figure, and a figure whose parties may follow."""

    def __init__(
        self,
        facts: Facts,
        language: Language,
        seen: Callable[[], set[str]],
        given: Callable[[], Given],
    ) -> None:
        self.facts, self.language, self.seen, self.given = facts, language, seen, given
        self._before, self._held = "", ""
        self._waiting = False
        """The held text starts with a figure that waits for the end of its sentence."""
        self._figures = 0
        self._attribution: Attribution | None = None

    def feed(self, piece: str) -> str:
        text = self._held + piece
        if not _TRIGGER_SIGN.search(text) and _TRIGGER_WORDS.isdisjoint(_WORD.findall(text)):
            return self._advance(text, self._open_word(text))
        self._figures += len(_NUMERAL.findall(piece)) + sum(map(_TRIGGER_WORDS.__contains__, _WORD.findall(piece)))
        if self._figures > MOST_FIGURES:
            raise too_large(Phrase("models.limit_figures", n=MOST_FIGURES))
        if self._waiting and len(text) < AHEAD + _REACH and not SENTENCE_END.search(text):
            return self._advance(text, 0)
        return self._release(text, self._settled(text), final=False)

    def flush(self) -> str:
        # Half a handle or half a fact's name means nothing to a reader.
        text = _HALF_WRITTEN.sub("", self._held) if self._held else ""
        written = self._release(text, len(text), final=True)
        self._before = ""
        return written

    def whole(self, text: str, *, markdown: bool = True, figures: bool = True) -> str:
        """Without `figures`, the caller has checked them."""
        return self._check(text, 0, len(text), final=True, markdown=markdown, figures=figures)[0]

    def _open_word(self, text: str) -> int:
        last = _LAST_WORD.search(text, max(0, len(text) - 12))
        if last is None or (last[0].isascii() and last[0] not in _BEGINNINGS):
            return len(text)
        goes_on = last.start() == 0 and last[0].isascii() and _WORD.match(self._before[-1:])
        return len(text) if goes_on else last.start()

    def _settled(self, text: str) -> int:
        """How much of the text can no longer change its meaning."""
        whole, offset = self._before + text, len(self._before)
        # A tail is read again whenever some of it is released, so an unbroken one goes in large steps.
        tail = offset if len(text) < 1.5 * _REACH else len(whole) - _REACH
        tail = max([tail, *(match.end() for match in _BREAK.finditer(whole, tail))])
        sign = _OPEN_SIGN.search(whole, tail)
        words = (match.start() for match in _WORD.finditer(whole, tail) if match[0] in _TRIGGER_WORDS)
        cut = min(sign.start() if sign else len(whole), next(words, len(whole)), offset + self._open_word(text))
        if text.endswith("]") and HANDLE.fullmatch(whole, cut):
            return len(text)
        # Never inside a word.
        lead = _LAST_WORD.search(whole, max(offset, cut - 12), cut) if cut < len(whole) else None
        return (lead.start() if lead else cut) - offset

    def _advance(self, text: str, cut: int) -> str:
        self._before, self._held = (self._before + text[:cut])[-BEHIND - _REACH :], text[cut:]
        return text[:cut]

    def _release(self, text: str, cut: int, *, final: bool) -> str:
        offset = len(self._before)
        written, end = self._check(self._before + text, offset, offset + cut, final=final) if cut else ("", offset)
        self._advance(text, end - offset)
        return written

    def _check(
        self, text: str, start: int, end: int, *, final: bool, markdown: bool = True, figures: bool = True
    ) -> tuple[str, int]:
        """The text as it is shown, and where it ends: early, at a claim that reaches past `end` or has to wait."""
        if handles := handles_in(text[start:end]):
            self.facts.parties(handles & self.seen())
        pieces, done, self._waiting = [], start, False
        for claim in claims_in(text, start):
            if claim.start >= end:
                break
            if claim.start < done:
                continue
            unit = measure_after(text, claim.end) if isinstance(claim, Reference) else None
            cut_off = end < (unit[1] if unit else claim.end)
            shown = None if cut_off else self._shown(text, claim, final, markdown, figures)
            if shown is None:
                end, self._waiting = claim.start, not cut_off
                break
            pieces += [text[done : claim.start], shown[0]]
            done = shown[1]
        return "".join([*pieces, text[done:end]]), end

    def _shown(
        self, text: str, claim: Named | Reference | Figure, final: bool, markdown: bool, figures: bool
    ) -> tuple[str, int] | None:
        if isinstance(claim, Named):
            return self._restore(claim.handle, markdown), claim.end
        fact, written, after = None, text[claim.start : claim.end], claim.end
        if isinstance(claim, Reference):
            fact = self.facts.fact(claim.name)
            if not (filled := fact and fill(text, claim, fact, self.language)):
                return f"{{{claim.name}}}{DOUBT}", after
            written, after = HANDLE.sub(lambda match: self._restore(match[0], markdown), filled[0]), filled[1]
        matches = self._matches(text, claim, fact, final) if figures else True
        if matches is None:
            return None
        return (written if matches else written + DOUBT), after

    def _matches(self, text: str, claim: Reference | Figure, fact: Fact | None, final: bool) -> bool | None:
        if self._attribution is None or self._attribution.size != len(self.facts.rows):
            self._attribution = Attribution(self.facts.rows, self.given())
        if not isinstance(claim, Reference) and not self._attribution.is_a_fact(claim):
            return False
        if (fact and fact.column.unit == "party") or not self.seen():
            return True
        return self._attribution.is_theirs(text, claim, fact, final)

    def _restore(self, handle: str, markdown: bool) -> str:
        # A handle that the model was never shown is a guess, and must not put a real name into its sentence.
        party = self.facts.parties([handle]).get(handle) if handle in self.seen() else None
        if party is None:
            return f"({handle[1:-1]}){DOUBT}"
        if markdown and party.name and not party.number:
            return _MARKUP.sub(r"\\\g<0>", " ".join(party.shown().split()))
        return party.shown()
