"""Signals in a pair's run of months: `sparse`, `unknown_party` and `sudden_stop`."""

from collections.abc import Iterator
from math import factorial, log

import numpy as np

from casewise.analysis.signals.chance import bar, ratio
from casewise.analysis.signals.finding import Cells, Finding, about_pair, graded, percent, run_cells, with_run
from casewise.analysis.signals.ledger import Ledger
from casewise.analysis.signals.thresholds import limit
from casewise.db.rollup.month_runs import Array
from casewise.domain.handles import NO_NUMBER

AS_THIN = 1.5
"""Another contact is as thin as this one up to this many times its calls."""


def sparse(ledger: Ledger) -> Iterator[Finding]:
    """Occasional contact leaves some months empty and others full. A call or two in every month is upkeep."""
    runs, most = ledger.runs, int(limit("sparse_calls"))
    long = ledger.real & (runs.months >= limit("sparse_months"))
    examined = long & (runs.calls <= most * runs.months)
    thin = examined & (runs.peak <= most) & (runs.calls >= limit("sparse_share") * ledger.calls)
    pairs = np.flatnonzero(thin)
    mean = runs.calls[pairs] / runs.months[pairs]
    in_range = sum((runs.peak[pairs] >= k) * np.exp(-mean) * mean**k / factorial(k) for k in range(1, most + 1))
    surprises = -runs.months[pairs] * np.log(in_range)
    even = np.zeros(len(thin), bool)
    even[pairs] = surprises >= bar(examined.sum(), "sparse_chance")
    lasting, monthly = ledger.rest(long), ratio(runs.calls, runs.months)
    for pair, surprise in zip(pairs[even[pairs]].tolist(), surprises[even[pairs]].tolist(), strict=True):
        mine = ledger.pairs_of(ledger.own[pair])
        peers = int((even[mine] & (monthly[mine] <= AS_THIN * monthly[pair])).sum()) - 1
        if peers >= limit("habit_contacts") and 2 * peers >= lasting[pair]:
            continue
        run = run_cells(ledger, pair)
        evidence: Cells = {"peakCalls": (int(runs.peak[pair]), run["runCalls"][1])}
        if lasting[pair]:
            others = [other for other in (np.flatnonzero(long[mine]) + mine.start).tolist() if other != pair]
            usual = round(float(ledger.calls[others].sum() / ledger.months[others].sum()), 1)
            evidence["usualMonthlyCalls"] = (usual, ledger.rest_source(pair, long))
        notable = runs.months[pair] >= limit("sparse_medium_months") and surprise >= bar(examined.sum())
        level = graded(False, notable and lasting[pair] and peers < limit("habit_contacts"))
        yield with_run(about_pair(ledger, pair, "sparse", level, surprise, evidence), run)


def unknown_party(ledger: Ledger) -> Iterator[Finding]:
    """A missing name means something only where the subject's other regular contacts of that time have one."""
    runs, named = ledger.runs, ledger.directory.named[ledger.other]
    monthly = ratio(runs.calls, runs.months)
    busy = (runs.calls >= limit("unknown_calls")) & (monthly >= limit("unknown_monthly"))
    wanted = busy & ~named & (ledger.regular | (ledger.other == NO_NUMBER)) & (runs.months >= limit("regular_months"))
    wanted &= ~(ledger.delivery | ledger.office | ledger.is_subject[ledger.other])
    for pair in np.flatnonzero(wanted & (ledger.rest(named) > 0)).tolist():
        mine = ledger.pairs_of(ledger.own[pair])
        meanwhile = ledger.real[mine] & (ledger.first[mine] <= ledger.last[pair])
        meanwhile &= ledger.last[mine] >= ledger.first[pair]
        meanwhile[pair - mine.start] = False
        regulars = meanwhile & ledger.regular[mine]
        peers = np.flatnonzero(regulars if regulars.any() else meanwhile) + mine.start
        known = peers[named[peers]]
        if not len(known) or len(known) < limit("unknown_named_share") * len(peers):
            continue
        busier = int((monthly[peers] > monthly[pair]).sum())
        leading = busier < limit("habit_contacts")
        nearly_all = len(known) >= limit("unknown_medium_share") * len(peers)
        # Among many contacts some always lack a name, so this one must also rank among the busiest.
        if not nearly_all and (busier >= limit("unknown_rank") or monthly[pair] < limit("unknown_leading_monthly")):
            continue
        source = ledger.source(ledger.own[pair], ledger.other[known])
        evidence: Cells = {"namedShare": (percent(len(known), len(peers)), source)}
        withheld = ledger.other[pair] == NO_NUMBER
        level = graded(False, leading and nearly_all and not withheld)
        strength = log(runs.calls[pair]) - log(1 + busier)
        finding = about_pair(ledger, pair, "unknown_party", level, strength, evidence, "withheld" if withheld else "")
        yield with_run(finding, run_cells(ledger, pair))


