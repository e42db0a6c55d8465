"""`number_swap`: one number falls silent and another takes over its contacts.

Time is measured in a number's own calls, never in months, so that ten days serve as well as two years. A subject's
number is seen through its own log, and any other number through the logs of the subjects.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log
from typing import Any

import numpy as np

from casewise.analysis.arrays import sort_together
from casewise.analysis.signals.chance import bar, share_surprise
from casewise.analysis.signals.finding import Cells, Finding, graded, percent
from casewise.analysis.signals.ledger import Ledger
from casewise.analysis.signals.thresholds import limit
from casewise.db.rollup.month_runs import Array, group_starts, pair_key, split_key, spread
from casewise.domain.facts import Source

MISSED_CALLS = 4
"""A silence counts once the number would have made this many calls in it."""
COMPARISONS = 500_000
"""Past this many, the contacts who join the most old and new numbers are skipped. They tell least about any."""


@dataclass(frozen=True)
class Side:
    """One number's calls on its side of the change."""

    number: int
    days: Array
    contacts: Array
    strays: int

    def is_silent_for(self, days: int) -> bool:
        """Whether the strays are few, also against the calls that the number's pace would have put in these days."""
        due = len(self.days) / (np.ptp(self.days) + 1) * days
        most = limit("swap_stray_share") * min(due, len(self.days) + self.strays)
        return bool(due >= MISSED_CALLS and self.strays <= most)


class Graph:
    """The numbers with enough contacts to compare, each with its pairs."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        forward = np.flatnonzero(ledger.real)
        self.listed = np.bincount(ledger.other[forward], minlength=ledger.directory.size)
        """In how many subjects' logs each number is."""
        both = ~ledger.is_subject & (np.count_nonzero(ledger.is_subject) == 2)
        self.fewest = np.where(both, 2, int(limit("swap_contacts")))
        """The contacts that each number must hand over. A case of two subjects can show no more than two."""
        self.degree = self.listed * ~ledger.is_subject
        backward = forward[self.degree[ledger.other[forward]] >= self.fewest[ledger.other[forward]]]
        self.degree += np.bincount(ledger.own[forward], minlength=ledger.directory.size)
        forward = forward[self.degree[ledger.own[forward]] >= limit("swap_contacts")]
        self.node, self.pair = sort_together(
            np.r_[ledger.own[forward], ledger.other[backward]], np.r_[forward, backward]
        )
        self.contact = np.where(ledger.is_subject[self.node], ledger.other[self.pair], ledger.own[self.pair])
        self.links = int(self.degree.sum())
        self.formerly = np.arange(ledger.directory.size)
        """The number that each number is known to have replaced, else itself."""

    def calls(self, number: int) -> tuple[Array, Array]:
        """The day and the contact of each of a number's calls."""
        edges = slice(*self.node.searchsorted(np.array([number, number + 1], self.node.dtype)))
        sizes = self.ledger.calls[self.pair[edges]]
        days = self.ledger.day[spread(self.ledger.starts[self.pair[edges]], sizes)]
        return days, np.repeat(self.contact[edges], sizes)

    def source(self, number: int, contacts: Any = (), **narrowed: Any) -> Source | None:
        sides = (number, contacts) if self.ledger.is_subject[number] else (contacts, number)
        return self.ledger.source(*sides, **narrowed)


class Turnover:
    """The numbers that end early or begin late, by a loose test that `_judge` repeats exactly."""

    def __init__(self, graph: Graph) -> None:
        self.graph, ledger = graph, graph.ledger
        sizes = ledger.calls[graph.pair]
        node, day = sort_together(np.repeat(graph.node, sizes), ledger.day[spread(ledger.starts[graph.pair], sizes)])
        starts = group_starts(node)
        counts = np.diff(starts, append=len(node))
        self.numbers, self.first, self.last = node[starts], day[starts], day[starts + counts - 1]
        self.ends, self.begins = np.zeros((2, len(starts)), bool)
        for share in np.linspace(0, limit("swap_stray_share"), 4):
            # Set so many calls aside at each end, and ask whether their days should have held many more.
            strays = (counts * share).astype(int)
            self.early, self.late = day[starts + strays], day[starts + counts - 1 - strays]
            rate = (counts - 2 * strays) / (self.late - self.early + 1) * (counts >= limit("swap_calls"))
            many = np.maximum(1.5 * strays + 2 * np.sqrt(strays), MISSED_CALLS)
            self.ends |= (ledger.span - 1 - self.late) * rate >= many
            self.begins |= self.early * rate >= many
        self.examined = int(self.ends.sum()) * int(self.begins.sum())

    def candidates(self) -> list[tuple[int, int]]:
        """An old and a new number that follow each other and share enough contacts."""
        index, contact = self.numbers.searchsorted(self.graph.node), self.graph.formerly[self.graph.contact]
        old, new = np.flatnonzero(self.ends[index]), np.flatnonzero(self.begins[index])
        new = new[np.argsort(contact[new], kind="stable")]
        low, high = contact[new].searchsorted(contact[old]), contact[new].searchsorted(contact[old], "right")
        rivals = np.bincount(contact[old], minlength=1)[contact[old]]
        crowd = (high - low) * rivals
        order = np.argsort(crowd)
        too_many = crowd[order][np.cumsum((high - low)[order]) > COMPARISONS]
        matches = (high - low) * (crowd < too_many[0] if len(too_many) else 1)
        olds, news = np.repeat(index[old], matches), index[new[spread(low, matches)]]
        soon = self.first[news] - self.last[olds] <= limit("swap_gap_days")
        in_turn = (olds != news) & (self.late[olds] <= self.early[news]) & soon
        keys = pair_key(self.numbers[olds[in_turn]], self.numbers[news[in_turn]])
        keys, shared = np.unique(keys, return_counts=True)
        before, after = split_key(keys[shared >= self.graph.fewest[split_key(keys)[0]]])
        return list(zip(before.tolist(), after.tolist(), strict=True))


