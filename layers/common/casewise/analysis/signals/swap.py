"""`number_swap`: one number falls silent and another takes over its contacts.

Time is measured in a number's own calls, never in months, so that ten days serve as well as two years. A subject's
number is seen through its own log, and any other number through the logs of the subjects.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log
from typing import Any

import numpy as np

from casewise.analysis.signals.chance import bar, count_surprise
from casewise.analysis.signals.finding import Cells, Finding, graded, percent
from casewise.analysis.signals.ledger import Ledger, sort_together, spread
from casewise.analysis.signals.thresholds import limit
from casewise.db.rollup import Array, group_starts, pair_key, split_key
from casewise.domain.facts import Source

MISSED_CALLS = 4
"""A silence counts once the number would have made this many calls in it."""
CROWD = 40_000
"""A contact who joins more pairs of old and new numbers than this tells nothing about any of them."""


@dataclass(frozen=True)
class Side:
    """One number's calls on its side of the change."""

    number: int
    days: Array
    contacts: Array
    strays: int


class Graph:
    """The numbers with enough contacts to compare, each with its pairs."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        forward = np.flatnonzero(ledger.real)
        self.degree = np.bincount(ledger.other[forward], minlength=ledger.directory.size) * ~ledger.is_subject
        backward = forward[self.degree[ledger.other[forward]] >= limit("swap_contacts")]
        self.degree += np.bincount(ledger.own[forward], minlength=ledger.directory.size)
        forward = forward[self.degree[ledger.own[forward]] >= limit("swap_contacts")]
        self.node, self.pair = sort_together(
            np.r_[ledger.own[forward], ledger.other[backward]], np.r_[forward, backward]
        )
        self.contact = np.where(ledger.is_subject[self.node], ledger.other[self.pair], ledger.own[self.pair])
        self.links = int(self.degree.sum())

    def calls(self, number: int) -> tuple[Array, Array]:
        """The day and the contact of each of a number's calls."""
        edges = slice(*self.node.searchsorted(np.array([number, number + 1], self.node.dtype)))
        sizes = self.ledger.calls[self.pair[edges]]
        days = self.ledger.day[spread(self.ledger.starts[self.pair[edges]], sizes)]
        return days, np.repeat(self.contact[edges], sizes)

    def source(self, number: int, contacts: Any = (), **narrowed: Any) -> Source | None:
        sides = (number, contacts) if self.ledger.is_subject[number] else (contacts, number)
        return self.ledger.source(*sides, **narrowed)


def number_swap(ledger: Ledger) -> Iterator[Finding]:
    graph = Graph(ledger)
    if not len(graph.node):
        return
    candidates, examined = _candidates(graph)
    found = [finding for old, new in candidates if (finding := _judge(graph, old, new, bar(examined)))]
    olds, news = set(), set()
    for finding in sorted(found, key=lambda finding: -finding.strength):
        if finding.owns[0] not in olds and finding.others[0] not in news:
            olds.add(finding.owns[0])
            news.add(finding.others[0])
            yield finding


def _candidates(graph: Graph) -> tuple[list[tuple[int, int]], int]:
    """Numbers that end early, with numbers that begin afterwards and share contacts; and how many were compared."""
    ledger = graph.ledger
    sizes = ledger.calls[graph.pair]
    node, day = sort_together(np.repeat(graph.node, sizes), ledger.day[spread(ledger.starts[graph.pair], sizes)])
    starts = group_starts(node)
    counts = np.diff(starts, append=len(node))
    numbers, strays = node[starts], (counts * limit("swap_stray_share")).astype(int)
    first, last = day[starts], day[starts + counts - 1]
    early, late = day[starts + strays], day[starts + counts - 1 - strays]
    rate = (counts - 2 * strays) / (late - early + 1)

    def silent(before: Array, bulk: Array) -> Array:
        """`before` days hold no call at all, and `bulk` days only strays."""
        missed = (before * rate >= MISSED_CALLS) | (bulk * rate >= np.maximum(2.5 * strays, MISSED_CALLS))
        return np.asarray(missed & (counts >= limit("swap_calls")))

    ends, begins = silent(ledger.span - 1 - last, ledger.span - 1 - late), silent(first, early)
    index = numbers.searchsorted(graph.node)
    old, new = np.flatnonzero(ends[index]), np.flatnonzero(begins[index])
    new = new[np.argsort(graph.contact[new], kind="stable")]
    low, high = (graph.contact[new].searchsorted(graph.contact[old], side) for side in ("left", "right"))
    rivals = np.bincount(graph.contact[old], minlength=1)[graph.contact[old]]
    matches = np.where((high - low) * rivals > CROWD, 0, high - low)
    olds, news = np.repeat(index[old], matches), index[new[spread(low, matches)]]
    in_turn = (olds != news) & (late[olds] <= early[news]) & (first[news] - last[olds] <= limit("swap_gap_days"))
    keys, shared = np.unique(pair_key(numbers[olds[in_turn]], numbers[news[in_turn]]), return_counts=True)
    before, after = split_key(keys[shared >= limit("swap_contacts")])
    return list(zip(before.tolist(), after.tolist(), strict=True)), int(ends.sum()) * int(begins.sum())


