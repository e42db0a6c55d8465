"""The calls that a question is about."""

from datetime import timedelta

import numpy as np

from casewise.analysis.questions import OfSubjects
from casewise.db.parties import phones_of
from casewise.db.rollup import blocks
from casewise.db.rollup.blocks import Calls
from casewise.db.rollup.month_runs import Array, group_starts, pair_key
from casewise.db.scope import CaseScope

SAME_CALL_SECONDS = 60
"""Two operators' clocks differ, and a file saved in Excel may have lost its seconds."""


def chosen(case: CaseScope, handles: list[str]) -> list[int] | None:
    """None does not restrict. A person without a number gives an empty list, which matches nothing."""
    return phones_of(case, handles) if handles else None


def calls_of(case: CaseScope, question: OfSubjects) -> Calls:
    return blocks.load_calls(case, chosen(case, question.subjects), question.start_date, question.end_date)


def with_others(calls: Calls, others: list[int] | None) -> Calls:
    return calls if others is None else calls.where(np.isin(calls.other, others))


def day_text(day: int) -> str:
    return (blocks.EPOCH + timedelta(days=int(day))).isoformat()


def _comparable_times(calls: Calls, pair: Array) -> Array:
    """Where one of a pair's records has a date alone, all those of that day can be compared only by their date."""
    if not calls.day_only.any():
        return calls.local
    day = calls.local // blocks.DAY
    pair_day = pair_key(np.unique(pair, return_inverse=True)[1], day - day.min())
    noon = day * blocks.DAY + blocks.DAY // 2
    return np.where(np.isin(pair_day, pair_day[calls.day_only]), noon, calls.local)


def second_sightings(calls: Calls) -> Array:
    """Marks the records that repeat one in the other side's log. The caller's record is the one that counts."""
    repeated = np.zeros(len(calls), bool)
    at = np.flatnonzero(np.isin(calls.other, calls.own) & (calls.own != calls.other))
    if not len(at):
        return repeated
    both = calls.where(at)
    low = both.own < both.other
    pair = pair_key(np.minimum(both.own, both.other), np.maximum(both.own, both.other))
    # Where one log gives no direction, the other log's cannot tell calls apart.
    directed = ~np.isin(pair, pair[both.direction == 0])
    calling = np.where(directed, both.direction == blocks.OUTGOING, low)
    kind = (calling == low) * 2 + both.is_text
    local = _comparable_times(both, pair)
    order = np.lexsort((local, kind, pair))
    spell = np.cumsum(np.diff(local[order], prepend=0) > SAME_CALL_SECONDS)
    starts = group_starts(pair[order], kind[order], spell)
    sizes, called = np.diff(starts, append=len(at)), ~calling[order]
    before = np.cumsum(called) - called
    nth = before - np.repeat(before[starts], sizes)
    repeated[at[order]] = called & (nth < np.repeat(np.add.reduceat(~called, starts, dtype=np.int64), sizes))
    return repeated
