"""Subjects on the same cell at the same time: the pairs, their single meetings, and the records behind them."""

from datetime import UTC, datetime, timedelta

import numpy as np

from casewise.analysis import questions
from casewise.analysis.signals.colocation import meeting_cells
from casewise.analysis.signals.texts import COLUMNS
from casewise.analysis.signals.visits import Coincidences, Company, load_visits
from casewise.analysis.tables import CONTACT, SUBJECT, analysis
from casewise.db.parties import phones_of
from casewise.db.rollup import EPOCH
from casewise.db.runs import Array
from casewise.db.scope import CaseScope, Record
from casewise.domain.facts import Row, Source, Table, column
from casewise.domain.handles import phone_handle
from casewise.domain.types import Period, words

Visit = tuple[int, int, int, int]
PAIRS = [
    *SUBJECT,
    *CONTACT,
    *(COLUMNS[name] for name in ("meetingDays", "meetingCells", "chanceDays", "firstMeeting", "lastMeeting")),
    column("busyDays", "days", "仅在繁忙基站同现的天数", "Further days together on busy cells only"),
]
SINGLE = [
    column("time", "time", "时间", "Time"),
    *SUBJECT,
    *CONTACT,
    column("cell", "text", "基站", "Cell"),
    column("gap", "seconds", "两条记录的间隔", "Gap between the two records"),
    column("weight", "label", "是否计入", "Counted"),
]
WEIGHTS = {True: words("计入", "counted"), False: words("繁忙基站，不计入", "busy cell, not counted")}
NO_CELLS = words(
    "该时段内带基站记录的对象不足两名。", "Fewer than two subjects have records with a cell in this period."
)


def _asked(case: CaseScope, question: questions.OfPairs) -> tuple[list[Company], str | None]:
    # An empty list does not restrict, so a person without a phone stands for one that nobody has.
    ours, theirs = ((phones_of(case, side) or [-1]) if side else [] for side in (question.subjects, question.others))
    visits = load_visits(case, question)
    note = None if len(visits) else NO_CELLS.say(case.language)
    return list(Coincidences(visits).companies(among=(ours, theirs))), note


def _sides(company: Company) -> dict[str, str]:
    return {"personPhone": phone_handle(company.a), "otherPhone": phone_handle(company.b)}


@analysis
def co_located(case: CaseScope, question: questions.OfPairs, part: slice) -> Table:
    """Pairs, by how far their days together exceed chance."""
    companies, note = _asked(case, question)
    companies.sort(key=lambda company: (company.expected - len(company.days), company.a, company.b))
    rows = []
    for company in companies[part]:
        figures = meeting_cells(company, Period(start_date=question.start_date, end_date=question.end_date))
        figures["busyDays"] = (len(np.unique(company.day)) - len(company.days), None)
        rows.append(
            Row(
                cells={**_sides(company), **{name: value for name, (value, _) in figures.items()}},
                source=figures["meetingDays"][1],
                cell_sources={name: source for name, (_, source) in figures.items()},
            )
        )
    return Table(columns=PAIRS, rows=rows, total=len(companies), note=note)


@analysis
def single_meetings(case: CaseScope, question: questions.OfPairs, part: slice) -> Table:
    """The closest two records of each pair, cell and day: those that count first, then by time."""
    companies, note = _asked(case, question)
    closest: dict[tuple[int, int, int, int], tuple[bool, int, Visit, Visit, Company]] = {}
    for company in companies:
        columns = company.ours.tolist(), company.theirs.tolist(), company.day.tolist(), company.counts.tolist()
        for ours, theirs, day, counts in zip(*columns, strict=True):
            key, meeting = (company.a, company.b, ours[0], day), (counts, abs(ours[1] - theirs[1]), ours, theirs)
            if key not in closest or meeting < closest[key][:4]:
                closest[key] = (*meeting, company)
    shown = sorted(closest.values(), key=lambda m: (not m[0], m[2][1], m[2], m[3]))[part]
    found = _records(case, [visit for meeting in shown for visit in meeting[2:4]], None)
    rows = []
    for counts, gap, ours, theirs, company in shown:
        records = found[ours] + found[theirs]
        cells = {
            "time": f"{_clock(min(ours[1], theirs[1])):%Y-%m-%d %H:%M:%S}",
            "cell": records[0]["cell"],
            "gap": gap,
            "weight": WEIGHTS[counts].say(case.language),
        }
        source = Source(owns=[company.a, company.b], rows=[_place(record) for record in records])
        rows.append(Row(cells={**_sides(company), **cells}, source=source))
    return Table(columns=SINGLE, rows=rows, total=len(closest), note=note)


def meeting_records(case: CaseScope, source: Source) -> list[tuple[int, int, int]]:
    """The import, sheet and row of both subjects' records in the meetings that count."""
    with case.transaction(snapshot=True) as tx:
        coincidences = Coincidences(load_visits(tx, source, source.through))
        visits: list[Visit] = []
        for company in coincidences.companies(among=(source.owns, source.others)):
            chosen: Array = company.counts
            if source.dates:
                chosen = chosen & np.isin(company.day, [(day - EPOCH).days for day in source.dates])
            visits += company.ours[chosen].tolist() + company.theirs[chosen].tolist()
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
        """
        select v.at, r.import_no, r.sheet, r.row_no, r.cell
        from unnest(%(cells)s::int8[], %(times)s::int8[], %(owns)s::int[], %(others)s::int[])
             with ordinality as v(cell, local, own, other, at)
        join call_record r on r.case_id = %(case_id)s and r.own = v.own and r.other = v.other
         and r.started_at between to_timestamp(v.local - 86400) and to_timestamp(v.local + 86400)
        where floor(date_part('epoch', r.started_at at time zone %(zone)s)) = v.local
          and hashtextextended(r.cell, 0) = v.cell and r.import_no <= coalesce(%(through)s::int, r.import_no)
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
