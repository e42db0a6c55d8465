"""`sensitive_date`: contact that gathers on festivals, or on the dates that the analyst marked."""

from collections.abc import Iterator
from datetime import date
from functools import cache

import numpy as np

from casewise.analysis.signals.chance import bar, ratio, share_surprise
from casewise.analysis.signals.finding import Cells, Finding, about_pair, graded, percent
from casewise.analysis.signals.ledger import Ledger
from casewise.analysis.signals.thresholds import limit

BURST = 3
"""A day's calls are not independent, so that no more than these count as trials."""


@cache
def festivals(region: str, year: int) -> frozenset[date]:
    """A region's public festivals, without one-off holidays and days off in lieu."""
    import holidays

    try:
        calendar = holidays.country_holidays(region, observed=False, language="en_US")
    except NotImplementedError:
        return frozenset()
    calendar.has_special_holidays = False
    # Asking about one day fills in its year.
    calendar.get(date(year, 1, 1))
    days = set(calendar)
    if region == "CN":
        # The eve of the Spring Festival is its chief night, but was a day off only in some years.
        spring = calendar.get_named("Spring Festival")
        if spring and not 2008 <= year <= 2013:
            days.add(min(spring) - date.resolution)
    return frozenset(days)


def sensitive_date(ledger: Ledger, region: str, marked: list[date]) -> Iterator[Finding]:
    years = np.unique(ledger.month_of_day[np.bincount(ledger.day) > 0] // 12 + 1970).tolist()
    feasts = [day for year in years for day in festivals(region, year)]
    found = dict(_gathered(ledger, feasts, "festival")) | dict(_gathered(ledger, marked, "marked"))
    yield from found.values()


def _gathered(ledger: Ledger, dates: list[date], variant: str) -> Iterator[tuple[int, Finding]]:
    special = np.zeros(ledger.span, bool)
    start = ledger.date(0)
    special[[offset for day in dates if 0 <= (offset := (day - start).days) < ledger.span]] = True
    if not special.any():
        return
    festive = variant == "festival"
    # A festival of several days is one occasion; each marked date is its own.
    occasion = np.cumsum(special & ~np.r_[False, special[:-1]] if festive else special)
    on = special[ledger.day]
    calls = ledger.count(on)
    hits = np.flatnonzero(on)
    owner, which = ledger.starts.searchsorted(hits, "right") - 1, occasion[ledger.day[hits]]
    fresh = np.r_[True, (owner[1:] != owner[:-1]) | (which[1:] != which[:-1])][: len(hits)]
    occasions = np.bincount(owner[fresh], minlength=len(calls))

    share, rest_calls = ratio(calls, ledger.calls), ledger.rest(calls)
    usual = np.maximum(ratio(rest_calls, ledger.other_calls), special.mean())
    examined = ledger.real & (ledger.calls >= limit("date_calls"))
    gathered = ledger.real & (share >= limit("habit_ratio") * usual)
    if festive:
        recurring = (occasions >= limit("date_festivals")) | (calls >= limit("date_high_calls"))
        gathered &= recurring & (share >= limit("date_share"))
    few = limit("date_greeting_calls")
    greeting = festive & ((calls <= few * occasions) | (calls < few * ledger.count(on & ledger.new_day)))
    greets = ledger.rest(gathered & greeting) >= limit("habit_contacts")
    needed = bar(examined.sum())
    for pair in np.flatnonzero(gathered & (calls >= limit("date_calls")) & ~(greeting & greets)).tolist():
        days, counts = np.unique(ledger.day[ledger.calls_of(pair)], return_counts=True)
        trials = np.minimum(counts, BURST) if festive else counts
        surprise = float(share_surprise(trials[special[days]].sum() / trials.sum(), trials.sum(), usual[pair]))
        if surprise < needed:
            continue
        source = ledger.pair_source(pair, dates=[ledger.date(day) for day in days[special[days]]])
        evidence: Cells = {
            f"{variant}Calls": (int(calls[pair]), source),
            f"{variant}Days": (int(special[days].sum()), source),
            "pairCalls": (int(ledger.calls[pair]), ledger.pair_source(pair)),
            f"{variant}Share": (percent(calls[pair], ledger.calls[pair]), source),
        }
        if ledger.other_calls[pair]:
            every = [ledger.date(day) for day in np.flatnonzero(special).tolist()]
            evidence[f"usual{variant.title()}Share"] = (
                percent(rest_calls[pair], ledger.other_calls[pair]),
                ledger.rest_source(pair, calls, dates=every),
            )
        once = festive and occasions[pair] < limit("date_festivals")
        repeated = not festive and occasions[pair] > 1 and calls[pair] >= limit("date_high_calls")
        level = graded(repeated and share[pair] >= limit("date_share"), not greeting[pair] and not once)
        yield pair, about_pair(ledger, pair, "sensitive_date", level, surprise, evidence, variant)
