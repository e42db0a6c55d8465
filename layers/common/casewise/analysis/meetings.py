"""Subjects at one place at one time: the figures of a pair, and the records behind them."""

from datetime import timedelta

import numpy as np

from casewise.analysis.directory import Directory
from casewise.analysis.questions import OfPairs
from casewise.analysis.sites import load_positions
from casewise.analysis.visits import Coincidences, PairMeetings, load_visits
from casewise.db.parties import phones_of
from casewise.db.rollup.blocks import EPOCH
from casewise.db.rollup.month_runs import Array
from casewise.db.scope import CaseScope, Record
from casewise.domain.facts import Source, column, tally
from casewise.domain.handles import phone_handle
from casewise.domain.precision import HAS_TIME
from casewise.domain.signals import Cells
from casewise.domain.types import Period, words

Visit = tuple[int, int, int, int]
MEETING_FIGURES = [
    column(
        "meetingDays",
        "days",
        "同时出现在同一或相邻基站的天数（不计繁忙基站）",
        "Days on the same or nearby cells at the same time, busy cells aside",
    ),
    tally("meetingCells", "places", "涉及的地点数", "Different places of those meetings"),
    column(
        "chanceDays",
        "days",
        "按各自活动规律偶遇的预期天数",
        "Days expected by chance from where and when each is about",
    ),
    column("firstMeeting", "date", "首次同地日期", "First day at one place"),
    column("lastMeeting", "date", "末次同地日期", "Last day at one place"),
]
NO_CELLS = words(
    "该时段内记录带基站和时刻的对象不足两名。",
    "Fewer than two subjects have records with a cell and a time of day in this period.",
)


def meeting_cells(met: PairMeetings, period: Period) -> Cells:
    source = Source(records="meetings", owns=[met.a], others=[met.b], **vars(period))
    days = met.days
    cells: Cells = {"meetingDays": (len(days), source), "meetingCells": (met.cells, source)}
    # An expectation is computed from all the records of both.
    cells["chanceDays"] = (
        round(met.expected, 1 if met.expected >= 0.1 else 3),
        Source(owns=[met.a, met.b], **vars(period)),
    )
    for name, day in zip(("firstMeeting", "lastMeeting"), days[:1] + days[-1:], strict=False):
        when = EPOCH + timedelta(days=day)
        cells[name] = (when.isoformat(), source.model_copy(update={"dates": [when]}))
    return cells


def asked_pairs(case: CaseScope, question: OfPairs) -> tuple[Coincidences, Array, str | None]:
    # An empty list does not restrict, so a person without a phone stands for one that nobody has.
    ours, theirs = ((phones_of(case, side) or [-1]) if side else [] for side in (question.subjects, question.others))
    found = Coincidences(load_visits(case, question), load_positions(case))
    pairs = found.of_two_people(found.pairs((ours, theirs)), Directory(case).leader)
    return found, pairs, None if found.subjects else NO_CELLS.say(case.language)


def side_cells(a: int, b: int) -> dict[str, str]:
    return {"personPhone": phone_handle(a), "otherPhone": phone_handle(b)}


def meeting_records(case: CaseScope, source: Source) -> list[tuple[int, int, int]]:
    """The import, sheet and row of both subjects' records in the meetings that count.

    A day that the source names, and on which none counts, gives those on busy cells.
    """
    with case.transaction(snapshot=True) as tx:
        coincidences = Coincidences(load_visits(tx, source, source.through), load_positions(tx, source.through))
        pairs = coincidences.pairs((source.owns, source.others))
        # A report names both sides, and its evidence still opens after the two have been joined.
        if not (source.owns and source.others):
            pairs = coincidences.of_two_people(pairs, Directory(tx).leader)
        met = coincidences.meetings(pairs)
        chosen = met.counts
        if source.dates:
            named = np.isin(met.day, [(day - EPOCH).days for day in source.dates])
            chosen = named & (met.counts | ~np.isin(met.day, met.day[met.counts]))
        visits = met.ours[chosen].tolist() + met.theirs[chosen].tolist()
        return sorted(
            {file_row(record) for found in visit_records(tx, visits, source.through).values() for record in found}
        )


def file_row(record: Record) -> tuple[int, int, int]:
    return record["import_no"], record["sheet"], record["row_no"]


def visit_records(case: CaseScope, visits: list[Visit], through: int | None) -> dict[Visit, list[Record]]:
    wanted = sorted(set(visits))
    found: dict[Visit, list[Record]] = {visit: [] for visit in wanted}
    if not wanted:
        return found
    cells, times, owns, others = map(list, zip(*wanted, strict=True))
    # The wide bounds let the index serve a time on the wall clock, which is up to a day from the same time in UTC.
    for record in case.rows(
        f"""
        select v.at, r.import_no, r.sheet, r.row_no,
               (select number from place where case_id = %(case_id)s and no = r.place) as cell
        from unnest(%(cells)s::int8[], %(times)s::int8[], %(owns)s::int[], %(others)s::int[])
             with ordinality as v(cell, local, own, other, at)
        join call_record r on r.case_id = %(case_id)s and r.own = v.own and r.other = v.other
         and r.started_at between to_timestamp(v.local - 86400) and to_timestamp(v.local + 86400)
        where floor(date_part('epoch', r.started_at at time zone %(zone)s)) = v.local and {HAS_TIME}
          and r.place = v.cell and r.import_no <= coalesce(%(through)s::int, r.import_no)
        order by 1, 2, 3, 4
        """,
        cells=cells,
        times=times,
        owns=owns,
        others=others,
        zone=case.timezone,
        through=through,
    ):
        found[wanted[record["at"] - 1]].append(record)
    return found
