"""The output of an analysis. Prose streams at once, and an `insight` fence waits until the server has written it."""

from functools import cache, partial
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json

from casewise.agent.output import Output
from casewise.agent.run import Run
from casewise.facts.fences import Fence, FenceReader
from casewise.facts.prose import Conversation
from casewise.insight.context import pinned

if TYPE_CHECKING:
    from casewise.insight.model_report import ModelReport


def parse(body: str) -> dict[str, Any] | None:
    """A valid fence holds a JSON object with a list of clues."""
    try:
        draft = from_json(body, allow_inf_nan=False)
    except ValueError:
        return None
    return draft if isinstance(draft, dict) and isinstance(draft.get("clues"), list) else None


class FencedOutput(Output):
    def __init__(self, run: Run, seen: Conversation) -> None:
        self._context = context = cache(partial(pinned, run.lease.ref))
        super().__init__(run, seen, lambda: context().given())
        # Models often label the report `json`.
        self._said, self._thought = FenceReader("insight", "json"), FenceReader("insight")
        self._report: ModelReport | None = None
        self._muted = False
        """Prose that goes with a faulty draft is dropped."""

    def text(self, piece: str) -> None:
        for part in self._said.feed(piece):
            self._take(part)

    def thinking(self, piece: str) -> None:
        for part in self._thought.feed(piece):
            super().thinking(self._as_text(part))

    def end_round(self, *, complete: bool) -> None:
        super().thinking(self._as_text(self._thought.end()))
        if isinstance(left := self._said.end(), str) or complete:
            self._take(left)
        super().end_round(complete=complete)

    def complaint(self) -> str | None:
        return self._report.complaint() if self._report else None

    def close(self) -> None:
        if self._report:
            self._report.close()
        super().close()

    def _take(self, part: str | Fence) -> None:
        draft = parse(part.body) if isinstance(part, Fence) else None
        if draft is None:
            self._prose(self._as_text(part))
        elif self.run.turn.report is None:
            # The writer is most of this package, and a first token does not need it.
            from casewise.insight.model_report import ModelReport

            self._say(self.prose.flush())
            self._muted = True
            self._report = self._report or ModelReport(self.run, self._context(), self.prose)
            self._muted = not self._report.take(draft)
            self.continues_round()

    def _as_text(self, part: str | Fence) -> str:
        """A block is shown as Markdown, under a label that no client takes for a report."""
        if isinstance(part, str):
            return part
        label = "json" if part.label == "json" and '"clues"' not in part.body else "text"
        body = self._said.opening.sub(r"(\1)", part.body).rstrip()
        return f"```{label}{body}\n```"

    def _prose(self, text: str) -> None:
        if text and not self._muted:
            self.run.turn.shown += text
            super().text(text)
