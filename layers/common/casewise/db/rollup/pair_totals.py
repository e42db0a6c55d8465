"""The totals of calls for each own and other number."""

from dataclasses import dataclass

import numpy as np

from casewise.db.rollup import blocks
from casewise.db.rollup.arrays import sort_together
from casewise.db.rollup.blocks import Calls
from casewise.db.rollup.month_runs import Array, group_starts


@dataclass(frozen=True)
class PairTotals:
    """One entry for each own and other number, in that order. Days count from 1970."""

    own: Array
    other: Array
    calls: Array
    texts: Array
    outgoing: Array
    incoming: Array
    seconds: Array
    timed: Array
    first: Array
    last: Array

    def where(self, selection: Array) -> "PairTotals":
        return PairTotals(*(values[selection] for values in vars(self).values()))


def pair_totals(calls: Calls) -> PairTotals:
    own, other, order = sort_together(calls.own, calls.other, np.arange(len(calls), dtype=np.int32))
    starts = group_starts(own, other)
    days = (calls.local // blocks.DAY).astype(np.int32).take(order)
    texts, direction, duration = (values.take(order) for values in (calls.is_text, calls.direction, calls.duration))
    voice = ~texts
    timed = voice & (duration >= 0)
    outgoing, incoming = (voice & (direction == way) for way in (blocks.OUTGOING, blocks.INCOMING))
    counted = (voice, texts, outgoing, incoming, duration * timed, timed)
    sums = [np.add.reduceat(values, starts, dtype=np.int64) for values in counted]
    ends = [np.minimum.reduceat(days, starts), np.maximum.reduceat(days, starts)]
    return PairTotals(*(values.astype(np.int64) for values in (own[starts], other[starts], *sums, *ends)))
