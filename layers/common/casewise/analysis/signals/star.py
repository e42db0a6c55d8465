"""`star`: one party in regular contact with several subjects, whichever side makes the calls."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from math import log

import numpy as np

from casewise.analysis.arrays import sort_together
from casewise.analysis.signals.chance import bar, count_surprise
from casewise.analysis.signals.finding import Cells, Finding, graded, percent
from casewise.analysis.signals.ledger import Ledger
from casewise.analysis.signals.thresholds import BUSINESS_HOURS, limit
from casewise.db.rollup.month_runs import Array, group_starts


def star(ledger: Ledger) -> Iterator[Finding]:
    """People are counted, not numbers: a hub may keep a number for each subject, and a subject may have two."""
    leader = ledger.directory.leader
    months = min(limit("regular_months"), len(np.unique(ledger.month_of_day)))
    lasting = (ledger.months >= months) & (ledger.days >= limit("regular_months"))
    spokes = np.flatnonzero(
        ledger.real & lasting & (ledger.calls >= limit("star_calls")) & (leader[ledger.own] != leader[ledger.other])
    )
    if not len(spokes):
        return
    hubs, subjects, spokes = sort_together(leader[ledger.other[spokes]], leader[ledger.own[spokes]], spokes)
    links = group_starts(hubs, subjects)
    starts = group_starts(hubs[links])
    sizes = np.diff(starts, append=len(links))
    bounds = np.append(links[starts], len(hubs))
    # Where everybody's records are in the case, every number has several subjects, and a hub must stand out.
    surprises = count_surprise(sizes - 1, np.median(sizes) - 1 if len(sizes) > limit("star_circle") else 0)
    shared = np.flatnonzero(sizes >= limit("star_subjects") - 1)
    circles: dict[int, set[int]] = {}
    linked = subjects[links].tolist()
    members = {
        hub: linked[start : start + size]
        for hub, start, size in zip(shared.tolist(), starts[shared].tolist(), sizes[shared].tolist(), strict=True)
    }
    for hub, people in members.items():
        for person in people:
            circles.setdefault(person, set()).add(hub)
    talks_to: dict[int, set[int]] = defaultdict(set)
    direct = ledger.is_subject[ledger.other]
    for own, other in zip(ledger.own[direct].tolist(), ledger.other[direct].tolist(), strict=True):
        talks_to[own].add(other)
    for hub in shared[surprises[shared] >= bar(len(sizes))].tolist():
        people = members[hub]
        # The subject with the fewest shared contacts is the one whose presence needs explaining.
        outsider = min((circles[person] for person in people), key=len)
        peers = sum(len(members[other]) >= len(people) for other in outsider) - 1
        if peers >= (limit("star_circle") if len(people) >= limit("star_subjects") else 1):
            continue
        if finding := _describe(ledger, spokes[bounds[hub] : bounds[hub + 1]], len(people), peers, talks_to):
            yield finding


def _describe(ledger: Ledger, spokes: Array, people: int, peers: int, talks_to: dict[int, set[int]]) -> Finding | None:
    owns, others = (sorted(set(side[spokes].tolist())) for side in (ledger.own, ledger.other))
    pairs = spokes.tolist()
    if len(others) > 1:
        pairs = [pair for own in owns for other in others if (pair := ledger.pair(own, other)) is not None]
    calls, business = int(ledger.calls[pairs].sum()), int(ledger.business[pairs].sum())
    outgoing, incoming = int(ledger.outgoing[pairs].sum()), int(ledger.incoming[pairs].sum())
    timed, maybe_business = int(ledger.timed[pairs].sum()), int(ledger.maybe_business[pairs].sum())
    routine = maybe_business >= limit("day_share") * calls
    acquainted = any(b in talks_to[a] for a, b in permutations(owns, 2))
    enough = people >= limit("star_subjects")
    delivery = 2 * ledger.delivery[pairs].sum() >= len(pairs)
    if delivery or (not enough and acquainted) or (routine and acquainted and peers):
        return None

    source = ledger.source(owns, others)
    evidence: Cells = {"starSubjects": (people, source), "starCalls": (calls, source)}
    if outgoing + incoming:
        evidence["starOutCalls"] = (outgoing, ledger.source(owns, others, direction="out"))
        evidence["starInCalls"] = (incoming, ledger.source(owns, others, direction="in"))
    if timed:
        evidence["businessShare"] = (percent(business, timed), ledger.source(owns, others, hours=[*BUSINESS_HOURS]))
    if 0 < timed < calls:
        evidence["timedCalls"] = (timed, ledger.source(owns, others, hours=[*range(24)]))
    theirs = np.concatenate([ledger.other[mine][ledger.real[mine]] for mine in map(ledger.pairs_of, owns)])
    contacts, counts = np.unique(theirs, return_counts=True)
    common = contacts[(counts >= len(owns)) & ~np.isin(contacts, others)]
    evidence["commonContacts"] = (len(common), ledger.source(owns, common) if len(common) else ledger.nothing(owns))
    hidden = not acquainted and not len(common) and 2 * maybe_business < calls and ledger.regular[spokes].all()
    circle = peers >= limit("habit_contacts") or (acquainted and len(common) > 0)
    level = graded(hidden, enough and not routine and not circle)
    strength = people * log(calls) - peers
    return Finding(
        "star",
        level,
        strength,
        ledger.phones(owns),
        ledger.phones(others),
        evidence,
        variant="" if timed else "day_only",
    )
