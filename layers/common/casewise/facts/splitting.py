"""Cuts a stream of text into sentences, and lets through at once what cannot turn out to be a figure."""

import re

from casewise.domain.handles import HANDLE
from casewise.domain.phrases import Phrase
from casewise.facts.figures import CHINESE, ENGLISH, LOOSE, MONTHS
from casewise.facts.references import LONGEST
from casewise.model.failures import too_large

LONG = 300
"""Past this length a sentence ends at the next comma, and much later anywhere."""
MOST_FIGURES = 30_000
"""Far more than an answer holds. Each costs many times what a word does, so they have a limit of their own."""
_END = re.compile(r"[。！？\n]+|[!?](?=\s)|(?<![A-Z][a-z]{2})(?<![ap]\.m)(?<!No)(?<!Sept)\.(?=\s)|(?<=[a-z]{4})\.")
_COMMA = re.compile("[，；]|[,;] ")
_WORDS = [*ENGLISH.split(), *LOOSE.split(), *MONTHS.lower().split(), *(month[:3] for month in MONTHS.lower().split())]
_WORDS += ["sept", "rmb", "cny", "usd"]
_BEGINNINGS = {word[:size] for word in _WORDS for size in range(1, len(word) + 1)}
_MAY_BEGIN = re.compile(
    rf"(?P<handle>{HANDLE.pattern})|\[(?:[A-Z][0-9]{{0,9}})?\Z|[{{$]|[0-9０-９{CHINESE}半]|[数几上过近](?=[十百千万半]|\Z)"
    r"|(?<![A-Za-z0-9])[A-Z](?:\Z|[0-9]{1,9}(?:\.?\Z|\.[a-z]))|(?P<word>[A-Za-z][A-Za-z0-9]*)"
)
_HALF_WRITTEN = re.compile(r"\[[A-Z][0-9]*\Z|\{[^{}]*\Z")
_NUMERAL = re.compile(f"[0-9０-９]{{1,30}}|[{CHINESE}]{{1,20}}|(?i:{'|'.join(_WORDS)})\\b")


def _sentence_end(text: str, start: int) -> int | None:
    stop = start + 4 * LONG + LONGEST
    end = _END.search(text, start, stop)
    for comma in _COMMA.finditer(text, start + LONG, end.start() if end else stop):
        if text.rfind("{", start, comma.start()) <= text.rfind("}", start, comma.start()):
            return comma.end()
    return end.end() if end else stop if len(text) >= stop else None


def sentences_in(text: str) -> list[str]:
    sentences, start = [], 0
    while end := _sentence_end(text, start):
        sentences.append(text[start:end])
        start = end
    return [*sentences, text[start:]]


class Splitter:
    def __init__(self) -> None:
        self._text, self._released, self._figures = "", 0, 0

    def feed(self, piece: str) -> tuple[list[tuple[str, int]], str]:
        """The sentences that have ended, each with how much of it went earlier, and more of the one that has not."""
        self._figures += len(_NUMERAL.findall(piece))
        if self._figures > MOST_FIGURES:
            raise too_large(Phrase("models.limit_figures", n=MOST_FIGURES))
        *whole, self._text = sentences_in(self._text + piece)
        ended = []
        for sentence in whole:
            ended.append((sentence, min(self._released, len(sentence))))
            self._released = max(0, self._released - len(sentence))
        start, self._released = self._released, self._plain_until()
        return ended, self._text[start : self._released]

    def flush(self) -> tuple[str, int]:
        """Half a handle or half a reference means nothing to a reader."""
        text, released = self._text, self._released
        self._text, self._released = "", 0
        half = _HALF_WRITTEN.search(text, released)
        cut_off = half and re.match(r"\[|\{ ?(?:=|[A-Za-z][0-9])", half[0])
        return text[: half.start()] if half and cut_off else text, released

    def _plain_until(self) -> int:
        text = self._text
        for match in _MAY_BEGIN.finditer(text, self._released):
            goes_on = re.match("[A-Za-z0-9]", text[max(0, match.start() - 1) : match.start()])
            if match["word"]:
                known = _BEGINNINGS if match.end() == len(text) else _WORDS
                if not goes_on and (match[0].lower() in known or match[0].startswith(("RMB", "CNY", "USD"))):
                    return match.start()
            elif not match["handle"] and not (goes_on and match[0] in "0123456789"):
                return match.start()
        return len(text)
