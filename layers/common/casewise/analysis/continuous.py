"""Continuous contact: the pairs that called each other in runs of adjacent months."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from casewise.analysis.selection import Selection, select
from casewise.db import rollup
from casewise.db.rollup import Array
from casewise.db.scope import CaseScope, Keyed
from casewise.domain.contacts import Filters, Pair
from casewise.domain.facts import Row, Source, Table, column
from casewise.domain.handles import UNKNOWN_NAME, UNKNOWN_NUMBER, person_handle, phone_handle
from casewise.domain.months import first_day, last_day, month_of, month_text
from casewise.domain.types import Page, PageRequest

COLUMNS = [
    column("personName", "party", "本方", "Subject"),
    column("personPhone", "party", "本方号码", "Subject's number"),
    column("otherName", "party", "对方", "Contact"),
    column("otherPhone", "party", "对方号码", "Contact's number"),
    column("pairContMonthCount", "months", "连续段内的月数合计", "Months within runs, in total"),
    column("pairTotalCalls", "calls", "连续段内的通话", "Calls within runs"),
    column("continuousStartMonth", "month", "首个连续段始于", "First run starts"),
    column("continuousEndMonth", "month", "末个连续段止于", "Last run ends"),
    column("runs", "count", "连续段数", "Runs of adjacent months"),
    column("longestRun", "months", "最长连续段", "Longest run"),
]


@dataclass(frozen=True)
class _Entries:
    """Calls per pair and month. `pair` indexes `keys` and never falls, and a pair's months rise."""

    keys: Array
    pair: Array
    months: Array
    counts: Array

    @classmethod
    def of(cls, rolled: rollup.PairMonths) -> "_Entries":
        pair = np.repeat(np.arange(len(rolled.pairs), dtype=np.int32), rolled.sizes)
        return cls(rolled.pairs, pair, rolled.months, rolled.counts)

    def where(self, keep: Array) -> "_Entries":
        at = np.flatnonzero(keep)
        return _Entries(self.keys, self.pair[at], self.months[at], self.counts[at])


@dataclass(frozen=True)
class _Runs:
    """The kept runs, each a slice of the entries. Pair `i` of the answer owns runs `first[i]` to `first[i + 1]`."""

    start: Array
    length: Array
    first: Array
    months: Array
    calls: Array


def continuous(case: CaseScope, filters: Filters, page: PageRequest) -> Page[Pair]:
    pairs, total = ranked(case, filters, page.offset, page.size)
    return Page.of(pairs, total, page)


def ranked(case: CaseScope, filters: Filters, offset: int, size: int) -> tuple[list[Pair], int]:
    """A slice of the pairs in rank order, and how many there are."""
    with case.transaction(snapshot=True) as tx:
        selection = select(tx, filters)
        entries = _filtered(tx, filters, selection)
        members: dict[int, list[tuple[int, int]]] = {}
        if filters.by_person:
            entries, members = _by_person(tx, entries)
        runs = _kept_runs(entries, filters.month_val)
        rows = _slice(tx, entries, runs, offset, size)
    return [_pair(row, entries, runs, members) for row in rows], len(runs.months)


def _filtered(case: CaseScope, filters: Filters, selection: Selection) -> _Entries:
    entries = _Entries.of(rollup.load_pair_months(case, selection.owns))
    admitted = selection.admits(*rollup.split_key(entries.keys))
    if not admitted.all():
        entries = entries.where(admitted[entries.pair])
    if not (filters.start_date or filters.end_date):
        return entries
    start, end = filters.start_date or date.min, filters.end_date or date(9998, 12, 31)
    entries = entries.where((entries.months >= month_of(start)) & (entries.months <= month_of(end)))
    # The rollup counts whole months, so a month that a date cuts is counted again from its calls.
    cut = {m for m in (month_of(start), month_of(end)) if first_day(m) < start or last_day(m) > end}
    for month in cut:
        calls = rollup.load_calls(case, selection.owns, max(start, first_day(month)), min(end, last_day(month)))
        inside = np.sort(rollup.pair_key(calls.own, calls.other)[~calls.is_text])
        at = np.flatnonzero(entries.months == month)
        keys = entries.keys[entries.pair[at]]
        entries.counts[at] = np.searchsorted(inside, keys, "right") - np.searchsorted(inside, keys)
    return entries.where(entries.counts > 0) if cut else entries


def _by_person(case: CaseScope, entries: _Entries) -> tuple[_Entries, dict[int, list[tuple[int, int]]]]:
    """Lets the lowest number of each person stand for all of theirs. Also gives the pairs behind each merged one."""
    own, other = rollup.split_key(entries.keys)
    stand_in = np.arange(max(own.max(initial=0), other.max(initial=0)) + 1)
    for phones in case.values(
        "select array_agg(no order by number) from phone where case_id = %(case_id)s and person_no is not null"
        " group by person_no having count(*) > 1"
    ):
        present = [no for no in phones if no < len(stand_in)]
        stand_in[present] = present[:1]
    merged = rollup.pair_key(stand_in[own], stand_in[other])
    # Calls between two numbers of one person are no contact, and both numbers' records would hold them.
    entries = entries.where((stand_in[own] != stand_in[other])[entries.pair])
    used = np.unique(entries.pair)
    used = used[np.isin(merged[used], merged[merged != entries.keys])]
    members: dict[int, list[tuple[int, int]]] = {}
    for key, a, b in zip(merged[used].tolist(), own[used].tolist(), other[used].tolist(), strict=True):
        members.setdefault(key, []).append((a, b))
    return _Entries.of(rollup.tally(merged[entries.pair], entries.months, entries.counts)), members


