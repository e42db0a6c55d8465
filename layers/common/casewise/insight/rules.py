"""What code alone can say: the rule-based report, and the metrics and caveats that every report has."""

from functools import partial

from casewise.domain.signals import Route
from casewise.domain.types import Language
from casewise.domain.wording import render
from casewise.insight.clues import Proposal, Writer, by_pair, of_row, with_baselines
from casewise.insight.context import Context
from casewise.insight.phrases import STEPS, phrase
from casewise.insight.report import Clue, Metric, NextStep, entry
from casewise.signals.registry import KINDS

NAMED_SUBJECTS = 12


def proposals(writer: Writer) -> list[Proposal]:
    """One for each pair with signals."""
    rows = [(row.shown.signal, row) for row in writer.facts.rows.values() if row.shown.signal]
    made = []
    for group in by_pair(signal for signal, _ in rows):
        cited = [(signal, row) for signal, row in rows if signal.pair == group[0].pair]
        made.append(
            Proposal(
                title=of_row(cited[0][1], cited[0][0].title),
                reason=writer.joined(of_row(row, signal.reason) for signal, row in cited),
                facts=[fact for signal, row in cited for fact in with_baselines([row.facts[signal.evidence[0]]])],
                next_actions=[of_row(row, check) for signal, row in cited for check in signal.checks[:2]],
            )
        )
    return made


def summary(writer: Writer) -> str:
    context, say = writer.context, partial(phrase, language=writer.language)
    if not (context.subjects or context.supplied or context.found or context.dismissed):
        return say("no records")
    months = render(context.filters.month_val, "months", writer.language)
    sentences = []
    if context.subjects or context.supplied:
        sentences.append(say("total 1" if context.total == 1 else "total", total=context.total, months=months))
    if top := writer.facts.rows.get("R1"):
        own, other = (top.row.cells[f"{side}Name"] or top.row.cells[f"{side}Phone"] for side in ("person", "other"))
        sentences.append(say("top", own=own, other=other))
    if context.found:
        sentences.append(say("found 1" if context.found == 1 else "found", found=context.found))
    else:
        sentences.append(
            say("nothing new" if context.dismissed else "nothing" if context.subjects else "only supplied")
        )
    return writer.text(writer.joined(sentences))


def metrics(writer: Writer, clues: list[Clue]) -> list[Metric]:
    values = {
        "pairs": str(writer.context.total),
        "subjects": str(writer.context.subjects),
        "most months": writer.text("{R1.pairContMonthCount}") if "R1" in writer.facts.rows else "",
        "signals": str(writer.context.found),
        "high": str(sum(clue.level == "high" for clue in clues)),
    }
    return [Metric(label=phrase(name, writer.language), value=value) for name, value in values.items() if value]


def next_steps(writer: Writer, clues: list[Clue]) -> list[NextStep]:
    context, language = writer.context, writer.language
    routes: list[Route] = (
        ["/records"] if any(link.action == "openCallRecord" for c in clues for link in c.links) else []
    )
    routes += [KINDS[kind].page for clue in clues for kind in clue.kinds]
    if context.found > len(clues):
        routes.append("/signals")
    if not clues or all(pinned.kind == "calls" for pinned in context.imports):
        routes.append("/imports")
    return [
        NextStep(order=n, title=STEPS[r][0].say(language), purpose=STEPS[r][1].say(language), entry=entry(r, language))
        for n, r in enumerate(dict.fromkeys(routes), 1)
    ]


def basis(context: Context, language: Language) -> list[str]:
    """What holds for any report on this context, even one that is only prose."""
    say = partial(phrase, language=language)
    notes = [say("zone", zone=context.timezone)]
    if listed := [say("covered", subject=c.subject, months=c.months) for c in context.coverage[:NAMED_SUBJECTS]]:
        if context.subjects > len(listed):
            listed.append(say("more", count=context.subjects - len(listed)))
        notes.append(say("coverage", listed=("；" if language == "zh" else "; ").join(listed)))
    if context.total > context.provided:
        notes.append(say("top n", provided=context.provided, total=context.total))
    if context.supplied:
        notes.append(say("supplied"))
    if rejected := sum(pinned.rejected for pinned in context.imports):
        notes.append(say("rejected", count=rejected))
    return notes


def caveats(context: Context, language: Language, *, shown: int, withheld: int, dismissed: int) -> list[str]:
    """`shown` counts the pairs with a signal that the report covers."""
    notes = [phrase("shown", language, shown=shown, found=context.found)] if context.found > shown else []
    counts = {"withheld": withheld, "dismissed": dismissed}
    return notes + [phrase(name, language, count=n) for name, n in counts.items() if n] + basis(context, language)
