"""Whether something that a clue rested on is now different. It is worked out at each reading, and never stored."""

from collections.abc import Collection, Sequence

from casewise.analysis.evidence import selecting
from casewise.analysis.sources import kind_behind
from casewise.db.scope import CaseScope
from casewise.insight import pins
from casewise.insight.context import Context
from casewise.insight.pins import Pins
from casewise.insight.provenance import undone
from casewise.insight.report import Clue, StaleReason


def mark(case: CaseScope, clues: Sequence[Clue]) -> None:
    if not clues:
        return
    now = pins.current(case, {handle for clue in clues for handle in clue.pins.identities})
    gone, last_import = undone(case), case.last_import()
    for clue in clues:
        reasons = _changes(clue.pins, now, pins.thresholds_of(clue.kinds), not gone.isdisjoint(clue.imports))
        if _cites_a_reversed_record(case, clue, last_import):
            reasons.append("reversal")
        clue.stale, clue.stale_reasons = bool(reasons), reasons


def of_analysis(case: CaseScope, context: Context) -> list[StaleReason]:
    """For what speaks of the whole analysis: its summary, and answers in prose."""
    withdrawn = not undone(case).isdisjoint(pinned.no for pinned in context.imports)
    return _changes(context.pins, pins.current(case, context.pins.identities), context.pins.thresholds, withdrawn)


def _changes(then: Pins, now: Pins, thresholds: Collection[str], withdrawn: bool) -> list[StaleReason]:
    compared = then.thresholds.keys() & now.thresholds.keys() & set(thresholds)
    changed: dict[StaleReason, bool] = {
        "import": withdrawn,
        "identity": not then.same_identity(now),
        "thresholds": any(then.thresholds[name] != now.thresholds[name] for name in compared),
        "dates": not (set(then.dates) <= set(now.dates) and set(then.windows) <= set(now.windows)),
    }
    return [reason for reason, differs in changed.items() if differs]


def _cites_a_reversed_record(case: CaseScope, clue: Clue, last_import: int) -> bool:
    """A later statement can show that a payment was taken back. Baselines, which name many payers, do not count."""
    questions = []
    for source in filter(None, (origin.source for origin in clue.sources)):
        kind, pinned = kind_behind(source), source.through or 0
        particular = source.rows or len(source.others) == 1 or not clue.kinds
        if kind and kind.taken_back_in and pinned < last_import and particular:
            sql, params = selecting(case, source)
            questions.append(
                (f"select 1 {sql} and {kind.taken_back_in} > %(pinned)s limit 1", params | {"pinned": pinned})
            )
    return bool(questions) and any(case.batch(*questions))
