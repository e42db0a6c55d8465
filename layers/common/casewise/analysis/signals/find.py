"""Every signal of a case, strongest first.

Detectors always see the whole case and filters only choose among their findings, so no filter can create one.
"""

from collections.abc import Iterator
from datetime import date

from casewise.analysis.directory import Directory
from casewise.analysis.selection import Selection, select
from casewise.analysis.signals.colocation import co_location
from casewise.analysis.signals.dates import sensitive_date
from casewise.analysis.signals.finding import Finding
from casewise.analysis.signals.habits import night, one_way
from casewise.analysis.signals.ledger import Ledger
from casewise.analysis.signals.money import money_link
from casewise.analysis.signals.rhythm import sparse, sudden_stop, unknown_party
from casewise.analysis.signals.star import star
from casewise.analysis.signals.swap import number_swap
from casewise.analysis.signals.visits import load_visits
from casewise.db.cases import sensitive_dates
from casewise.db.rollup.blocks import load_calls
from casewise.db.scope import CaseScope
from casewise.domain.contacts import Filters
from casewise.domain.signals import Signal
from casewise.domain.types import LEVELS, Period

Sides = tuple[tuple[int, ...], tuple[int, ...]]


def find(case: CaseScope, filters: Filters) -> list[Signal]:
    period = Period(start_date=filters.start_date, end_date=filters.end_date)
    with case.transaction(snapshot=True) as tx:
        selection, directory = select(tx, filters), Directory(tx)
        findings = [f for f in _detect(tx, directory, period, filters.by_person) if _admitted(f, selection)]
        if findings and (period.start_date or period.end_date):
            findings = _confirmed(findings, _detect(tx, directory, Period(), filters.by_person))
    for finding in findings:
        finding.tie = finding.tie or directory.tie(finding.owns, finding.others)
    signals = [finding.signal(case.language) for finding in _one_side(findings)]
    return sorted(signals, key=lambda s: (-LEVELS.index(s.level), -s.strength, s.kind, s.owns, s.others))


def _detect(case: CaseScope, directory: Directory, period: Period, by_person: bool) -> list[Finding]:
    ledger = Ledger(load_calls(case, None, period.start_date, period.end_date), directory, period, by_person)
    marked = [entry.day for entry in sensitive_dates(case)]
    return [
        *in_calls(ledger, case.region, marked),
        *money_link(case, ledger),
        *co_location(ledger, load_visits(case, period)),
    ]


def in_calls(ledger: Ledger, region: str, marked: list[date]) -> Iterator[Finding]:
    if not len(ledger.day):
        return
    for detector in (night, one_way, sparse, unknown_party, star):
        yield from detector(ledger)
    yield from sensitive_date(ledger, region, marked)
    swaps = list(number_swap(ledger))
    yield from swaps
    # A number that was replaced stops with everybody, which the swap already says.
    replaced = {old for swap in swaps for old in swap.owns}
    yield from (stop for stop in sudden_stop(ledger) if replaced.isdisjoint(stop.owns + stop.others))


def _admitted(finding: Finding, selection: Selection) -> bool:
    def fits(owns: list[int], others: list[int]) -> bool:
        return (selection.owns is None or not selection.owns.isdisjoint(owns)) and any(
            (selection.others is None or other in selection.others) and other not in selection.hidden
            for other in others
        )

    # These two kinds have no own and other side: either number may be the subject that was asked for.
    mutual = finding.kind in ("number_swap", "co_location") and selection.hidden.isdisjoint(finding.others)
    return fits(finding.owns, finding.others) or (mutual and fits(finding.others, finding.owns))


def _confirmed(findings: list[Finding], whole: list[Finding]) -> list[Finding]:
    """Keeps what all the records bear out too, at no higher a level, since dates can be chosen to make a pattern."""

    def key(finding: Finding) -> tuple[str, Sides]:
        owns, others = _sides(finding)
        return finding.kind, (() if finding.kind == "star" else owns, others)

    borne_out = {key(finding): finding for finding in whole}
    kept = [finding for finding in findings if key(finding) in borne_out]
    for finding in kept:
        finding.level = min(finding.level, borne_out[key(finding)].level, key=LEVELS.index)
        finding.tie = finding.tie or borne_out[key(finding)].tie
    return kept


def _sides(finding: Finding) -> Sides:
    return tuple(finding.owns), tuple(finding.others)


def _one_side(findings: list[Finding]) -> list[Finding]:
    """Two subjects' logs show the same calls twice. Each kind is told once, from one side where it can be."""
    ranked = sorted(findings, key=lambda f: (-LEVELS.index(f.level), f.variant == "in", -f.strength, _sides(f)))
    told_from: dict[frozenset[tuple[int, ...]], Sides] = {}
    for finding in ranked:
        told_from.setdefault(frozenset(_sides(finding)), _sides(finding))
    kept: dict[tuple[str, object], Finding] = {}
    for finding in sorted(ranked, key=lambda f: _sides(f) != told_from[frozenset(_sides(f))]):
        both = frozenset(_sides(finding))
        if finding.kind == "co_location":
            finding.owns, finding.others = map(list, told_from[both])
        directed = finding.kind in ("money_link", "number_swap")
        kept.setdefault((finding.kind, _sides(finding) if directed else both), finding)
    return list(kept.values())
