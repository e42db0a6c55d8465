"""Runs of adjacent months in each pair's calls, and the rank that they give it. Arrays in, arrays out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def group_starts(*keys: Array) -> Array:
    """Where each stretch of equal keys begins."""
    changed = np.zeros(len(keys[0]), bool)
    changed[:1] = True
    for key in keys:
        changed[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(changed)


@dataclass(frozen=True)
class Entries:
    """Calls per pair and month. `pair` indexes `keys` and never falls, and a pair's months rise."""

    keys: Array
    pair: Array
    months: Array
    counts: Array

    def where(self, keep: Array) -> "Entries":
        at = np.flatnonzero(keep)
        return Entries(self.keys, self.pair.take(at), self.months.take(at), self.counts.take(at))


@dataclass(frozen=True)
class Runs:
    """Each run is a slice of the entries, and one pair's runs stand together."""

    pair: Array
    start: Array
    length: Array
    calls: Array

    @classmethod
    def of(cls, entries: Entries, shortest: int) -> "Runs":
        pair, months = entries.pair, entries.months
        breaks = np.ones(len(pair) + 1, bool)
        breaks[1:-1] = (pair[1:] != pair[:-1]) | (months[1:] != months[:-1] + 1)
        edges = np.flatnonzero(breaks)
        kept = np.flatnonzero(np.diff(edges) >= shortest)
        start, end = edges.take(kept), edges.take(kept + 1)
        before = np.zeros(len(breaks), np.int32)
        np.cumsum(entries.counts, out=before[1:], dtype=np.int32)
        return cls(pair.take(start), start, end - start, before.take(end) - before.take(start))

    def at_least(self, shortest: int) -> "Runs":
        at = np.flatnonzero(self.length >= shortest)
        return Runs(*(values.take(at) for values in vars(self).values()))

    def ranks(self) -> tuple[Array, Array]:
        """Each pair's first run, and its score: lower is better, by months and then by calls."""
        first = group_starts(self.pair)
        return first, -np.add.reduceat(self.length << 32 | self.calls, first)


def reaching(score: Array, offset: int, size: int) -> tuple[Array, int]:
    """Those whose score reaches this slice of the ranking, ties included, and how many of them come before it."""
    if offset >= len(score):
        return np.empty(0, np.int64), 0
    edges = [offset, min(offset + size, len(score)) - 1]
    best, worst = np.partition(score, edges)[edges]
    return np.flatnonzero((score >= best) & (score <= worst)), offset - int(np.count_nonzero(score < best))


def leaders(entries: Entries, size: int) -> tuple[Array, list[int]]:
    """Marks the pairs that reach the top `size` for some shortest run, and counts the pairs for each from 1 up."""
    leads, totals = np.zeros(len(entries.keys), bool), list[int]()
    runs = Runs.of(entries, 1)
    while len(runs.pair):
        first, score = runs.ranks()
        leads[runs.pair[first[reaching(score, 0, size)[0]]]] = True
        shortest = int(runs.length.min())
        totals += [len(first)] * (shortest - len(totals))
        runs = runs.at_least(shortest + 1)
    return leads, totals
