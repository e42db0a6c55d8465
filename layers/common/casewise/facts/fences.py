"""Separates fenced blocks with certain labels from the text around them, as it streams."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from casewise.model.reply import is_json_object

LONGEST = 100_000
"""Several times any report or plan. A block that runs on past it ends there."""
MOST_FALSE_ENDS = 20
"""Marks after a brace end a block only if it then parses. After this many, only those on a new line do."""
STEP = 1000
"""The rest of a piece is copied at each block, so a long piece is taken in steps."""
_OPENING = r"(?i)(?:(?<!`)`{{3,}}+|(?<!~)~{{3,}}+)[ \t]{{0,200}}({})(?=[^a-z])"
_MAY_OPEN = re.compile(r"[`~]{3,16}[ \t]{0,200}[a-zA-Z]{0,7}\Z|[`~]{1,2}\Z")
_CLOSING = re.compile(r"(\n[ \t]*|\} ?)(?:```|~~~)")


@dataclass(frozen=True)
class Fence:
    label: str
    body: str


class FenceReader:
    def __init__(self, *labels: str) -> None:
        self.opening = re.compile(_OPENING.format("|".join(labels)))
        self.held = ""
        self.label: str | None = None
        """That of the block that is open."""
        self._searched = self._false_ends = 0

    def feed(self, piece: str) -> Iterator[str | Fence]:
        for at in range(0, len(piece), STEP):
            self.held += piece[at : at + STEP]
            while self.held and (found := self._outside() if self.label is None else self._inside()) is not None:
                yield found

    def end(self) -> str | Fence:
        """What is left, which may be a block that was never closed."""
        left = Fence(self.label, self.held) if self.label else self.held
        self.held, self.label = "", None
        return left

    def _outside(self) -> str | None:
        text = self.held
        if opening := self.opening.search(text):
            self.label, self.held = opening[1].lower(), text[opening.end() :]
            self._searched = self._false_ends = 0
            return text[: opening.start()]
        tail = _MAY_OPEN.search(text, max(0, len(text) - 230))
        cut = tail.start() if tail else len(text)
        self.held = text[cut:]
        return text[:cut] or None

    def _inside(self) -> Fence | None:
        text = self.held
        for match in _CLOSING.finditer(text, self._searched):
            end, self._searched = match.end(1), match.end()
            if match[1][0] == "\n" or (self._false_ends < MOST_FALSE_ENDS and is_json_object(text[:end])):
                return self._close(end, match.end())
            self._false_ends += 1
        self._searched = max(self._searched, len(text) - 32)
        return self._close(len(text), len(text)) if len(text) >= LONGEST else None

    def _close(self, end: int, after: int) -> Fence:
        fence = Fence(str(self.label), self.held[:end])
        self.label, self.held = None, self.held[after:]
        return fence
