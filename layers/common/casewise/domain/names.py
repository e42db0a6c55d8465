"""The ways in which a text may spell a known name."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from casewise.domain.handles import fold
from casewise.domain.spellings import TITLE_HEADS, other_spellings
from casewise.domain.variants import forms

GAPS = " ·•・‧._'’-"
"""They do not tell names apart, and `known_name.head` leaves them out too."""
_NO_GAPS = str.maketrans("", "", GAPS)
_VOICED = re.compile("[\u3040-\u30ff][\u3099\u309a]")
_ACCENTED = (("\xc0", "\u0250"), ("\u1e00", "\u1f00"))
"""The Latin letters that may carry an accent: from the first up to, but without, the second."""


@lru_cache(maxsize=16384)
def plain(character: str) -> str:
    """The same for a character as for what it folds to, since names are stored folded and texts come as typed."""
    return "".join(map(_bare, unicodedata.normalize("NFKC", character).casefold()))


def _bare(character: str) -> str:
    if character.isspace():
        return " "
    if unicodedata.category(character) == "Cf" or "\u0300" <= character < "\u0370":
        return ""
    if any(low <= character < high for low, high in _ACCENTED):
        return fold(unicodedata.normalize("NFD", character)[0])  # José is also typed Jose.
    if "\u3040" <= character < "\u3100":
        return unicodedata.normalize("NFD", character)  # Half-width kana has its voicing mark apart.
    return str(unicodedata.decimal(character)) if character.isdecimal() else fold(character)


def _key(letters: str) -> str:
    """Spaces and dots do not tell names apart, as records pad 张三 to 张 三. Nor do the forms of a character."""
    return "".join(forms(letter)[0] for letter in letters if letter not in GAPS)


def _squeezed(name: str) -> str:
    return _key("".join(map(plain, name)))


def _in_word(character: str) -> bool:
    """True in alphabets, where a name is a whole word. Chinese has no word breaks."""
    return character.isalpha() and ord(character) < 0x0E00


def heads(folded: str, original: str) -> set[str]:
    """The first two letters, as they are stored, of any name without accents that could stand in this text."""
    letters = folded.translate(_NO_GAPS)
    pairs = {(forms(first), forms(second)) for first, second in set(pairwise(letters))}
    stored = original.translate({ord(character): fold(character) for character in set(original)})
    stored = _VOICED.sub(lambda kana: unicodedata.normalize("NFC", kana[0]), stored)
    pairs.update(pairwise(stored.translate(_NO_GAPS)))
    return {*TITLE_HEADS, *(first + second for firsts, seconds in pairs for first in firsts for second in seconds)}


def accented_heads(folded: str) -> list[tuple[str, str]]:
    """Ranges that hold the heads of the others: those of Éric and of Müller."""
    latin = {letter for letter in set(folded) if "a" <= letter <= "z"}
    return [(first + _ACCENTED[0][0], first + _ACCENTED[1][1]) for first in latin] + [*_ACCENTED] * bool(latin)


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, handle in dict.fromkeys(pairs):
        groups.setdefault(key, []).append(handle)
    return groups


class Names:
    """Known names, indexed so that one pass over a text finds them all."""

    def __init__(self, people: list[tuple[str, str]]) -> None:
        """`people` has each name with its handle."""
        self._handles = grouped(
            (_squeezed(other), handle) for name, handle in people for other in other_spellings(name)
        )
        self._handles |= grouped((_squeezed(name), handle) for name, handle in people)
        self._lengths: dict[str, set[int]] = {}
        for name in self._handles:
            if len(name) > 1:
                self._lengths.setdefault(name[:2], set()).add(len(name))

    def found_in(self, folded: str) -> Iterator[tuple[str, int, int, list[str]]]:
        """Each name with its span and its handles."""
        if not self._lengths:
            return
        text, places = _key(folded), [at for at, letter in enumerate(folded) if letter not in GAPS]
        for at, start in enumerate(places):
            for length in self._lengths.get(text[at : at + 2], ()):
                name = text[at : at + length]
                if len(name) == length and name in self._handles:
                    end = places[at + length - 1] + 1
                    starts_inside = _in_word(name[0]) and _in_word(folded[start - 1 : start] or " ")
                    if not starts_inside and not (_in_word(name[-1]) and _in_word(folded[end : end + 1] or " ")):
                        yield name, start, end, self._handles[name]
