"""Where subjects were in the course of one day."""

from datetime import time
from typing import Annotated

import numpy as np
from pydantic import Field

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.map_places import NO_PLACES, RECORDS, WHERE, sightings_of, where_cells
from casewise.analysis.questions import SUBJECTS, Handles, labelled
from casewise.analysis.sightings import date_of
from casewise.analysis.tables import SUBJECT, source_in
from casewise.db.rollup.blocks import DAY
from casewise.db.rollup.month_runs import group_starts
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Table, column
from casewise.domain.party_types import PHONE
from casewise.domain.precision import HAS_TIME
from casewise.domain.types import Day, Input, Period, described, words

COLUMNS = [
    *SUBJECT,
    column("time", "time", "首条记录", "First record"),
    column("until", "time", "末条记录", "Last record"),
    *WHERE,
    RECORDS,
]


class Question(Input):
    subjects: Annotated[Handles, SUBJECTS] = Field(default=[])
    day: Annotated[Day | None, labelled("日期", "Day")] = Field(
        default=None, **described("默认为最后一个有位置的日子", "Default: the last day with a place")
    )


def _clock(local: int) -> str:
    return f"{date_of(local // DAY)} {time(local // 3600 % 24, local // 60 % 60, local % 60)}"


@analysis(
    "places/movement",
    label=words("一日轨迹", "A day's movement"),
    about=words(
        "对象一天中先后所在的地点。只有日期的记录列在最后，不表示先后。",
        "A subject's places in the order of one day. Records with a date alone come last, in no order.",
    ),
    group="track",
    columns=COLUMNS,
    tool=AsTool("get_day_movement"),
    party_types=[PHONE],
    own_page=True,
)
def movement(case: CaseScope, question: Question, part: slice) -> Table:
    """A row is a stop: records that follow each other at one place."""
    seen = sightings_of(case, Period(start_date=question.day, end_date=question.day), question.subjects)
    if not len(seen.own):
        return Table(columns=COLUMNS, rows=[], total=0, note=NO_PLACES.say(case.language))
    day = date_of(last := seen.day.max())
    seen = seen.where(seen.day == last)
    seen = seen.where(np.lexsort((seen.place, seen.local, seen.day_only, seen.own)))
    starts = group_starts(seen.own, seen.day_only, seen.place).tolist()
    stops = list(zip(starts, [*starts[1:], len(seen.own)], strict=True))[part]
    # A place may be returned to within the hour, so only the records themselves tell one stop from the next.
    records: dict[tuple[int, int, bool], list[tuple[int, tuple[int, int, int]]]] = {}
    for record in case.rows(
        f"""
        select own, place, not {HAS_TIME} as day_only, import_no, sheet, row_no,
               date_part('epoch', started_at at time zone %(zone)s)::int8 as local
        from call_record where case_id = %(case_id)s and own = any(%(owns)s::int[]) and place > 0
        and started_at >= %(day)s::timestamp at time zone %(zone)s
        and started_at < (%(day)s::date + 1)::timestamp at time zone %(zone)s
        order by import_no, sheet, row_no
        """,
        owns=list({int(seen.own[first]) for first, _ in stops}),
        day=day,
        zone=case.timezone,
    ):
        found = record["local"], (record["import_no"], record["sheet"], record["row_no"])
        records.setdefault((record["own"], record["place"], record["day_only"]), []).append(found)
    where, rows = where_cells(case, (int(seen.place[first]) for first, _ in stops)), []
    for first, end in stops:
        own, place, day_only = int(seen.own[first]), int(seen.place[first]), bool(seen.day_only[first])
        since, until = int(seen.local[first]), int(seen.local[end - 1])
        cells = where[place] | {
            "personPhone": PHONE.handle(own),
            "time": day.isoformat() if day_only else _clock(since),
            "until": None if day_only else _clock(until),
            "records": end - first,
        }
        exact = [row for local, row in records[own, place, day_only] if since <= local <= until]
        rows.append(Row(cells=cells, source=source_in(Period(), owns=[own], rows=exact)))
    return Table(columns=COLUMNS, rows=rows, total=len(starts))
