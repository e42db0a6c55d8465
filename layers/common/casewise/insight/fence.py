"""Separates the `insight` fence from the prose around it. Prose streams at once; a fence waits for the check."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from casewise.agent.output import Output
from casewise.agent.run import Run
from casewise.domain import metrics
from casewise.domain.facts import Unit, Value
from casewise.insight.check import Checker, Verdict, parse
from casewise.insight.compose import compose, pinned_context
from casewise.insight.context import Context

OPENING = re.compile(r"(?:`{3,}|~{3,})[ \t]{0,8}(insight|json)", re.IGNORECASE)
MAY_OPEN = re.compile(r"[`~]{1,16}[ \t]{0,8}[a-zA-Z]{0,6}\Z")
CLOSING = re.compile(r"(\n[ \t]*|\} ?)(?:```|~~~)")
LONGEST_FENCE = 100_000
"""Several times any report. What runs on past it is shown as text."""
REPAIR = (
    "The report check found these faults:\n{problems}\n"
    "Write the whole insight fence again, then the prose. Correct or leave out the faulty parts, and keep the others."
)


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
        self._marks = bare[-3:] + " " * (bare != text) if bare.endswith(("`", "~")) else ""
        return re.sub(r"((?:```|~~~)[ \t]*)(?=[iI])", r"\1text ", text)[known:]


class FencedOutput(Output):
    def __init__(self, run: Run, seen: Callable[[], set[str]]) -> None:
        super().__init__(run, seen)
        self._pending = ""
        self._label: str | None = None
        """The open fence's label."""
        self._searched = 0
        self._said, self._thought = Relabeller(), Relabeller()
        self._faulty: Verdict | None = None
        """A draft that failed the check. Until a report is released, prose that goes with it is dropped."""
        self._repairing = self._muted = False

    @cached_property
    def context(self) -> Context:
        return pinned_context(self.run)

    def given(self) -> list[tuple[Value, Unit]]:
        return self.context.given()

    def text(self, piece: str) -> None:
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
        if self._faulty is None:
            return None
        self._repairing = True
        return REPAIR.format(problems="\n".join(f"- {problem}" for problem in self._faulty.problems[:30]))

    def close(self) -> None:
        """A repair that never came, or came without a fence, leaves what passed of the first draft."""
        if self._faulty:
            self._release(self._faulty)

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
                self._label, self._pending, self._searched = match[1].lower(), text[match.end() :], 0
                return True
        held = MAY_OPEN.search(text, max(0, len(text) - 30))
        cut = held.start() if held else len(text)
        self._pending = text[cut:]
        self._prose(text[:cut])
        return False

    def _inside(self) -> bool:
        text = self._pending
        for match in CLOSING.finditer(text, self._searched, LONGEST_FENCE):
            body = text[: match.end(1)]
            if match[1][0] == "\n" or parse(body):
                self._pending = text[match.end() :]
                self._closed(body)
                return True
        self._searched = max(0, len(text) - 32)
        if len(text) < LONGEST_FENCE:
            return False
        self._label, self._pending = None, text
        self._prose("```text")
        return True

    def _closed(self, body: str) -> None:
        label = "json" if self._label == "json" and '"clues"' not in body else "text"
        self._label, draft = None, parse(body)
        if draft is None:
            # Shown as Markdown, under a label that no client takes for a report.
            self._prose(f"```{label}{OPENING.sub('', body).rstrip()}\n```")
        elif self.run.turn.report is None:
            self._judge(draft)

    def _judge(self, draft: dict[str, Any]) -> None:
        self._muted = True
        verdict = Checker(self.run.facts, self.given(), self.run.language).judge(draft)
        if verdict.problems and not self._repairing:
            self._faulty = verdict
            return
        if self._faulty:
            # A model that sends back only what it mended does not lose the clues that had passed.
            repeated = {row for proposal in verdict.passed for row in proposal.rows}
            verdict.passed += [proposal for proposal in self._faulty.passed if repeated.isdisjoint(proposal.rows)]
            verdict.summary = verdict.summary or self._faulty.summary
        self._release(verdict)
        self._muted = bool(verdict.problems)

    def _release(self, verdict: Verdict) -> None:
        self._faulty = None
        report = compose(
            self.run, self.context, verdict, lambda text: self.prose.whole(text, markdown=False, figures=False)
        )
        if report.withheld:
            metrics.record("WithheldClues", report.withheld)
        apart = "\n\n" if self.run.content and not self.run.content.endswith("\n") else ""
        self.run.report(report.model_dump(mode="json"), apart + report.fence())
        self.continues_round()

    def _prose(self, text: str) -> None:
        if text and not self._muted:
            super().text(self._said.feed(text))
