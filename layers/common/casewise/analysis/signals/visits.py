"""Two subjects on one cell at one time, and how much of that their routines explain."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np

from casewise.analysis.signals.chance import Figure, count_surprise
from casewise.analysis.signals.ledger import sort_together
from casewise.analysis.signals.thresholds import limit
from casewise.db.rollup import DAY, EPOCH, pair_key, split_key
from casewise.db.runs import Array, group_starts
from casewise.db.scope import CaseScope
from casewise.domain.months import month_of
from casewise.domain.types import Period

PACKED = np.dtype([("cell", ">i8"), ("local", ">i8"), ("own", ">i4"), ("other", ">i4")])
THRONG = 16
"""A record with more than this many others just after it on its cell is lost in a throng."""
ACTIVE_SECONDS = 8 * 3600
"""People use a place for part of the day only, which makes chance meetings likelier."""
ROUTINE_RECORDS, ROUTINE_SHARE = 30, 1 / 4
"""A cell with this much of a subject's records is their home or workplace."""
WORTH_SCREENING = 200
"""Fewer pairs than this are quicker to judge one by one."""
SCREEN_SUBJECTS, SCREEN_ENTRIES = 2000, 1_000_000
"""The most subjects, and subjects times cells, in the matrix that screens pairs."""


def beyond_chance(days: Figure, expected: Figure) -> Array:
    """A first hurdle, which more days or a lower expectation never make harder."""
    enough = days >= np.maximum(limit("meeting_days"), 2 * expected)
    return np.asarray(enough & (count_surprise(days, expected) >= 2))


def load_visits(case: CaseScope, period: Period, through: int | None = None) -> Array:
    """The records that name a cell, or none if they are all one subject's."""
    blobs = case.values(
        """
        select visits from call_block where case_id = %(case_id)s and month between %(first)s and %(last)s
        and visits is not null and import_no <= coalesce(%(through)s::int, import_no)
        """,
        first=month_of(period.start_date or date.min),
        last=month_of(period.end_date or date.max),
        through=through,
    )
    visits = np.frombuffer(b"".join(blobs), PACKED)
    if period.start_date:
        visits = visits[visits["local"] >= (period.start_date - EPOCH).days * DAY]
    if period.end_date:
        visits = visits[visits["local"] < ((period.end_date - EPOCH).days + 1) * DAY]
    return visits if (visits["own"] != visits["own"][:1]).any() else visits[:0]