def number_swap(ledger: Ledger) -> Iterator[Finding]:
    graph = Graph(ledger)
    if not len(graph.node):
        return
    turnover = Turnover(graph)
    successor: dict[int, int] = {}
    # When a whole circle changes numbers, its head is found only once the others' new numbers are known.
    for _ in range(2):
        judged = [
            (finding, old, new)
            for old, new in turnover.candidates()
            if old not in successor and (finding := _judge(graph, old, new, bar(turnover.examined)))
        ]
        for finding, old, new in sorted(judged, key=lambda entry: -entry[0].strength):
            if old not in successor and graph.formerly[new] == new:
                successor[old], graph.formerly[new] = new, old
                yield finding
        if not successor:
            return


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
    if min(len(old.days), len(new.days)) < limit("swap_calls"):
        return None
    ended, began = int(old.days.max()), int(new.days.min())
    if not (old.is_silent_for(ledger.span - 1 - ended) and new.is_silent_for(began)):
        return None
    shared = np.intersect1d(graph.formerly[old.contacts], graph.formerly[new.contacts])
    old_kept, new_kept = (side.contacts[np.isin(graph.formerly[side.contacts], shared)] for side in sides)
    kept = len(old_kept), len(new_kept)
    share = min(calls / len(side.days) for calls, side in zip(kept, sides, strict=True))
    if len(shared) < graph.fewest[old_number] or share < limit("swap_share") or began - ended > limit("swap_gap_days"):
        return None
    # A contact that many numbers have is one that any newcomer might have too.
    theirs = np.unique(old.contacts)
    reach = graph.listed if ledger.is_subject[old_number] else graph.degree
    popularity = (np.maximum(reach[theirs] - 1 - np.isin(theirs, shared), 0) + 0.1) / graph.links
    usual = float((1 - np.exp(-popularity * len(np.unique(new.contacts)))).mean())
    surprise = float(share_surprise(len(shared) / len(theirs), len(theirs), usual))
    surprise -= log(min(2 * (began - ended + 1) / ledger.span, 1))
    if surprise < needed:
        return None
    if _heard_elsewhere(ledger, old, ended + 1, ledger.span - 1) or _heard_elsewhere(ledger, new, 0, began - 1):
        return None

    until, since = ledger.date(ended), ledger.date(began)
    taken = graph.source(new_number, np.unique(new_kept), start_date=since)
    evidence: Cells = {
        "takenContacts": (len(np.unique(new_kept)), taken),
        "oldLastDay": (until.isoformat(), graph.source(old_number, np.unique(old.contacts), dates=[until])),
        "newFirstDay": (since.isoformat(), graph.source(new_number, np.unique(new.contacts), dates=[since])),
        "oldShare": (percent(kept[0], len(old.days)), graph.source(old_number, np.unique(old_kept), end_date=until)),
        "newShare": (percent(kept[1], len(new.days)), taken),
    }
    if old.strays:
        everybody = np.unique(graph.calls(old_number)[1])
        evidence["oldLaterCalls"] = (old.strays, graph.source(old_number, everybody, start_date=ledger.date(ended + 1)))
    many = len(shared) >= limit("swap_high_contacts")
    inferred = 2 * len(np.intersect1d(old_kept, new_kept)) < len(shared)
    level = graded(many and share >= limit("swap_high_share") and not inferred, many or ledger.is_subject[old_number])
    owns, others = ledger.phones(old_number), ledger.phones(new_number)
    return Finding("number_swap", level, surprise, owns, others, evidence, variant="circle" if inferred else "")
