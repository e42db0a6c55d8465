"""Where each subject usually is at night, and in the working day."""

from typing import NamedTuple

import numpy as np

from casewise.analysis.sightings import Sightings
from casewise.db.rollup.arrays import sort_together
from casewise.db.rollup.month_runs import Array, group_starts


class PartOfDay(NamedTuple):
    hours: list[int]
    weekdays: list[int]


# Wider than the signals' night, in which most people make no call at all.
PARTS = {
    "night": PartOfDay([21, 22, 23, *range(7)], list(range(7))),
    "day": PartOfDay(list(range(9, 17)), list(range(5))),
}
FEWEST_DAYS = 3


class UsualPlace(NamedTuple):
    own: int
    place: int
    days: int
    of_days: int
    """The days with a place at those hours, wherever it was."""


def _days(own: Array, place: Array, day: Array) -> tuple[Array, Array, Array]:
    own, place, day = sort_together(own, place, day - day.min(initial=0))
    once = group_starts(own, place, day)
    starts = group_starts(own[once], place[once])
    return own[once][starts], place[once][starts], np.diff(starts, append=len(once))


def usual_places(seen: Sightings, part: PartOfDay, most: int = 1) -> list[UsualPlace]:
    """Each subject's places with the most days, since one busy evening makes many records and no home."""
    # The first of January 1970 was a Thursday.
    then = np.isin(seen.local // 3600 % 24, part.hours) & np.isin((seen.day + 3) % 7, part.weekdays)
    seen = seen.where(then & ~seen.day_only)
    own, place, days = _days(seen.own, seen.place, seen.day)
    owns, _, totals = _days(seen.own, np.zeros_like(seen.place), seen.day)
    order = np.lexsort((place, -days, own))
    rank = np.arange(len(own)) - own.searchsorted(own)
    best = order[(rank < most) & (days[order] >= FEWEST_DAYS)]
    columns = own[best], place[best], days[best], totals[owns.searchsorted(own[best])]
    return list(map(UsualPlace, *(values.tolist() for values in columns)))