def _kept_runs(entries: _Entries, shortest: int) -> _Runs:
    breaks = np.ones(len(entries.pair), bool)
    breaks[1:] = (entries.pair[1:] != entries.pair[:-1]) | (entries.months[1:] != entries.months[:-1] + 1)
    start = np.flatnonzero(breaks)
    length = np.diff(start, append=len(breaks))
    kept = np.flatnonzero(length >= shortest)
    start, length = start[kept], length[kept]
    before = np.zeros(len(breaks) + 1, np.int32)
    np.cumsum(entries.counts, out=before[1:])
    first = rollup.group_starts(entries.pair[start])
    months, calls = np.add.reduceat(length, first), np.add.reduceat(before[start + length] - before[start], first)
    return _Runs(start, length, np.append(first, len(start)), months, calls)


def _slice(case: CaseScope, entries: _Entries, runs: _Runs, offset: int, size: int) -> list[dict[str, Any]]:
    """Ranks by months and calls here. The database, which has the numbers, settles the ties that reach the slice."""
    score = -(runs.months.astype(np.int64) << 32 | runs.calls)
    if offset >= len(score):
        return []
    edges = [offset, min(offset + size, len(score)) - 1]
    best, worst = np.partition(score, edges)[edges]
    at = np.flatnonzero((score >= best) & (score <= worst))
    own, other = rollup.split_key(entries.keys[entries.pair[runs.start[runs.first[at]]]])
    arrays = {"at": at, "score": score[at], "own": own, "other": other}
    return case.rows(
        Keyed("""
        select t.at, t.own, t.other, a.number as own_number, a.name as own_name, a.person_no as own_person,
               b.number as other_number, b.name as other_name, b.person_no as other_person, b.tag
        from unnest(%(at)s::int[], %(score)s::bigint[], %(own)s::int[], %(other)s::int[]) t (at, score, own, other)
        cross join lateral (select * from party where case_id = %(case_id)s and no = t.own limit 1) a
        left join lateral (select * from party where case_id = %(case_id)s and no = t.other limit 1) b on true
        order by t.score, a.number, b.number limit %(size)s offset %(skip)s
        """),
        size=size,
        skip=offset - int((score < best).sum()),
        **{name: "{" + ",".join(map(str, values.tolist())) + "}" for name, values in arrays.items()},
    )


def _pair(row: dict[str, Any], entries: _Entries, runs: _Runs, members: dict[int, list[tuple[int, int]]]) -> Pair:
    at = row["at"]
    own_runs = slice(runs.first[at], runs.first[at + 1])
    starts, lengths = runs.start[own_runs], runs.length[own_runs].tolist()
    kept = [month_text(m + i) for m, n in zip(entries.months[starts].tolist(), lengths, strict=True) for i in range(n)]
    index = entries.pair[starts[0]]
    every = slice(entries.pair.searchsorted(index), entries.pair.searchsorted(index, "right"))
    behind = members.get(row["own"] << 32 | row["other"], [(row["own"], row["other"])])
    return Pair(
        person_name=row["own_name"],
        person_phone=row["own_number"],
        other_name=row["other_name"] or UNKNOWN_NAME,
        other_phone=row["other_number"] or UNKNOWN_NUMBER,
        pair_cont_month_count=len(kept),
        pair_total_calls=int(runs.calls[at]),
        continuous_start_month=kept[0],
        continuous_end_month=kept[-1],
        runs=len(lengths),
        longest_run=max(lengths),
        own_party=phone_handle(row["own"]),
        other_party=phone_handle(row["other"]),
        own_person=row["own_person"] and person_handle(row["own_person"]),
        other_person=row["other_person"] and person_handle(row["other_person"]),
        owns=sorted({own for own, _ in behind}),
        others=sorted({other for _, other in behind}),
        other_tag=row["tag"],
        monthly_calls=dict(
            zip(map(month_text, entries.months[every].tolist()), entries.counts[every].tolist(), strict=True)
        ),
        kept_months=kept,
    )


def as_table(pairs: list[Pair], total: int, filters: Filters) -> Table:
    """The pairs as rows that a model may see and cite."""
    rows = [
        Row(
            cells={
                "personName": pair.own_person if pair.person_name else None,
                "personPhone": pair.own_party,
                "otherName": pair.other_person if pair.other_name != UNKNOWN_NAME else None,
                "otherPhone": pair.other_party,
                "pairContMonthCount": pair.pair_cont_month_count,
                "pairTotalCalls": pair.pair_total_calls,
                "continuousStartMonth": pair.continuous_start_month,
                "continuousEndMonth": pair.continuous_end_month,
                "runs": pair.runs,
                "longestRun": pair.longest_run,
            },
            source=Source(
                owns=pair.owns,
                others=pair.others,
                months=pair.kept_months,
                start_date=filters.start_date,
                end_date=filters.end_date,
                kind="call",
            ),
        )
        for pair in pairs
    ]
    return Table(columns=COLUMNS, rows=rows, total=total)
