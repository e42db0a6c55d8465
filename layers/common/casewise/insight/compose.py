"""Puts a report together, from the rules alone or from a model's checked draft."""

from collections.abc import Callable

from casewise.agent.claims import DOUBT
from casewise.agent.run import Run
from casewise.domain.types import LEVELS
from casewise.insight import rules, stale
from casewise.insight.check import Verdict, text_of
from casewise.insight.clues import Writer
from casewise.insight.context import Context, pinned
from casewise.insight.decisions import Decisions, Topic
from casewise.insight.phrases import phrase
from casewise.insight.provenance import note_imports
from casewise.insight.report import MAX_CLUES, NextStep, Report, entry


def compose(run: Run, context: Context, verdict: Verdict | None = None, as_prose: Callable[[str], str] = str) -> Report:
    """`as_prose` restores the handles in the model's next steps and caveats."""
    case, language = run.lease.ref.case, run.language
    writer = Writer(run.facts, context, language)
    run.facts.parties(set().union(*(row.parties for row in run.facts.rows.values() if row.shown.signal)))
    written = [writer.clue(proposal) for proposal in (verdict.passed if verdict else rules.proposals(writer))]
    decisions = Decisions(case, (party for clue in written for party in clue.parties))
    clues = [clue for clue in written if not decisions.dismisses(Topic.of_clue(clue))]
    dismissed = context.dismissed + len(written) - len(clues)
    clues = sorted(clues, key=lambda clue: -LEVELS.index(clue.level))[:MAX_CLUES]
    for number, clue in enumerate(clues, 1):
        clue.id, clue.lead = f"C{number}", decisions.mark(clue)
    note_imports(case, clues, [counted.no for counted in context.imports])
    stale.mark(case, clues)

    def checked(value: object) -> str:
        return as_prose(text_of(value)).replace(DOUBT * 2, DOUBT)

    steps = [step for step in (verdict.next_steps if verdict else []) if text_of(step.get("title"))]
    routes = [step["entry"] if isinstance(step.get("entry"), dict) else step for step in steps]
    proposed = [
        NextStep(
            order=number,
            title=checked(step["title"]),
            purpose=checked(step.get("purpose")),
            entry=entry(text_of(route.get("route")), language),
        )
        for number, (step, route) in enumerate(zip(steps, routes, strict=True), 1)
    ]
    withheld = verdict.failed if verdict else 0
    shown = len({clue.pair for clue in clues if clue.kinds})
    fixed = rules.caveats(context, language, shown=shown, withheld=withheld, dismissed=dismissed)
    return Report(
        summary=writer.text(verdict.summary) if verdict and verdict.summary else rules.summary(writer),
        metrics=rules.metrics(writer, clues),
        clues=clues,
        next_steps=proposed or rules.next_steps(writer, clues),
        caveats=[*fixed, *map(checked, verdict.caveats if verdict else [])],
        withheld=withheld,
        found=context.found,
        author="model" if verdict else "rules",
        model=run.turn.model,
        language=language,
        timezone=context.timezone,
        coverage=context.coverage,
        through=context.through,
    )


def report_by_rules(run: Run) -> None:
    report = compose(run, pinned(run.lease.ref))
    run.report(report.model_dump(mode="json"), report.fence())
    run.say("\n" + phrase("label", run.language))
    # For a model that is configured later. Its prompt has the same signals, with handles.
    run.turn.transcript.append({"role": "assistant", "content": "(The analyst was shown the signals as a report.)"})