def sudden_stop(ledger: Ledger) -> Iterator[Finding]:
    """Steady contact that ends at full strength, while the subject's log goes on."""
    runs = ledger.runs
    monthly = ratio(runs.calls, runs.months)
    steady = ledger.regular & (runs.calls >= limit("stop_calls")) & (monthly >= limit("stop_monthly"))
    ended = steady & (ledger.month_of_day[ledger.last] == runs.last) & (runs.later >= limit("stop_silent_months"))
    pairs = np.flatnonzero(ended)
    ended[pairs[ledger.texted_after(pairs, ledger.last[pairs])]] = False
    others, also_ended, needed = ledger.rest(steady), ledger.rest(ended), bar(steady.sum())
    for pair in np.flatnonzero(ended).tolist():
        days, last = ledger.day[ledger.calls_of(pair)], int(ledger.last[pair])
        final_from = max(last - int(limit("stop_final_days")) + 1, 0)
        final = days[days >= final_from]
        if len(final) < limit("stop_final_share") * monthly[pair]:
            continue
        timeline = ledger.timeline(int(ledger.own[pair]))
        before, until = timeline.searchsorted(np.array([days[0], last + 1], days.dtype)).tolist()
        during, after = until - before - len(days), len(timeline) - until
        # The silence is as long as the subject's own later activity makes it, which a thinning log shortens.
        stretch = min(after / max(during, 1), runs.later[pair] / ledger.months[pair])
        surprise = float(ledger.days[pair] * stretch)
        churn = also_ended[pair] >= limit("habit_contacts") and 2 * also_ended[pair] >= others[pair]
        if surprise < needed or churn or ledger.delivery[pair]:
            continue
        later = _later_contacts(ledger, pair)
        since = ledger.date(last + 1)
        evidence: Cells = {
            "finalCalls": (len(final), ledger.pair_source(pair, start_date=ledger.date(final_from))),
            "lastCall": (ledger.date(last).isoformat(), ledger.pair_source(pair, dates=[ledger.date(last)])),
            "laterCalls": (after, ledger.source(ledger.own[pair], later, start_date=since)),
        }
        lasting = runs.months[pair] >= limit("stop_medium_months") and runs.calls[pair] >= limit("stop_medium_calls")
        abrupt = len(final) >= limit("stop_medium_share") * monthly[pair]
        notable = lasting and abrupt and also_ended[pair] < limit("habit_contacts")
        finding = about_pair(ledger, pair, "sudden_stop", graded(False, notable), surprise, evidence)
        if _moved(ledger, pair):
            finding.tie = "other_number"
        yield with_run(finding, run_cells(ledger, pair))


def _later_contacts(ledger: Ledger, pair: int) -> Array:
    mine = ledger.pairs_of(ledger.own[pair])
    return np.asarray(ledger.other[mine][ledger.last[mine] > ledger.last[pair]])


def _moved(ledger: Ledger, pair: int) -> bool:
    """The same two people went on talking, on another number of either."""
    ours, theirs = (ledger.directory.siblings(int(side[pair])) for side in (ledger.own, ledger.other))
    if len(ours) == len(theirs) == 1:
        return False
    found = (ledger.pair(own, other) for own in ours for other in theirs)
    return any(index is not None and ledger.last[index] > ledger.last[pair] for index in found)
