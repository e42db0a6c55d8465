"""Two subjects on one cell at one time, and how much of that their routines explain."""

# ruff: noqa: E501

from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import numpy as np

from casewise.analysis.chance import Figure, count_surprise
from casewise.analysis.thresholds import COMMON, Threshold
from casewise.db.rollup.arrays import distinct, sort_together
from casewise.db.rollup.blocks import DAY, EPOCH
from casewise.db.rollup.month_runs import Array, group_starts, pair_key, split_key, spread
from casewise.db.scope import CaseScope
from casewise.domain.months import month_of
from casewise.domain.types import Period, words

MEETING_THRESHOLDS = limit = COMMON.plus(
    Threshold("meeting_seconds", 1800, "seconds", words("同基站两条记录的最长间隔", "Longest gap between two records on one cell"), in_prompt=True),
    Threshold("meeting_days", 3, "days", words("同基站的最少天数", "Fewest days on the same cell")),
    Threshold("meeting_crowd", 5, "contacts", words("有这么多对象反复同现，即视为繁忙基站", "Subjects who keep coinciding on a cell that make it busy")),
)  # fmt: skip
PACKED = np.dtype([("cell", ">i8"), ("local", ">i8"), ("own", ">i4"), ("other", ">i4")])
MOST_NEIGHBOURS = 16
"""A record with more than this many others just after it on its cell is left out, as the cell is crowded."""
ACTIVE_SECONDS = 8 * 3600
"""People use a place for part of the day only, which makes chance meetings likelier."""
ROUTINE_RECORDS, ROUTINE_SHARE = 30, 1 / 4
"""A cell with this much of a subject's records is their home or workplace."""
Among = tuple[list[int], list[int]]
"""A pair needs a subject from each list that is not empty."""


def beyond_chance(days: Figure, expected: Figure) -> Array:
    """A quick first test. More days or a lower expectation never make a pair fail it."""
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
class Meetings:
    """Coincidences by pair, cell and day, as the visits of each side. Those that `count` were not on a busy cell."""

    ours: Array
    theirs: Array
    day: Array
    counts: Array


@dataclass(frozen=True)
class PairMeetings:
    """Two subjects, and what their meetings that count come to."""

    a: int
    b: int
    days: list[int]
    cells: int
    busy_days: int
    expected: float


class CellUse:
    """How often each subject is on each cell."""

    def __init__(self, own: Array, cell: Array, day: Array) -> None:
        size, self._cells = int(own.max(initial=0)) + 1, int(cell.max(initial=0)) + 1
        self._first, self._last = np.full(size, day.max(initial=0)), np.zeros(size, day.dtype)
        np.minimum.at(self._first, own, day)
        np.maximum.at(self._last, own, day)
        own, cell = sort_together(own, cell)
        starts = group_starts(own, cell)
        self._cell, self._records = cell[starts], np.diff(starts, append=len(own))
        self._keys = pair_key(own[starts], self._cell)
        self._bounds = np.append(0, np.bincount(own[starts], minlength=size).cumsum())

    def records(self, own: Array, cell: Array) -> Array:
        return np.asarray(self._records[self._keys.searchsorted(pair_key(own, cell))])

    def of(self, own: int) -> tuple[Array, Array]:
        """A subject's cells, and the records on each."""
        theirs = slice(self._bounds[own], self._bounds[own + 1])
        return self._cell[theirs], self._records[theirs]

    def shared(self, a: int, partners: Array) -> tuple[Array, Array, Array, Array]:
        """The cells that a subject shares with each partner: which partner, the cell, and the records of both."""
        cells, records = self.of(a)
        ours = np.zeros(self._cells, np.int32)
        ours[cells] = records
        sizes = self._bounds[partners + 1] - self._bounds[partners]
        at = spread(self._bounds[partners], sizes)
        both = np.flatnonzero(ours.take(self._cell.take(at)))
        cells = self._cell[at[both]]
        return sizes.cumsum().searchsorted(both, "right"), cells, ours[cells], self._records[at[both]]

    def expected(self, a: Array | int, b: Array | int, ours: Array, theirs: Array) -> Array:
        """The coincidences that chance gives to two subjects with so many records on a cell."""
        first, last = self._first, self._last
        overlap = np.maximum(np.minimum(last[a], last[b]) - np.maximum(first[a], first[b]) + 1, 1)
        daily = ours / (last[a] - first[a] + 1) * theirs / (last[b] - first[b] + 1)
        return np.asarray(overlap * daily * 2 * limit("meeting_seconds") / ACTIVE_SECONDS)


