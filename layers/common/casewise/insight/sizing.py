"""Gives the prompt as much of a snapshot as the model's window holds."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace

from casewise.facts.rows import Shown
from casewise.insight.snapshot import Snapshot
from casewise.model.history import estimate_tokens

FEW_ROWS = 5


def fitted(whole: Snapshot, build: Callable[[Snapshot], str], room: int) -> tuple[Snapshot, str]:
    """The largest part whose prompt fits, and that prompt.

    Tables lose their last rows first, down to a few. Then the weakest signals go, since a clue rests on its signals.
    """
    if estimate_tokens(prompt := build(whole)) <= room:
        return whole, prompt
    longest, signals = max(len(shown.table.rows) for shown in whole.tables), len(whole.signals)
    sizes = [(1, 0), *((rows, 1) for rows in range(1, FEW_ROWS))]
    sizes += [(FEW_ROWS, count) for count in range(1, signals)]
    sizes += [(rows, signals) for rows in range(FEW_ROWS, longest + 1)]
    fitting = bisect_right(sizes, room, key=lambda size: estimate_tokens(build(_part(whole, *size))))
    part = _part(whole, *sizes[max(fitting - 1, 0)])
    # Every signal is still stored, so that the report and its caveats count them all.
    return replace(part, signals=whole.signals), build(part)


def _part(whole: Snapshot, rows: int, signals: int) -> Snapshot:
    pairs, overview = _head(whole.pairs, rows), whole.overview.model_copy(deep=True)
    provided = overview.table.rows[0].cells["providedPairs"] = len(pairs.table.rows)
    return replace(
        whole,
        context=whole.context.model_copy(update={"provided": provided}),
        overview=overview,
        coverage=_head(whole.coverage, rows),
        pairs=pairs,
        signals=whole.signals[:signals],
        details=[_head(shown, rows) for shown in whole.details],
    )


def _head(shown: Shown, rows: int) -> Shown:
    return shown.model_copy(update={"table": shown.table.model_copy(update={"rows": shown.table.rows[:rows]})})
