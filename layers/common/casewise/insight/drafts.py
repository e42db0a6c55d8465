"""A model's drafts of a report: one is judged, a faulty one may be repaired, and what passes is released."""

from collections.abc import Callable
from typing import Any

from casewise.agent.run import Run
from casewise.infra import metrics
from casewise.insight.check import Checker, Verdict
from casewise.insight.clues import distinct
from casewise.insight.compose import compose
from casewise.insight.context import Context

MOST_DRAFTS = 3
"""A model that writes draft upon draft unasked is held to this one."""
REPAIR = (
    "The report check found these faults:\n{problems}\n"
    "Write the whole insight fence again, then the prose. Correct or leave out the faulty parts, and keep the others."
)


class Drafts:
    def __init__(self, run: Run, context: Context, as_prose: Callable[[str], str]) -> None:
        self.run, self.context, self.as_prose = run, context, as_prose
        self._faulty: Verdict | None = None
        self._chances = MOST_DRAFTS

    def judge(self, draft: dict[str, Any]) -> bool:
        """Whether it had no fault."""
        verdict = Checker(self.run.facts, self.context.given(), self.run.language).judge(draft)
        self._chances -= 1
        if verdict.problems and self._chances:
            self._faulty = verdict
            return False
        if self._faulty:
            # A model that sends back only what it mended does not lose the clues that had passed.
            repeated = {row for proposal in verdict.passed for row in proposal.rows}
            earlier = [proposal for proposal in self._faulty.passed if repeated.isdisjoint(proposal.rows)]
            verdict.passed = distinct(verdict.passed + earlier)
            verdict.summary = verdict.summary or self._faulty.summary
        self._release(verdict)
        return not verdict.problems

    def complaint(self) -> str | None:
        if self._faulty is None:
            return None
        self._chances = 1
        return REPAIR.format(problems="\n".join(f"- {problem}" for problem in self._faulty.problems[:30]))

    def close(self) -> None:
        """A repair that never came, or came without a fence, leaves what passed of the first draft."""
        if self._faulty:
            self._release(self._faulty)

    def _release(self, verdict: Verdict) -> None:
        self._faulty = None
        report = compose(self.run, self.context, verdict, self.as_prose)
        if report.withheld:
            metrics.record("WithheldClues", report.withheld)
        apart = "\n\n" if self.run.content and not self.run.content.endswith("\n") else ""
        self.run.report(report.model_dump(mode="json"), apart + report.fence())
