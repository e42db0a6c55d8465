"""Pairs whose hours or direction depart from the subject's habits: `night` and `one_way`."""

from collections.abc import Iterator

import numpy as np

from casewise.analysis.signals.chance import bar, ratio, share_surprise
from casewise.analysis.signals.finding import Cells, Finding, about_pair, graded, percent
from casewise.analysis.signals.ledger import DAY_ONLY, LATE, SMALL_HOURS, Ledger
from casewise.analysis.signals.thresholds import NIGHT_HOURS, limit

PRIOR_CALLS = 10
"""A subject's habit is estimated as if these calls of a typical person were added, so that it is never zero."""
TYPICAL_NIGHT_SHARE = 0.05


def night(ledger: Ledger) -> Iterator[Finding]:
    nights = ledger.count(ledger.band >= LATE)
    timed = ledger.timed
    share, rest, rest_nights = ratio(nights, timed), ledger.rest(timed), ledger.rest(nights)
    examined = ledger.real & (timed >= limit("night_calls"))
    nocturnal = examined & (nights >= limit("night_calls")) & (share >= limit("night_share"))
    peers, needed = ledger.rest(nocturnal), bar(examined.sum())
    # One or two other nocturnal contacts are no habit, and must not hide each other.
    plain, plain_nights = ledger.rest(timed * ~nocturnal), ledger.rest(nights * ~nocturnal)
    habits, well_known = peers >= limit("habit_contacts"), rest >= limit("habit_calls")
    part, whole = np.where(habits | (plain < limit("habit_calls")), [rest_nights, rest], [plain_nights, plain])
    usuals = (part + PRIOR_CALLS * TYPICAL_NIGHT_SHARE) / (whole + PRIOR_CALLS)
    # With no habits on this side, the other side's own log is the better judge.
    unusual = nocturnal & (share >= limit("habit_ratio") * usuals) & (well_known | ~ledger.is_subject[ledger.other])
    for pair in np.flatnonzero(unusual).tolist():
        habit, usual, known = habits[pair], usuals[pair], well_known[pair]
        calls = ledger.calls_of(pair)
        days = len(np.unique(ledger.day[calls][ledger.band[calls] >= LATE]))
        # Calls of one day come in bursts, so days are the independent trials.
        trials = len(np.unique(ledger.day[calls][ledger.band[calls] != DAY_ONLY]))
        surprise = float(share_surprise(share[pair], trials, usual))
        if days < limit("night_days") or surprise < needed:
            continue
        if habit and usual > limit("night_quiet_share"):
            continue
        marked = (
            share[pair] >= limit("night_high_share")
            and (ledger.band[calls] == SMALL_HOURS).sum() >= limit("night_high_calls")
            and usual <= limit("night_quiet_share")
            and not peers[pair]
        )
        at_night = ledger.pair_source(pair, hours=[*NIGHT_HOURS])
        evidence: Cells = {
            "nightCalls": (int(nights[pair]), at_night),
            "pairCalls": (int(ledger.calls[pair]), ledger.pair_source(pair)),
            "nightShare": (percent(nights[pair], timed[pair]), at_night),
            "nightDays": (days, at_night),
        }
        if timed[pair] < ledger.calls[pair]:
            evidence["timedCalls"] = (int(timed[pair]), ledger.pair_source(pair, hours=[*range(24)]))
        if known:
            baseline = ledger.rest_source(pair, nights, hours=[*NIGHT_HOURS])
            evidence["usualNightShare"] = (percent(rest_nights[pair], rest[pair]), baseline)
        level = graded(marked, known and not habit and share[pair] >= limit("night_medium_share"))
        yield about_pair(ledger, pair, "night", level, surprise, evidence, "" if known else "alone")


def one_way(ledger: Ledger) -> Iterator[Finding]:
    outgoing, incoming = ledger.outgoing, ledger.incoming
    directed = outgoing + incoming
    rest = ledger.rest(directed)
    examined = ledger.real & (directed >= limit("one_way_calls")) & (ledger.days >= limit("one_way_days"))
    needed = bar(examined.sum())
    for name, calls in (("out", outgoing), ("in", incoming)):
        share, rest_calls = ratio(calls, directed), ledger.rest(calls)
        lopsided = examined & (calls >= limit("one_way_calls")) & (share >= limit("one_way_share"))
        peers = ledger.rest(lopsided)
        # A bill that lists only outgoing calls makes every pair one-way.
        two_way = (rest >= limit("habit_calls")) & (rest_calls <= limit("one_way_usual_share") * rest)
        pairs = np.flatnonzero(lopsided & two_way)
        usual = (rest_calls[pairs] + PRIOR_CALLS / 2) / (rest[pairs] + PRIOR_CALLS)
        surprises = share_surprise(share[pairs], directed[pairs], usual)
        for pair, surprise in zip(pairs.tolist(), surprises.tolist(), strict=True):
            monthly = calls[pair] / ledger.months[pair]
            delivery = ledger.delivery[pair]
            if surprise < needed or monthly < limit("delivery_monthly" if delivery else "one_way_monthly"):
                continue
            notable = calls[pair] >= limit("one_way_medium_calls") and peers[pair] < limit("habit_contacts")
            notable &= monthly >= limit("one_way_medium_monthly")
            source = ledger.pair_source(pair, direction=name)
            back = ledger.pair_source(pair, direction="in" if name == "out" else "out")
            evidence: Cells = {
                f"{name}Calls": (int(calls[pair]), source),
                "inCalls" if name == "out" else "outCalls": (int(directed[pair] - calls[pair]), back),
                f"{name}Share": (percent(calls[pair], directed[pair]), source),
                f"usual{name.title()}Share": (
                    percent(rest_calls[pair], rest[pair]),
                    ledger.rest_source(pair, calls, direction=name),
                ),
            }
            level = graded(False, notable and not delivery and not ledger.office[pair])
            yield about_pair(ledger, pair, "one_way", level, surprise, evidence, name)