def _coinciding(visits: Array, own: Array, seconds: Array) -> tuple[Array, Array, Array]:
    """Each visit's cell as a small number, and the two visits of every coincidence, the lower subject's first."""
    window, size = int(limit("meeting_seconds")), len(visits)
    # One word orders by cell and time: the place's number, then the time.
    width = (int(seconds.max(initial=0)) + window).bit_length()
    key = np.full(size + MOST_NEIGHBOURS + 1, 2**62 + window, np.int64)
    key[:size] = visits["cell"] << width | seconds
    order = np.argsort(key[:size])
    key.sort()
    starts = group_starts(key[:size] >> width)
    cell = np.empty(size, np.int32)
    cell[order] = np.repeat(np.arange(len(starts), dtype=np.int32), np.diff(starts, append=size))

    at = np.flatnonzero(np.diff(key[:size]) <= window)
    at, found = at[key[at + MOST_NEIGHBOURS + 1] - window > key[at]], []
    for lag in range(1, MOST_NEIGHBOURS + 1):
        at = at[key[at + lag] - window <= key[at]]
        found.append(order[np.stack([at, at + lag])])
    near = np.concatenate(found, axis=1)
    first, second = near.compress(own[near[0]] != own[near[1]], axis=1)
    x, y = visits.take(first), visits.take(second)
    # A call between the two is no meeting, and some files give both of its ends the caller's cell.
    apart = (x["other"] != y["own"]) & (y["other"] != x["own"]) & (x["cell"] == y["cell"])
    lower = x["own"] < y["own"]
    return cell, np.where(lower, first, second)[apart], np.where(lower, second, first)[apart]


