"""When subjects call: by hour, by weekday and at night."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.habits import NIGHT_CALLS, NO_NUMBERS, SEEN_TWICE, calls_at_night, without_hours
from casewise.analysis.questions import (
    HOURS,
    Hour,
    OfPairs,
    labelled,
)
from casewise.analysis.tables import CALLS, CONTACT, SUBJECT, TEXTS, listed, narrowed, share, source_in
from casewise.analysis.thresholds import NIGHT_HOURS
from casewise.analysis.traffic import calls_of, chosen, second_sightings, with_others
from casewise.db.rollup import blocks
from casewise.db.rollup.blocks import NO_HOUR, Calls
from casewise.db.rollup.month_runs import Array
from casewise.db.scope import CaseScope
from casewise.domain.errors import CallerError
from casewise.domain.facts import Row, Source, Table, Value, column
from casewise.domain.handles import phone_handle
from casewise.domain.party_types import PHONE
from casewise.domain.phrases import Phrase
from casewise.domain.types import described, words

WEEKDAYS = [
    words(f"周{zh}", f"{en}day")
    for zh, en in zip("一二三四五六日", ("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun"), strict=True)
]
WEEKDAY = column("weekday", "label", "星期", "Weekday")
SHARE = column("share", "percent", "占全部通话", "Share of all calls")
TOTAL = [
    *SUBJECT, *CONTACT, CALLS, TEXTS, NIGHT_CALLS,
    column("nightShare", "percent", "夜间通话占比", "Share of calls at night"),
    column("nightFrom", "hour", "夜间始于", "Night starts"),
    column("nightTo", "hour", "夜间止于", "Night ends"),
    column("initiatedShare", "percent", "主叫占比（方向已知的通话）", "Share initiated, where the direction is known"),
    column("meanSeconds", "seconds", "平均时长", "Mean duration"),
    SEEN_TWICE,
]  # fmt: skip
HOUR = column("hour", "hour", "小时", "Hour")
GRID = [column(f"h{hour}", "calls", f"{hour}时", f"{hour:02}:00") for hour in range(24)]
BY = {
    "total": words("合计", "In all"),
    "hour": words("按小时", "By hour"),
    "weekday": words("按星期", "By weekday"),
    "grid": words("按星期和小时", "By weekday and hour"),
}


class ProfileQuestion(OfPairs):
    by: Annotated[Literal["total", "hour", "weekday", "grid"], labelled("统计方式", "Counted", **BY)] = "total"
    night_from: Annotated[Hour | None, labelled("夜间始于", "Night starts", **HOURS.choices)] = Field(
        default=None, **described("整点时刻", "An hour")
    )
    night_to: Annotated[Hour | None, labelled("夜间止于", "Night ends", **HOURS.choices)] = None


def _night(question: ProfileQuestion) -> list[int]:
    start = NIGHT_HOURS[0] if question.night_from is None else question.night_from
    end = (NIGHT_HOURS[-1] + 1) % 24 if question.night_to is None else question.night_to
    if start == end:
        raise CallerError(Phrase("tables.empty_night"))
    return [(start + i) % 24 for i in range((end - start) % 24)]


@analysis(
    "calls/profile",
    label=words("通话习惯", "Calling habits"),
    about=words(
        "通话习惯：夜间占比、主叫占比和平均时长，或按小时、按星期统计的通话次数。",
        "Calling habits: night share, share initiated and mean duration, or calls by hour or weekday.",
    ),
    group="call",
    columns=[*TOTAL, HOUR, WEEKDAY, SHARE, *GRID],
    tool=AsTool("stat_call_profile", rows=24),
    own_page=True,
    party_types=[PHONE],
)
def profile(case: CaseScope, question: ProfileQuestion, part: slice) -> Table:
    night, owns, others = _night(question), chosen(case, question.subjects), chosen(case, question.others)
    if owns == [] or others == []:
        return Table(columns=TOTAL, rows=[], total=0, note=NO_NUMBERS.say(case.language))
    records = with_others(calls_of(case, question), others)
    repeated = second_sightings(records)
    source = source_in(question, owns=owns or [], others=others or [], kind="call", sighting="first")
    who: dict[str, Value] = {
        "personPhone": listed(phone_handle, owns or []),
        "otherPhone": listed(phone_handle, others or []),
    }
    note = without_hours(case, records.day_only & ~records.is_text & ~repeated)
    if question.by == "total":
        rows = [_total(records, repeated, night, who, source)] if len(records) else []
        return Table(columns=TOTAL, rows=rows[part], total=len(rows), note=note)
    # 1 January 1970 was a Thursday.
    slot = (records.local // blocks.DAY + 3) % 7 * (NO_HOUR + 1) + records.hour
    grid, twice = (
        np.bincount(slot[~records.is_text & which], minlength=7 * (NO_HOUR + 1)).reshape(7, -1)
        for which in (~repeated, repeated)
    )
    if question.by == "weekday":
        note = None
    elif note:
        source = narrowed(source, hours=list(range(24)))
    if question.by != "weekday":
        grid, twice = grid[:, :NO_HOUR], twice[:, :NO_HOUR]
    days = [name.say(case.language) for name in WEEKDAYS]
    if question.by == "grid":
        columns = [WEEKDAY, *GRID]
        rows = [
            Row(
                cells={"weekday": name} | {f"h{hour}": int(grid[day, hour]) for hour in range(24)},
                source=narrowed(source, weekdays=[day]),
                cell_sources={f"h{hour}": narrowed(source, weekdays=[day], hours=[hour]) for hour in range(24)},
            )
            for day, name in enumerate(days)
        ]
    else:
        axis, key = (0, HOUR) if question.by == "hour" else (1, WEEKDAY)
        columns = [*SUBJECT, *CONTACT, key, CALLS, SHARE, SEEN_TWICE]
        rows = [
            Row(
                cells=who
                | {
                    key.name: days[i] if axis else i,
                    "calls": calls,
                    "share": share(calls, int(grid.sum())),
                    "seenTwice": int(twice.sum(axis)[i]),
                },
                source=narrowed(source, **{f"{key.name}s": [i]}),
                cell_sources={"seenTwice": narrowed(source, sighting="second", **{f"{key.name}s": [i]})},
            )
            for i, calls in enumerate(grid.sum(axis).tolist())
        ]
    return Table(columns=columns, rows=rows[part], total=len(rows), note=note)


def _total(records: Calls, repeated: Array, night: list[int], who: dict[str, Value], source: Source | None) -> Row:
    voice = ~records.is_text & ~repeated
    calls, at_night = int(voice.sum()), calls_at_night(records, voice, night)
    directions, durations = records.direction[voice], records.duration[voice & (records.duration >= 0)]
    return Row(
        cells=who
        | {
            "calls": calls,
            "texts": int((records.is_text & ~repeated).sum()),
            "nightCalls": at_night,
            "nightShare": share(at_night or 0, int((voice & ~records.day_only).sum())),
            "nightFrom": night[0],
            "nightTo": (night[-1] + 1) % 24,
            "initiatedShare": share(int((directions == blocks.OUTGOING).sum()), int((directions != 0).sum())),
            "meanSeconds": round(float(durations.mean()), 4) if len(durations) else None,
            "seenTwice": int((repeated & ~records.is_text).sum()),
        },
        source=source,
        cell_sources={
            "texts": narrowed(source, kind="text"),
            "nightCalls": narrowed(source, hours=night),
            "nightShare": narrowed(source, hours=night),
            "initiatedShare": narrowed(source, direction="out"),
            "seenTwice": narrowed(source, sighting="second"),
        },
    )
