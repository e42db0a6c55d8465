"""Subjects on the same cell at the same time: the pairs, their single meetings, and the records behind them."""

from datetime import UTC, datetime, timedelta

import numpy as np

from casewise.analysis import questions
from casewise.analysis.directory import Directory
from casewise.analysis.tables import CONTACT, SUBJECT, analysis
from casewise.analysis.visits import Coincidences, PairMeetings, load_visits
from casewise.db.parties import phones_of
from casewise.db.rollup.blocks import EPOCH
from casewise.db.rollup.month_runs import Array, group_starts
from casewise.db.scope import CaseScope, Record
from casewise.domain.facts import Row, Source, Table, column
from casewise.domain.free_text import text_column
from casewise.domain.handles import phone_handle
from casewise.domain.precision import HAS_TIME
from casewise.domain.signals import Cells
from casewise.domain.types import Period, words

Visit = tuple[int, int, int, int]
MEETING_FIGURES = [
    column(
        "meetingDays",
        "days",
        "同时出现在同一基站的天数（不计繁忙基站）",
        "Days on the same cell at the same time, busy cells aside",
    ),
    column("meetingCells", "count", "涉及的基站数", "Different cells of those meetings"),
    column("chanceDays", "days", "按各自活动规律偶遇的预期天数", "Days expected by chance from where each usually is"),
    column("firstMeeting", "date", "首次同基站日期", "First day on the same cell"),
    column("lastMeeting", "date", "末次同基站日期", "Last day on the same cell"),
]
PAIRS = [
    *SUBJECT,
    *CONTACT,
    *MEETING_FIGURES,
    column("busyDays", "days", "仅在繁忙基站同现的天数", "Further days together on busy cells only"),
]
SINGLE = [
    column("time", "time", "时间", "Time"),
    *SUBJECT,
    *CONTACT,
    text_column("cell", "基站", "Cell", is_code=True),
    column("gap", "seconds", "两条记录的间隔", "Gap between the two records"),
    column("weight", "label", "是否计入", "Counted"),
]
WEIGHTS = {True: words("计入", "counted"), False: words("繁忙基站，不计入", "busy cell, not counted")}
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


def _asked(case: CaseScope, question: questions.OfPairs) -> tuple[Coincidences, Array, str | None]:
    # An empty list does not restrict, so a person without a phone stands for one that nobody has.
    ours, theirs = ((phones_of(case, side) or [-1]) if side else [] for side in (question.subjects, question.others))
    found = Coincidences(load_visits(case, question))
    pairs = found.of_two_people(found.pairs((ours, theirs)), Directory(case).leader)
    return found, pairs, None if found.subjects else NO_CELLS.say(case.language)


def _sides(a: int, b: int) -> dict[str, str]:
    return {"personPhone": phone_handle(a), "otherPhone": phone_handle(b)}


@analysis
def co_located(case: CaseScope, question: questions.OfPairs, part: slice) -> Table:
    """Pairs, by how far their days together exceed chance."""
    found, pairs, note = _asked(case, question)
    period, rows = Period(start_date=question.start_date, end_date=question.end_date), []
    for pair, expected in zip(*(values[part].tolist() for values in found.ranked(pairs, part.stop)), strict=True):
        met = found.summary(pair, expected)
        figures = meeting_cells(met, period) | {"busyDays": (met.busy_days, None)}
        rows.append(
            Row(
                cells={**_sides(met.a, met.b), **{name: value for name, (value, _) in figures.items()}},
                source=figures["meetingDays"][1],
                cell_sources={name: source for name, (_, source) in figures.items()},
            )
        )
    return Table(columns=PAIRS, rows=rows, total=len(pairs), note=note)


@analysis
def single_meetings(case: CaseScope, question: questions.OfPairs, part: slice) -> Table:
    """The closest two records of each pair, cell and day: those that count first, then by time."""
    coincidences, pairs, note = _asked(case, question)
    met = coincidences.meetings(pairs)
    ours, theirs, gap = met.ours, met.theirs, abs(met.ours["local"] - met.theirs["local"])
    starts = group_starts(ours["own"], theirs["own"], ours["cell"], met.day)
    meeting = np.repeat(starts, np.diff(starts, append=len(gap)))
    ties = [theirs["other"], theirs["own"], theirs["local"], ours["other"]]
    closest = np.lexsort((*ties, ours["local"], gap, meeting))[starts]
    keys = [*ties, ours["own"], ours["cell"], ours["local"], ~met.counts]
    at = closest[np.lexsort([key[closest] for key in keys])[part]]
    shown = [values[at].tolist() for values in (ours, theirs, gap, met.counts)]
    found, rows = _records(case, shown[0] + shown[1], None), []
    for first, second, seconds, counts in zip(*shown, strict=True):
        records, owns = found[first] + found[second], [first[2], second[2]]
        cells = {
            "time": f"{_clock(min(first[1], second[1])):%Y-%m-%d %H:%M:%S}",
            "cell": records[0]["cell"],
            "gap": seconds,
            "weight": WEIGHTS[counts].say(case.language),
        }
        rows.append(Row(cells={**_sides(*owns), **cells}, source=Source(owns=owns, rows=list(map(_place, records)))))
    return Table(columns=SINGLE, rows=rows, total=len(closest), note=note)


def meeting_records(case: CaseScope, source: Source) -> list[tuple[int, int, int]]:
    """The import, sheet and row of both subjects' records in the meetings that count."""
    with case.transaction(snapshot=True) as tx:
        coincidences = Coincidences(load_visits(tx, source, source.through))
        pairs = coincidences.pairs((source.owns, source.others))
        # A report names both sides, and its evidence still opens after the two have been joined.
        if not (source.owns and source.others):
            pairs = coincidences.of_two_people(pairs, Directory(tx).leader)
        met = coincidences.meetings(pairs)
        chosen = met.counts & (np.isin(met.day, [(day - EPOCH).days for day in source.dates]) | (not source.dates))
        visits = met.ours[chosen].tolist() + met.theirs[chosen].tolist()
        return sorted({_place(record) for found in _records(tx, visits, source.through).values() for record in found})


def _clock(local: int) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=local)


def _place(record: Record) -> tuple[int, int, int]:
    return record["import_no"], record["sheet"], record["row_no"]


def _records(case: CaseScope, visits: list[Visit], through: int | None) -> dict[Visit, list[Record]]:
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