def _split(graph: Graph, old: int, new: int) -> tuple[Side, Side]:
    """Cuts at the day that leaves the fewest calls on the wrong side. That day belongs to both."""
    (old_days, old_contacts), (new_days, new_contacts) = graph.calls(old), graph.calls(new)
    old_daily, new_daily = (np.bincount(days, minlength=graph.ledger.span) for days in (old_days, new_days))
    wrong = len(old_days) - np.cumsum(old_daily) + np.cumsum(new_daily) - new_daily
    cut = int(np.argmin(2 * wrong + np.minimum(old_daily, new_daily)))
    before, after = old_days <= cut, new_days >= cut
    return (
        Side(old, old_days[before], old_contacts[before], int((~before).sum())),
        Side(new, new_days[after], new_contacts[after], int((~after).sum())),
    )


def _heard_elsewhere(ledger: Ledger, side: Side, start: int, end: int) -> bool:
    """Other subjects' logs show the number in use from `start` to `end`, so its own log is merely incomplete."""
    pairs = np.flatnonzero(ledger.other == side.number)
    days = ledger.day[spread(ledger.starts[pairs], ledger.calls[pairs])]
    inside = int(((days >= start) & (days <= end)).sum())
    usual = (len(days) - inside) / (np.ptp(side.days) + 1)
    return bool(inside >= max(MISSED_CALLS + side.strays, usual * (end - start + 1) / 2))


def _judge(graph: Graph, old_number: int, new_number: int, needed: float) -> Finding | None:
    ledger = graph.ledger
    old, new = sides = _split(graph, old_number, new_number)
    if any(
        len(side.days) < limit("swap_calls") or side.strays > limit("swap_stray_share") * (len(side.days) + side.strays)
        for side in sides
    ):
        return None
    shared = np.intersect1d(old.contacts, new.contacts)
    kept = [int(np.isin(side.contacts, shared).sum()) for side in sides]
    share = min(calls / len(side.days) for calls, side in zip(kept, sides, strict=True))
    ended, began = int(old.days.max()), int(new.days.min())
    if len(shared) < limit("swap_contacts") or share < limit("swap_share") or began - ended > limit("swap_gap_days"):
        return None
    # A contact that many numbers have is one that any newcomer might have too.
    theirs = np.unique(old.contacts)
    popularity = (np.maximum(graph.degree[theirs] - 1 - np.isin(theirs, shared), 0) + 0.1) / graph.links
    expected = float((1 - np.exp(-popularity * len(np.unique(new.contacts)))).sum())
    surprise = float(count_surprise(len(shared), expected)) - log(min(2 * (began - ended + 1) / ledger.span, 1))
    if surprise < needed:
        return None
    if _heard_elsewhere(ledger, old, ended + 1, ledger.span - 1) or _heard_elsewhere(ledger, new, 0, began - 1):
        return None

    until, since = ledger.date(ended), ledger.date(began)
    taken = graph.source(new_number, shared, start_date=since)
    evidence: Cells = {
        "takenContacts": (len(shared), taken),
        "oldLastDay": (until.isoformat(), graph.source(old_number, np.unique(old.contacts), dates=[until])),
        "newFirstDay": (since.isoformat(), graph.source(new_number, np.unique(new.contacts), dates=[since])),
        "oldShare": (percent(kept[0], len(old.days)), graph.source(old_number, shared, end_date=until)),
        "newShare": (percent(kept[1], len(new.days)), taken),
    }
    if old.strays:
        everybody = np.unique(graph.calls(old_number)[1])
        evidence["oldLaterCalls"] = (old.strays, graph.source(old_number, everybody, start_date=ledger.date(ended + 1)))
    many = len(shared) >= limit("swap_high_contacts")
    level = graded(many and share >= limit("swap_high_share"), many or ledger.is_subject[old_number])
    return Finding("number_swap", level, surprise, ledger.phones(old_number), ledger.phones(new_number), evidence)