class Coincidences:
    """Every two records of different subjects that are close in time on one cell.

    A spot is one pair on one cell. Pairs are numbered in the order of their subjects, `a` and `b`.
    """

    def __init__(self, visits: Array) -> None:
        own, seconds = visits["own"].astype(np.int32), visits["local"].astype(np.int64)
        self.subjects = int(np.count_nonzero(np.bincount(own)))
        self._visits, self._origin = visits, int(seconds.min()) // DAY if len(visits) else 0
        seconds -= self._origin * DAY
        (cells, ours, theirs), days = _coinciding(visits, own, seconds), (seconds // DAY).astype(np.int32)
        self._cell_use = cell_use = CellUse(own, cells, days)

        pair, cell, day = pair_key(own[ours], own[theirs]), cells[ours], np.minimum(days[ours], days[theirs])
        order = np.lexsort((pair_key(cell, day), pair))
        self._ours, self._theirs, self._day, pair, cell = (v[order] for v in (ours, theirs, day, pair, cell))
        spots = group_starts(pair, cell)
        self._spots, self._spot_cell, (a, b) = np.append(spots, len(pair)), cell[spots], split_key(pair[spots])
        self._spot_days = np.diff(group_starts(pair, cell, self._day).searchsorted(self._spots))
        repeated = self._spot_days >= limit("meeting_days")
        regulars = distinct(pair_key(self._spot_cell, np.stack([a, b]))[:, repeated])
        self._crowded = np.bincount(regulars >> 32, minlength=cells.max(initial=0) + 1) >= limit("meeting_crowd")
        usual = cell_use.expected(a, b, cell_use.records(a, self._spot_cell), cell_use.records(b, self._spot_cell))
        quiet = ~self._busy(self._spot_cell, self._spot_days, usual)
        self._counts = np.repeat(quiet, np.diff(self._spots))

        firsts = group_starts(a, b)
        self.a, self.b, self._pair_spots = a[firsts], b[firsts], np.append(firsts, len(a))
        self._bounds = self._spots[self._pair_spots]
        self._much_used = np.add.reduceat(usual * (quiet & (usual >= 1)), firsts)
        numbered = np.repeat(np.arange(len(firsts)), np.diff(self._bounds))
        self.days = np.bincount(distinct(pair_key(numbered, self._day)[self._counts]) >> 32, minlength=len(firsts))
        """Of each pair, the days with a meeting that counts."""

    def _busy(self, cells: Array, observed: Figure, expected: Array) -> Array:
        """Busy with many subjects, or so much used by these two that they would coincide there anyway."""
        return np.asarray(self._crowded[cells] | (expected >= np.maximum(observed / limit("habit_ratio"), 1)))

    def pairs(self, among: Among) -> Array:
        (a1, b1), (a2, b2) = ([np.isin(side, listed) | (not listed) for side in (self.a, self.b)] for listed in among)
        return np.flatnonzero(a1 & b2 | b1 & a2)

    def of_two_people(self, pairs: Array, leader: Array) -> Array:
        """Without the pairs that are one person's two phones. `leader` is the same for a person's phones."""
        return np.asarray(pairs[leader[self.a[pairs]] != leader[self.b[pairs]]])

    def meetings(self, pairs: Array) -> Meetings:
        at = spread(self._bounds[pairs], self._bounds[pairs + 1] - self._bounds[pairs])
        ours, theirs = self._visits[self._ours[at]], self._visits[self._theirs[at]]
        return Meetings(ours, theirs, self._day[at] + self._origin, self._counts[at])

    def expected(self, pairs: Array) -> Array:
        """What chance gives to each of these pairs, given in order, on the cells that are not busy for it."""
        # A much used cell is busy unless the two met there often, which only a spot can show.
        totals, starts = self._much_used[pairs], group_starts(self.a[pairs])
        for start, end in pairwise([*starts.tolist(), len(pairs)]):
            a, partners = int(self.a[pairs[start]]), self.b[pairs[start:end]]
            partner, cells, ours, theirs = self._cell_use.shared(a, partners)
            usual = self._cell_use.expected(a, partners[partner], ours, theirs)
            totals[start:end] += np.bincount(partner, usual * ~self._busy(cells, 0, usual), end - start)
        # Equal sums must tie, whatever the order in which they were added.
        return np.asarray(totals.round(9))

    def ranked(self, pairs: Array, size: int) -> tuple[Array, Array]:
        """The first of these pairs by how far their days exceed chance, and what chance gives to each."""
        days, expected = self.days[pairs], np.full(len(pairs), np.inf)
        # No pair exceeds chance by more than its days, so those with few are seldom looked at.
        for tier in np.unique(days)[::-1].tolist():
            if np.count_nonzero(days - expected > tier) >= size:
                break
            expected[days == tier] = self.expected(pairs[days == tier])
        order = np.argsort(expected - days, kind="stable")[:size]
        return pairs[order], expected[order]

    def summary(self, pair: int, expected: float) -> PairMeetings:
        theirs = slice(self._bounds[pair], self._bounds[pair + 1])
        day, counts = self._day[theirs] + self._origin, self._counts[theirs]
        days = sorted(set(day[counts].tolist()))
        cells = int(self._counts[self._spots[self._pair_spots[pair] : self._pair_spots[pair + 1]]].sum())
        return PairMeetings(
            int(self.a[pair]), int(self.b[pair]), days, cells, len(set(day.tolist())) - len(days), expected
        )

    def judged(self, pair: int) -> tuple[float, bool]:
        """The surprise of a pair's meetings, and whether the two share a home or a workplace."""
        a, b, spots = int(self.a[pair]), int(self.b[pair]), slice(*self._pair_spots[pair : pair + 2])
        _, cells, ours, theirs = self._cell_use.shared(a, np.array([b]))
        expected, observed = self._cell_use.expected(a, b, ours, theirs), np.zeros(len(cells))
        observed[cells.searchsorted(self._spot_cell[spots])] = self._spot_days[spots]
        routine = (np.minimum(ours, theirs) >= ROUTINE_RECORDS) & (
            np.minimum(ours / self._cell_use.of(a)[1].sum(), theirs / self._cell_use.of(b)[1].sum()) >= ROUTINE_SHARE
        )
        # Meetings on cells that both seldom use are judged apart from those on cells that both often use.
        quiet = np.flatnonzero(~self._busy(cells, observed, expected))
        quiet = quiet[np.argsort(expected[quiet], kind="stable")]
        seen, due = np.cumsum(observed[quiet]), np.cumsum(expected[quiet])
        # Cells that are used alike count together, or the order of their ids would decide.
        whole = np.diff(expected[quiet], append=np.inf) > 0
        surprise = count_surprise(seen, due)[whole & (seen >= limit("meeting_days"))].max(initial=0)
        return float(surprise - np.log(np.count_nonzero(observed[quiet]) or 1)), bool(routine.any())
