"""Two subjects on one cell at one time, and how much of that their routines explain."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np

from casewise.analysis.signals.ledger import sort_together
from casewise.analysis.signals.thresholds import limit
from casewise.db.rollup import DAY, EPOCH, Array, group_starts, pair_key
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


def load_visits(case: CaseScope, period: Period, through: int | None = None) -> Array:
    """The records that name a cell, or none if they are all one subject's."""
    blobs = case.values(
        """
        select visits from cell_block where case_id = %(case_id)s and month between %(first)s and %(last)s
        and import_no <= coalesce(%(through)s::int, import_no)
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
        order = np.lexsort((day, cell, pair))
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
        found = []
        for lag in range(1, THRONG + 1):
            at = at[key[at + lag] - window <= key[at]]
            first, second = order[at], order[at + lag]
            found.append(np.stack([first, second])[:, self._own[first] != self._own[second]])
        first, second = np.concatenate(found, axis=1)
        x, y = self._visits[first], self._visits[second]
        # A call between the two is no meeting, and some files give both of its ends the caller's cell.
        apart = (x["other"] != y["own"]) & (y["other"] != x["own"]) & (x["cell"] == y["cell"])
        lower = x["own"] < y["own"]
        return np.where(lower, first, second)[apart], np.where(lower, second, first)[apart]

    def companies(self, fewest_days: int = 1, among: tuple[list[int], list[int]] = ([], [])) -> Iterator[Company]:
        """Pairs with a subject from each list, where an empty list does not restrict."""
        firsts = group_starts(self._pair[self._spots])
        ends, pairs = np.append(firsts[1:], len(self._spots)), self._pair[self._spots[firsts]]
        a, b = pairs >> 32, pairs & 0xFFFFFFFF
        (a1, b1), (a2, b2) = ([np.isin(side, listed) | (not listed) for side in (a, b)] for listed in among)
        wanted = (np.add.reduceat(self._spot_days, firsts) >= fewest_days) & (a1 & b2 | b1 & a2)
        if not wanted.any():
            return
        haunts = self._haunts(np.union1d(a[wanted], b[wanted]))
        for i in np.flatnonzero(wanted).tolist():
            yield self._company(int(a[i]), int(b[i]), slice(firsts[i], ends[i]), haunts)

    def _haunts(self, subjects: Array) -> dict[int, tuple[Array, Array, int, int]]:
        """Each subject's cells, their records on each, and their first and last day."""
        theirs = np.isin(self._own, subjects)
        day = (self._local[theirs] // DAY).astype(np.int32)
        origin = int(day.min())
        own, cell, day = sort_together(self._own[theirs], self._cell[theirs], day - origin)
        starts, owners = group_starts(own, cell), group_starts(own)
        bounds = starts.searchsorted(owners[1:])
        return dict(
            zip(
                own[owners].tolist(),
                zip(
                    np.split(cell[starts], bounds),
                    np.split(np.diff(starts, append=len(own)), bounds),
                    np.minimum.reduceat(day, owners).tolist(),
                    np.maximum.reduceat(day, owners).tolist(),
                    strict=True,
                ),
                strict=True,
            )
        )

    def _company(self, a: int, b: int, spots: slice, haunts: dict[int, tuple[Array, Array, int, int]]) -> Company:
        (our_cells, ours, first, last), (their_cells, theirs, start, end) = haunts[a], haunts[b]
        cells, i, j = np.intersect1d(our_cells, their_cells, assume_unique=True, return_indices=True)
        overlap = max(min(last, end) - max(first, start) + 1, 1)
        daily = ours[i] / (last - first + 1) * theirs[j] / (end - start + 1)
        expected = overlap * daily * 2 * limit("meeting_seconds") / ACTIVE_SECONDS
        observed = np.zeros(len(cells))
        observed[cells.searchsorted(self._spot_cell[spots])] = self._spot_days[spots]
        routine = (np.minimum(ours[i], theirs[j]) >= ROUTINE_RECORDS) & (
            np.minimum(ours[i] / ours.sum(), theirs[j] / theirs.sum()) >= ROUTINE_SHARE
        )
        busy = self._crowded[cells] | routine | (expected >= np.maximum(observed / limit("habit_ratio"), 1))
        stop = self._spots[spots.stop] if spots.stop < len(self._spots) else len(self._pair)
        mine = slice(self._spots[spots.start], stop)
        counts = ~busy[cells.searchsorted(self._cell[self._ours[mine]])]
        visits = self._visits[self._ours[mine]], self._visits[self._theirs[mine]]
        return Company(a, b, *visits, counts, float(expected[~busy].sum()), bool(routine.any()))
