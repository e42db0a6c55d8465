"""`co_location`: two subjects who keep turning up on the same quiet cells."""

from collections.abc import Iterator
from datetime import timedelta

import numpy as np

from casewise.analysis.signals.chance import bar
from casewise.analysis.signals.finding import Cells, Finding, graded
from casewise.analysis.signals.ledger import Ledger
from casewise.analysis.signals.thresholds import limit
from casewise.analysis.signals.visits import Coincidences, Company, beyond_chance
from casewise.db.rollup.blocks import EPOCH
from casewise.db.rollup.month_runs import Array
from casewise.domain.facts import Source
from casewise.domain.types import Period


def meeting_cells(company: Company, period: Period) -> Cells:
    source = Source(records="meetings", owns=[company.a], others=[company.b], **vars(period))
    days = company.days
    cells: Cells = {"meetingDays": (len(days), source), "meetingCells": (company.cells, source)}
    # An expectation is computed from all the records of both.
    cells["chanceDays"] = (
        round(company.expected, 1 if company.expected >= 0.1 else 3),
        Source(owns=[company.a, company.b], **vars(period)),
    )
    for name, day in zip(("firstMeeting", "lastMeeting"), days[:1] + days[-1:], strict=False):
        when = EPOCH + timedelta(days=day)
        cells[name] = (when.isoformat(), source.model_copy(update={"dates": [when]}))
    return cells


def co_location(ledger: Ledger, visits: Array) -> Iterator[Finding]:
    if not len(visits):
        return
    found = Coincidences(visits)
    needed = bar(found.subjects * (found.subjects - 1) / 2)
    pairs = np.flatnonzero(beyond_chance(found.days, 0))
    expected = found.expected(pairs)
    for at in np.flatnonzero(beyond_chance(found.days[pairs], expected)).tolist():
        surprise, routine = found.judged(pairs[at])
        if surprise < needed:
            continue
        company = found.company(pairs[at], float(expected[at]))
        days, owns, others = len(company.days), ledger.phones(company.a), ledger.phones(company.b)
        if owns == others or ledger.directory.service[owns + others].any():
            continue
        roaming = days >= limit("meeting_high_days") and company.cells >= limit("meeting_high_cells")
        # People who live or work together also go out together.
        level = graded(roaming, days > limit("meeting_days") and not routine)
        yield Finding("co_location", level, surprise, owns, others, meeting_cells(company, ledger.period))
