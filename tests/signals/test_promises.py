"""What holds for every signal, checked on whole fictional cases."""

from datetime import date
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from casewise.analysis.evidence import selecting
from casewise.analysis.festivals import festivals
from casewise.analysis.meetings import meeting_records
from casewise.db.parties import describe
from casewise.db.rollup.arrays import sort_together
from casewise.domain.contacts import Filters
from casewise.domain.facts import Source
from casewise.domain.types import LEVELS
from casewise.local.fiction.cases import imagine, load, write_call_file
from casewise.local.fiction.patterns import PATTERNS
from casewise.signals.find import find

DAY = "(started_at at time zone 'Asia/Shanghai')::date"
MONTH = f"to_char({DAY}, 'YYYY-MM')"
BY_UNIT = {
    "calls": "count(*)",
    "transfers": "count(*)",
    "days": f"count(distinct {DAY})",
    "months": f"count(distinct {MONTH})",
    "month": f"max({MONTH})",
    "date": f"max({DAY})::text",
    "contacts": "count(distinct other)",
    "money": "sum(abs(amount))",
}
BY_NAME = {
    "relays": "count(*) / 2",
    "secondFrom": f"min({DAY})::text",
    "starSubjects": "count(distinct own)",
    "meetingCells": "count(distinct place)",
    "usualReceipt": "percentile_disc(0.5) within group (order by abs(amount))",
    "usualOtherReceipt": "percentile_disc(0.5) within group (order by abs(amount))",
    "usualMonthlyCalls": f"round(count(*)::numeric / count(distinct (other, {MONTH})), 1)",
}
NO_AGGREGATE = ("longestWait", "cashWait", "shiftedRelays", "windowDays", "ordinaryDays", "circleDay")
WHOLE = {
    "nightShare": "pairCalls",
    "festivalShare": "pairCalls",
    "markedShare": "pairCalls",
    "businessShare": "starCalls",
}


def ask(case, source, expression):
    if source.records == "meetings":
        source = Source(rows=meeting_records(case, source))
    sql, params = selecting(case, source)
    return case.value(f"select {expression} {sql}", **params)


def recomputed(case, signal, name, unit):
    """The cell by plain SQL over its source, or None for a figure that is no aggregate of it."""
    source = signal.row.source_of(name)
    if source is None or name in NO_AGGREGATE:
        return None
    if name in WHOLE:
        return 100 * ask(case, source, "count(*)") / signal.row.cells[WHOLE[name]]
    if name.startswith("usual") and unit == "percent":
        real = "count(*) filter (where other in (select no from party where tag is distinct from 'service'))"
        whole = source.model_copy(update={"others": [], "hours": [], "dates": [], "direction": None})
        pair = whole.model_copy(update={"others": signal.others})
        return 100 * ask(case, source, "count(*)") / (ask(case, whole, real) - ask(case, pair, "count(*)"))
    if name in ("peakCalls", "chanceDays") or not (expression := BY_NAME.get(name) or BY_UNIT.get(unit)):
        return None
    return ask(case, source, expression)


def test_planted_patterns_are_found_and_their_figures_agree_with_the_records(case):
    world, scope = imagine(2, PATTERNS), case.scope
    load(scope, world)
    whole = find(scope, Filters())
    part = find(scope, Filters(start_date=date(2024, 2, 10), end_date=date(2025, 5, 20)))

    parties = describe(scope, {party.handle for signal in whole for party in signal.parties})
    found = {(signal.kind, parties[handle].number) for signal in whole for side in signal.sides for handle in side}
    assert {(planted.kind, planted.other) for planted in world.planted} <= found
    assert whole == find(scope, Filters())
    assert [signal.level for signal in whole] == sorted((signal.level for signal in whole), key=LEVELS.index)[::-1]
    assert len({(signal.kind, signal.pair) for signal in whole}) == len(whole)
    assert {(s.kind, *s.others) for s in part} <= {(s.kind, *s.others) for s in whole}

    checked = 0
    for signal in whole + part + find(scope, Filters(by_person=True)):
        for column in signal.columns:
            value, expected = signal.row.cells[column.name], recomputed(scope, signal, column.name, column.unit)
            if expected is not None:
                checked += 1
                if isinstance(value, float):
                    assert value == pytest.approx(float(expected), abs=0.11), (signal.kind, column.name)
                else:
                    assert (Decimal(value) if column.unit == "money" else value) == expected, (signal.kind, column.name)
    assert checked > 100


@pytest.mark.parametrize("rows", [100, 30_000])
def test_a_benchmark_file_has_the_rows_asked_for_and_repeats(tmp_path, rows):
    for name in "ab":
        write_call_file(tmp_path / name, rows)

    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert (tmp_path / "a").read_bytes().count(b"\n") == rows + 1


def test_festivals_follow_the_region_and_leave_out_days_in_lieu():
    assert {date(2024, 2, 9), date(2024, 2, 10), date(2024, 9, 17)} <= festivals("CN", 2024)
    assert not {date(2024, 2, 14), date(2024, 9, 16), date(2024, 12, 25)} & festivals("CN", 2024)
    assert date(2025, 1, 27) not in festivals("CN", 2025)
    assert date(2024, 12, 25) in festivals("GB", 2024)
    assert festivals("AC", 2024) == festivals("CN", 9000) == frozenset()


@given(st.lists(st.tuples(*[st.integers(0, 2**31 - 1) | st.integers(0, 3)] * 3), min_size=1))
def test_sorting_together_equals_sorting_rows(rows):
    columns = sort_together(*np.array(rows, np.int32).T)
    assert list(zip(*(column.tolist() for column in columns), strict=True)) == sorted(rows)