@dataclass(frozen=True)
class Company:
    """Two subjects' coincidences, as the visits of each. Those that `count` were not on a busy cell."""

    a: int
    b: int
    ours: Array
    theirs: Array
    counts: Array
    expected: float
    surprise: float
    routine: bool
    """They share a home or a workplace."""

    @property
    def day(self) -> Array:
        return np.asarray(np.minimum(self.ours["local"], self.theirs["local"]) // DAY)

    @property
    def days(self) -> list[int]:
        return sorted(set(self.day[self.counts].tolist()))

    @property
    def cells(self) -> int:
        return len(set(self.ours["cell"][self.counts].tolist()))


class Haunts:
    """How often each subject is on each cell."""

    def __init__(self, own: Array, cell: Array, local: Array) -> None:
        size, day = int(own.max()) + 1, local // DAY
        self._first, self._last = np.full(size, day.max()), np.full(size, day.min())
        np.minimum.at(self._first, own, day)
        np.maximum.at(self._last, own, day)
        own, cell = sort_together(own, cell)
        starts = group_starts(own, cell)
        self._keys, self._records = pair_key(own[starts], cell[starts]), np.diff(starts, append=len(own))

    def records(self, own: Array, cell: Array) -> Array:
        return np.asarray(self._records[self._keys.searchsorted(pair_key(own, cell))])

    def of(self, own: int) -> tuple[Array, Array]:
        """A subject's cells, and the records on each."""
        theirs = slice(*self._keys.searchsorted([own << 32, own + 1 << 32]))
        return split_key(self._keys[theirs])[1], self._records[theirs]

    def expected(self, a: Array | int, b: Array | int, ours: Array, theirs: Array) -> Array:
        """The coincidences that chance gives to two subjects with so many records on a cell."""
        first, last = self._first, self._last
        overlap = np.maximum(np.minimum(last[a], last[b]) - np.maximum(first[a], first[b]) + 1, 1)
        daily = ours / (last[a] - first[a] + 1) * theirs / (last[b] - first[b] + 1)
        return np.asarray(overlap * daily * 2 * limit("meeting_seconds") / ACTIVE_SECONDS)

    def least_expected(self, a: Array, b: Array, crowded: Array) -> Array:
        """For many pairs at once, no more than `expected` sums to over the cells that are not busy for them."""
        subjects = np.union1d(a, b)
        if not 0 < len(subjects) <= SCREEN_SUBJECTS:
            return np.zeros(len(a))
        own, cell = split_key(self._keys)
        # A cell can be busy for a pair only if one of them uses it enough to make it busy with their own double.
        light = np.isin(own, subjects) & ~crowded[cell] & (self.expected(own, own, self._records, self._records) < 1)
        own, cell, records = own[light], cell[light], self._records[light]
        column = np.empty(len(crowded), int)
        column[np.argsort(-np.bincount(cell, minlength=len(crowded)), kind="stable")] = np.arange(len(crowded))
        matrix = np.zeros((len(subjects), min(len(crowded), SCREEN_ENTRIES // len(subjects))), np.float32)
        fits = column[cell] < matrix.shape[1]
        matrix[subjects.searchsorted(own[fits]), column[cell[fits]]] = records[fits]
        products = (matrix @ matrix.T)[subjects.searchsorted(a), subjects.searchsorted(b)]
        return self.expected(a, b, products.astype(float), np.ones(len(a)))


class Coincidences:
    """Every two records of different subjects that are close in time on one cell."""

    def __init__(self, visits: Array) -> None:
        self._visits = visits
        self._own, self._local = visits["own"].astype(np.int32), visits["local"].astype(np.int64)
        self.subjects = int(np.count_nonzero(np.bincount(self._own)))
        seconds = self._local - (self._local.min() if len(visits) else 0)
        # One word orders by cell and time: as much of the cell's hash as fits, then the time with a bit to spare.
        width = int(seconds.max(initial=0) + limit("meeting_seconds")).bit_length()
        key = visits["cell"].astype(np.int64) >> width + 1 << width | seconds
        order = np.argsort(key)
        key = key[order]
        starts = group_starts(key >> width)
        self._cell = np.empty(len(key), np.int32)
        self._cell[order] = np.repeat(np.arange(len(starts), dtype=np.int32), np.diff(starts, append=len(key)))
        ours, theirs = self._near(key, order)

        pair, cell = pair_key(self._own[ours], self._own[theirs]), self._cell[ours]
        day = np.minimum(self._local[ours], self._local[theirs]) // DAY
        day -= day.min() if len(day) else 0
        order = sort_together(self._own[ours], self._own[theirs], cell, day, np.arange(len(day)))[-1]
        self._ours, self._theirs, self._pair = ours[order], theirs[order], pair[order]
        cell, day = cell[order], day[order]
        # A spot is one pair on one cell.
        self._spots = group_starts(self._pair, cell)
        self._spot_cell = cell[self._spots]
        self._spot_days = np.diff(group_starts(self._pair, cell, day).searchsorted(np.append(self._spots, len(day))))
        repeated = self._spots[self._spot_days >= limit("meeting_days")]
        regulars = np.unique(
            [pair_key(cell[repeated], self._own[side[repeated]]) for side in (self._ours, self._theirs)]
        )
        self._crowded = np.bincount(regulars >> 32, minlength=len(starts)) >= limit("meeting_crowd")

    def _near(self, key: Array, order: Array) -> tuple[Array, Array]:
        window = int(limit("meeting_seconds"))
        key = np.append(key, np.full(THRONG + 1, 2**62 + window, np.int64))
        at = np.flatnonzero(np.diff(key[: len(order)]) <= window)
        at = at[key[at + THRONG + 1] - window > key[at]]
        found, own = [], self._own[order]
        for lag in range(1, THRONG + 1):
            at = at[key[at + lag] - window <= key[at]]
            strangers = at[own[at] != own[at + lag]]
            found.append(order[np.stack([strangers, strangers + lag])])
        first, second = np.concatenate(found, axis=1)
        x, y = self._visits.take(first), self._visits.take(second)
        # A call between the two is no meeting, and some files give both of its ends the caller's cell.
        apart = (x["other"] != y["own"]) & (y["other"] != x["own"]) & (x["cell"] == y["cell"])
        lower = x["own"] < y["own"]
        return np.where(lower, first, second)[apart], np.where(lower, second, first)[apart]

    def companies(self, among: tuple[list[int], list[int]] = ([], []), *, likely: bool = False) -> Iterator[Company]:
        """Pairs with a subject from each list, if it is not empty. `likely` skips some that are not beyond chance."""
        if not len(self._spots):
            return
        haunts, (a, b) = Haunts(self._own, self._cell, self._local), split_key(self._pair[self._spots])
        usual = haunts.expected(a, b, haunts.records(a, self._spot_cell), haunts.records(b, self._spot_cell))
        days = self._spot_days * ~self._busy(self._spot_cell, self._spot_days, usual)
        firsts = group_starts(a, b)
        ends, a, b = np.append(firsts[1:], len(a)), a[firsts], b[firsts]
        (a1, b1), (a2, b2) = ([np.isin(side, listed) | (not listed) for side in (a, b)] for listed in among)
        wanted, days = np.flatnonzero(a1 & b2 | b1 & a2), np.add.reduceat(days, firsts)
        if likely:
            wanted = wanted[beyond_chance(days[wanted], 0)]
        if likely and len(wanted) > WORTH_SCREENING:
            wanted = wanted[beyond_chance(days[wanted], haunts.least_expected(a[wanted], b[wanted], self._crowded))]
        for i in wanted.tolist():
            yield self._company(int(a[i]), int(b[i]), slice(firsts[i], ends[i]), haunts)

    def _busy(self, cells: Array, observed: Array, expected: Array) -> Array:
        """Busy with many subjects, or so much used by these two that they would coincide there anyway."""
        return np.asarray(self._crowded[cells] | (expected >= np.maximum(observed / limit("habit_ratio"), 1)))

    def _company(self, a: int, b: int, spots: slice, haunts: Haunts) -> Company:
        (our_cells, ours), (their_cells, theirs) = haunts.of(a), haunts.of(b)
        cells, i, j = np.intersect1d(our_cells, their_cells, assume_unique=True, return_indices=True)
        expected, observed = haunts.expected(a, b, ours[i], theirs[j]), np.zeros(len(cells))
        observed[cells.searchsorted(self._spot_cell[spots])] = self._spot_days[spots]
        routine = (np.minimum(ours[i], theirs[j]) >= ROUTINE_RECORDS) & (
            np.minimum(ours[i] / ours.sum(), theirs[j] / theirs.sum()) >= ROUTINE_SHARE
        )
        busy = self._busy(cells, observed, expected)
        stop = self._spots[spots.stop] if spots.stop < len(self._spots) else len(self._pair)
        mine = slice(self._spots[spots.start], stop)
        counts = ~busy[cells.searchsorted(self._cell[self._ours[mine]])]
        visits = self._visits[self._ours[mine]], self._visits[self._theirs[mine]]
        # Meetings on cells that both seldom use must not drown in the chance of cells that both often use.
        quiet = np.flatnonzero(~busy)[np.argsort(expected[~busy], kind="stable")]
        seen, due = np.cumsum(observed[quiet]), np.cumsum(expected[quiet])
        surprise = count_surprise(seen, due)[seen >= limit("meeting_days")].max(initial=0)
        surprise -= np.log(np.count_nonzero(observed[quiet]) or 1)
        return Company(a, b, *visits, counts, float(expected[quiet].sum()), float(surprise), bool(routine.any()))
