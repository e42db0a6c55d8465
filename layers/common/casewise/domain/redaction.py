"""Replaces names and numbers in free text with handles, and masks what else could identify somebody."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from casewise.domain.identities import shaped
from casewise.domain.names import Names, plain
from casewise.domain.party_types import HELD_LETTERS

MASKED = re.compile(r"\[masked [a-z-]+\]")
SHORTEST_NUMBER, LONGEST_NUMBER, LONGEST_PREFIX = 7, 32, 7

SHOWN_NUMBER = re.compile(rf"(\S{{2,3}}\*{{4}}\S{{2,4}}) (\[[{HELD_LETTERS}][0-9]{{1,9}}\])")
_LOOKALIKE = re.compile(r"\[\s*([pna])\s*([0-9]+)\s*\]")
_DIGIT_RUN = re.compile(r"[0-9](?:[ ().\-‐-―·_/,]{0,3}[0-9]){6,}")
_DATE = re.compile(
    r"(?<![0-9])(?<!(?<![0-9])1[3-9][0-9][ -])(?:19|20)[0-9]{2}"
    r"(?:([-/.])(?:1[0-2]|0?[1-9])(?:\1(?:3[01]|[12][0-9]|0?[1-9]))?| ?[-–] ?(?:19|20)[0-9]{2}"
    r"|(?:1[0-2]|0[1-9])(?:3[01]|[12][0-9]|0[1-9]))(?![0-9])"
    r"|(?<![0-9.])[0-3]?[0-9]\.[0-3]?[0-9]\.(?:19|20)[0-9]{2}(?!\.?[0-9])"
)
_IDENTIFIER = re.compile(r"[a-z0-9+][a-z0-9@._+-]{5,126}[a-z0-9]")
_NUMBER_SHAPE = re.compile(
    r"[0-9]{2,6}\*{3,}[0-9]{2,4}"
    r"|\+?(?<![0-9])(?:\(?[0-9]{1,4}\)?[ \-‐-―]?)?[0-9]{3,4}(?:[ \-‐-―][0-9]{3,8}){1,5}(?![0-9])"
    r"|\+?(?<![0-9])[0-9]{1,4}(?:\.[0-9]{2,4}){2,5}(?![0-9])"
    r"|\+?(?<![0-9])[0-9]{1,3}(?:[ -][0-9]{2}){4,5}(?![0-9])"
    r"|(?<![0-9])[0-9](?:[ -][0-9]){9,}(?![0-9])"
    r"|\+?[0-9]{7,}x?"
)
_SUM = r"(?:[0-9]{1,3}(?: [0-9]{3}){1,3}|[0-9]{1,10})"
_AMOUNT = re.compile(
    rf"(?:[¥$€£]|rmb|cny|人民币|金额|余额|合计|共计|amount(?: of)?)[ :为是]{{0,2}}{_SUM}(?![ -]?[0-9])"
    rf"|(?<![0-9])(?<![0-9][ -])(?:{_SUM} ?[-~] ?)?{_SUM}"
    rf"(?:\.[0-9]{{2}}(?![0-9.])|(?:\.[0-9])? ?(?:元|万|块|秒|yuan|rmb))"
    r"|(?<![0-9.])0\.[0-9]{7,10}(?![0-9])"
    r"|(?<![0-9])(?<![0-9][ -])(?:[0-9]{1,3}00 ?- ?[0-9]{1,3}000|[1-9]0{6,9})(?![ -]?[0-9])"
)
_SHORT_NUMBER = re.compile(r"(?<![0-9a-z])(?<![0-9][.,:])[0-9]{3,6}(?![0-9a-z%年]|[.,:][0-9]| ?(?:以[上下]|左右))")
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_BEFORE_A_FIGURE = re.compile(
    r"(?:超过|[大小高低多少]于|至少|不足|转账|转了|[付收]了|取现|[<>=]"
    r"|\b(?:over|under|above|below|than|least|paid|top)) ?\Z"
)
_UNIT = re.compile(
    r"\+? ?[多余]?(?:[%元块秒天日年次回笔条个名位人段倍]|小时|分钟|通(?!话))"
    r"|[ -]?(?:(?:call|text|message|time|transfer|payment|transaction|record|row|number|contact|pair"
    r"|second|minute|hour|day|week|month|year|dollar|euro|pound)s?|people|yuan|rmb|cny)\b"
)
_BEFORE_A_SHORT_NUMBER = re.compile(r"(?:短号|分机|号码|number|ext\.?|extension)[ :]{0,2}\Z")
_SPOKEN_WORDS = "〇零幺一二三四五六七八九"
_SPOKEN = re.compile(f"[{_SPOKEN_WORDS}](?:[ -]?[{_SPOKEN_WORDS}]){{6,}}")
_SPOKEN_DIGITS = str.maketrans(_SPOKEN_WORDS, "001123456789")
_DIALLED = re.compile("0[0-9]*|[0-9]{0,2}|(?:179|125|101|118)[0-9]{2,4}")
"""What may stand before a number. Behind anything else, its digits are the end of another number."""


class Text:
    """One text, searched in a folded copy and replaced in the original."""

    def __init__(self, text: str) -> None:
        # Putting a run of accents in order takes quadratic time, so a long one is cut up.
        self.original = "".join(unicodedata.normalize("NFC", part) for part in re.split(r"(\W{64})", text))
        pieces = list(map(plain, self.original))
        self.folded = "".join(pieces)
        if sum(map(self.folded.count, _SPOKEN_WORDS)) >= SHORTEST_NUMBER:
            self.folded = _SPOKEN.sub(lambda match: match[0].translate(_SPOKEN_DIGITS), self.folded)
        self.origin = [at for at, piece in enumerate(pieces) for _ in piece]
        self.digits = sum(map(self.folded.count, "0123456789"))
        self.numbers = list(self._readings())
        self.short_numbers = list(self._short_readings())
        self.free = list(self.folded)
        self.edits: list[tuple[int, int, str]] = []

    def _readings(self) -> Iterator[tuple[str, int, int]]:
        """Each way to read a stretch as a stored number, with the span that it would replace."""
        for match in _IDENTIFIER.finditer(self.folded):
            for spelling in {match[0], match[0].upper(), self._original(*match.span())}:
                yield spelling, *match.span()
        if self.digits < SHORTEST_NUMBER:
            return
        # A number may be dictated digit by digit. In a page of digits such a one is masked and not looked up.
        groups = LONGEST_NUMBER if self.digits <= 1000 else 6
        for run in _DIGIT_RUN.finditer(self.folded):
            at = [i for i in range(*run.span()) if self.folded[i].isdigit()]
            digits = "".join(self.folded[i] for i in at)
            edges = [0, *(n for n in range(1, len(at)) if at[n] != at[n - 1] + 1), len(at)]
            abroad = self.folded[run.start() - 1 : run.start()] == "+"
            for index, edge in enumerate(edges[:-1]):
                # A number ends where a group of digits ends, and may stand behind a dialling prefix.
                for first in range(edge, min(edge + LONGEST_PREFIX + 1, edges[index + 1])):
                    if not (_DIALLED.fullmatch(digits, edge, first) or (abroad and first == 3)):
                        continue
                    for end in edges[index + 1 : index + 1 + groups]:
                        if SHORTEST_NUMBER <= end - first <= LONGEST_NUMBER:
                            for lead in ("", "+", "0"):
                                yield lead + digits[first:end], at[edge], at[end - 1] + 1

    def _short_readings(self) -> Iterator[tuple[str, int, int]]:
        """A few digits may be a short number of the case, unless the words around them make them a figure."""
        for match in _SHORT_NUMBER.finditer(self.folded):
            before = self.folded[max(0, match.start() - 12) : match.start()]
            figure = (
                _YEAR.fullmatch(match[0]) or _BEFORE_A_FIGURE.search(before) or _UNIT.match(self.folded, match.end())
            )
            if not figure or _BEFORE_A_SHORT_NUMBER.search(before):
                yield match[0], *match.span()

    def redacted(self, names: Names, numbers: Mapping[str, list[str]], shown: Mapping[str, str]) -> str:
        """`shown` has, by handle, the masked numbers that the analyst may have copied from a report."""
        for match in _LOOKALIKE.finditer(self.folded):
            handle, end = match[0].upper(), match.end()
            if handle in shown and self.folded.endswith(copied := shown[handle].lower(), 0, end):
                self._replace(end - len(copied), end, handle)
            self._replace(*match.span(), f"({match[1].upper()}-{match[2]})")
        found = [(number, start, end, numbers[number]) for number, start, end in self.numbers if number in numbers]
        found += names.found_in(self.folded)
        shapes = list(shaped(self.folded))
        whole = {(start, end) for _, start, end, _ in found}
        # A known name inside an address would leave the rest of it to be read.
        for start, end, shape in shapes:
            if shape != "number" and (start, end) not in whole:
                self._replace(start, end, f"[masked {shape}]")
        # Longest first, so that 张三 does not split 张三丰.
        for _, start, end, handles in sorted(found, key=lambda hit: (-len(hit[0]), hit[1])):
            self._replace(start, end, "/".join(handles))
        # The birthday in a grouped ID number must not pass for a harmless date.
        for start, end, shape in shapes:
            if _DATE.search(self.folded, start, end):
                self._replace(start, end, f"[masked {shape}]")
        if self.digits:
            self._replace_other_numbers(numbers)
        pieces, done = [], 0
        for start, end, replacement in sorted(self.edits):
            pieces += [self.original[done : self.origin[start]], replacement]
            done = self.origin[end - 1] + 1
        return "".join([*pieces, self.original[done:]])

    def _original(self, start: int, end: int) -> str:
        return self.original[self.origin[start] : self.origin[end - 1] + 1]

    def _replace_other_numbers(self, numbers: Mapping[str, list[str]]) -> None:
        rest = "".join(self.free)
        for harmless in (_DATE, _AMOUNT):
            rest = harmless.sub(lambda match: "\0" * len(match[0]), rest)
        for match in _NUMBER_SHAPE.finditer(rest):
            if "*" in match[0] or sum(map(str.isdigit, match[0])) >= SHORTEST_NUMBER:
                self._replace(*match.span(), "[masked number]")
        for number, start, end in self.short_numbers:
            if number in numbers and rest[start:end] == number:
                self._replace(start, end, "/".join(numbers[number]))

    def _replace(self, start: int, end: int, replacement: str) -> None:
        if "\0" not in self.free[start:end]:
            self.free[start:end] = "\0" * (end - start)
            self.edits.append((start, end, replacement))
