"""Replaces names and numbers in free text with handles, and masks what else could identify somebody."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache

from casewise.domain.handles import fold

MASKED = "[masked number]"
SHORTEST_NUMBER, LONGEST_NUMBER, LONGEST_PREFIX = 7, 32, 7
Known = Mapping[str, list[str]]
"""From a name without its spaces, or from a number, to its handles."""

SHOWN_NUMBER = re.compile(r"(\S{2,3}\*{4}\S{2,4}) (\[[NA][0-9]{1,9}\])")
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
_SPOKEN = re.compile("[〇零幺一二三四五六七八九](?:[ -]?[〇零幺一二三四五六七八九]){6,}")
_SPOKEN_DIGITS = str.maketrans("〇零幺一二三四五六七八九", "001123456789")
_DIALLED = re.compile("0[0-9]*|[0-9]{0,2}|(?:179|125|101|118)[0-9]{2,4}")
"""What may stand before a number. Behind anything else, its digits are the end of another number."""
_GAPS = " ·•・‧._'’-"
_NO_GAPS = str.maketrans("", "", _GAPS)
_REMARK = re.compile(r"[(\[【]| ?[0-9]{7}|(?<=[\u4e00-\u9fff])[-/]")


@lru_cache(maxsize=16384)
def _plain(character: str) -> str:
    if character.isspace():
        return " "
    if unicodedata.category(character) == "Cf":
        return ""
    if character < "\u0250":
        return fold(unicodedata.normalize("NFD", character)[0])  # José is also typed Jose.
    return str(unicodedata.decimal(character)) if character.isdecimal() else fold(character)


def squeeze(name: str) -> str:
    """Spaces and dots do not tell names apart: records pad 张三 to 张 三."""
    return "".join(map(_plain, name)).translate(_NO_GAPS)


def other_spellings(name: str) -> set[str]:
    """王五 for 王五(司机), and Lee Ann for Ann Lee."""
    bare = _REMARK.split(fold(name))[0]
    words = bare.replace(",", " ").split()
    turned = "".join(words[-1:] + words[:-1]) if words and _in_word(bare[0]) and len(words[0]) > 1 else ""
    return {squeeze(bare), squeeze(turned)} - {"", squeeze(name)}


def _in_word(character: str) -> bool:
    """True in alphabets, where a name is a whole word. Chinese has no word breaks."""
    return character.isalpha() and ord(character) < 0x0E00


class Text:
    """One text, searched in a folded copy and replaced in the original."""

    def __init__(self, text: str) -> None:
        self.original = unicodedata.normalize("NFC", text)
        pieces = list(map(_plain, self.original))
        self.folded = _SPOKEN.sub(lambda match: match[0].translate(_SPOKEN_DIGITS), "".join(pieces))
        self.origin = [at for at, piece in enumerate(pieces) for _ in piece]
        self.squeezed = self.folded.translate(_NO_GAPS)
        self.free = list(self.folded)
        self.edits: list[tuple[int, int, str]] = []

    def name_heads(self) -> set[str]:
        """The first two characters of any name that could stand here."""
        texts = (self.squeezed, fold(self.original))
        heads = {text[at : at + 2] for text in texts for at in range(len(text) - 1)}
        return heads | {character + gap for character in set(self.squeezed) for gap in " .'’·-"}

    def numbers(self) -> Iterator[tuple[str, int, int]]:
        """Each way to read a stretch as a stored number, with the span that it would replace."""
        for match in _IDENTIFIER.finditer(self.folded):
            for spelling in {match[0], match[0].upper(), self._original(*match.span())}:
                yield spelling, *match.span()
        # A number may be dictated digit by digit. In a page of digits such a one is masked and not looked up.
        groups = LONGEST_NUMBER if sum(map(str.isdigit, self.folded)) <= 1000 else 6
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

    def redacted(self, names: Known, numbers: Known, shown: set[str]) -> str:
        """`shown` has the masked numbers, with their handles, that the analyst copied from a report."""
        for copied in shown:
            for match in re.finditer(re.escape(copied.lower()), self.folded):
                self._replace(*match.span(), copied.split()[-1])
        for match in _LOOKALIKE.finditer(self.folded):
            self._replace(*match.span(), f"({match[1].upper()}-{match[2]})")
        found = [(number, start, end, numbers[number]) for number, start, end in self.numbers() if number in numbers]
        # Longest first, so that 张三 does not split 张三丰.
        for _, start, end, handles in sorted([*found, *self._names(names)], key=lambda hit: (-len(hit[0]), hit[1])):
            self._replace(start, end, "/".join(handles))
        rest = "".join(self.free)
        for harmless in (_DATE, _AMOUNT):
            rest = harmless.sub(lambda match: "\0" * len(match[0]), rest)
        for match in _NUMBER_SHAPE.finditer(rest):
            if "*" in match[0] or sum(map(str.isdigit, match[0])) >= SHORTEST_NUMBER:
                self._replace(*match.span(), MASKED)
        pieces, done = [], 0
        for start, end, replacement in sorted(self.edits):
            pieces += [self.original[done : self.origin[start]], replacement]
            done = self.origin[end - 1] + 1
        return "".join([*pieces, self.original[done:]])

    def _original(self, start: int, end: int) -> str:
        return self.original[self.origin[start] : self.origin[end - 1] + 1]

    def _names(self, names: Known) -> Iterator[tuple[str, int, int, list[str]]]:
        present = [name for name in names if len(name) > 1 and name in self.squeezed]
        for name in present:
            gap = f"[{re.escape(_GAPS)}]*"
            for match in re.finditer(gap.join(map(re.escape, name)), self.folded):
                start, end = match.span()
                before, after = self.folded[start - 1 : start], self.folded[end : end + 1]
                if not (_in_word(name[0]) and _in_word(before or " ")) and not (
                    _in_word(name[-1]) and _in_word(after or " ")
                ):
                    yield name, start, end, names[name]

    def _replace(self, start: int, end: int, replacement: str) -> None:
        if "\0" not in self.free[start:end]:
            self.free[start:end] = "\0" * (end - start)
            self.edits.append((start, end, replacement))
