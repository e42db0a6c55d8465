"""Separates the `insight` fence from the prose around it. Prose streams at once; a fence waits for the check."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json

from casewise.agent.output import Output
from casewise.agent.run import Run
from casewise.insight.context import pinned

if TYPE_CHECKING:
    from casewise.insight.drafts import Drafts

OPENING = re.compile(r"(?:(?<!`)`{3,}+|(?<!~)~{3,}+)[ \t]{0,8}(insight|json)", re.IGNORECASE)
MAY_OPEN = re.compile(r"[`~]{1,16}[ \t]{0,8}[a-zA-Z]{0,6}\Z")
CLOSING = re.compile(r"(\n[ \t]*|\} ?)(?:```|~~~)")
LONGEST_FENCE = 100_000
"""Several times any report. What runs on past it is shown as text."""
MOST_FALSE_ENDS = 20
"""Fence marks after a brace end a fence only if it then parses. After this many, only those on a new line do."""
STEP = 1000
"""The rest of a piece is copied at each fence, so a long piece is taken in steps."""


def parse(body: str) -> dict[str, Any] | None:
    """A valid fence holds a JSON object with a list of clues."""
    try:
        draft = from_json(body, allow_inf_nan=False)
    except ValueError:
        return None
    return draft if isinstance(draft, dict) and isinstance(draft.get("clues"), list) else None


class Relabeller:
    """Turns any `insight` label that is left in unchecked text into `text insight`, and holds nothing back."""

    def __init__(self) -> None:
        self._marks = ""
        """The fence marks, with any spaces after them, that ended the text so far."""

    def feed(self, piece: str) -> str:
        if not self._marks and "`" not in piece and "~" not in piece:
            return piece
        text, known = self._marks + piece, len(self._marks)
        bare = text.rstrip(" \t")
        space = "" if bare == text else " "
        self._marks = bare[-3:] + space if bare.endswith(("`", "~")) else ""
        return re.sub(r"((?:```|~~~)[ \t]*)(?=[iI])", r"\1text ", text)[known:]


class FencedOutput(Output):
    def __init__(self, run: Run, seen: Callable[[], set[str]]) -> None:
        self._context = context = cache(partial(pinned, run.lease.ref))
        super().__init__(run, seen, lambda: context().given())
        self._pending = ""
        self._label: str | None = None
        """The open fence's label."""
        self._searched = self._false_ends = 0
        self._said, self._thought = Relabeller(), Relabeller()
        self._drafts: Drafts | None = None
        self._muted = False
        """Prose that goes with a faulty draft is dropped."""

    def text(self, piece: str) -> None:
        if len(piece) > STEP:
            for at in range(0, len(piece), STEP):
                self.text(piece[at : at + STEP])
            return
        self._pending += piece
        while self._pending and (self._outside() if self._label is None else self._inside()):
            pass

    def thinking(self, piece: str) -> None:
        super().thinking(self._thought.feed(piece))

    def end_round(self, *, complete: bool) -> None:
        rest, self._pending = self._pending, ""
        if self._label is None:
            self._prose(rest)
        elif complete:
            self._closed(rest)
        self._label = None
        super().end_round(complete=complete)

    def complaint(self) -> str | None:
        return self._drafts.complaint() if self._drafts else None

    def close(self) -> None:
        if self._drafts:
            self._drafts.close()

    def _outside(self) -> bool:
        text = self._pending
        if "`" not in text and "~" not in text:
            self._pending = ""
            self._prose(text)
            return False
        for match in OPENING.finditer(text):
            # Models often label the report `json`. After the report, such a block is just a block.
            if match[1].lower() == "insight" or self.run.turn.report is None:
                self._prose(text[: match.start()])
                self._say(self.prose.flush())
                self._label, self._pending = match[1].lower(), text[match.end() :]
                self._searched = self._false_ends = 0
                return True
        held = MAY_OPEN.search(text, max(0, len(text) - 30))
        cut = held.start() if held else len(text)
        self._pending = text[cut:]
        self._prose(text[:cut])
        return False

    def _inside(self) -> bool:
        text = self._pending
        for match in CLOSING.finditer(text, self._searched, LONGEST_FENCE):
            end, self._searched = match.end(1), match.end()
            if match[1][0] == "\n" or (self._false_ends < MOST_FALSE_ENDS and parse(text[:end])):
                self._pending = text[match.end() :]
                self._closed(text[:end])
                return True
            self._false_ends += 1
        self._searched = max(self._searched, len(text) - 32)
        if len(text) >= LONGEST_FENCE:
            self._label, self._pending = None, ""
            self._prose(f"```text{text}")
        return False

    def _closed(self, body: str) -> None:
        label = "json" if self._label == "json" and '"clues"' not in body else "text"
        self._label, draft = None, parse(body)
        if draft is None:
            # Shown as Markdown, under a label that no client takes for a report.
            self._prose(f"```{label}{OPENING.sub('', body).rstrip()}\n```")
        elif self.run.turn.report is None:
            self._judge(draft)

    def _judge(self, draft: dict[str, Any]) -> None:
        # The check and the writer are most of this package, and a first token needs neither.
        from casewise.insight.drafts import Drafts

        self._muted = True
        self._drafts = self._drafts or Drafts(
            self.run, self._context(), partial(self.prose.whole, markdown=False, figures=False)
        )
        self._muted = not self._drafts.judge(draft)
        self.continues_round()

    def _prose(self, text: str) -> None:
        if text and not self._muted:
            super().text(self._said.feed(text))
