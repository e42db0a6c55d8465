"""When subjects call: by hour and weekday, and one pair by month."""

from collections.abc import Sequence

import numpy as np

from casewise.analysis import questions
from casewise.analysis.tables import CALLS, CONTACT, SUBJECT, TEXTS, analysis, listed, narrowed, share, source_in
from casewise.analysis.thresholds import NIGHT_HOURS
from casewise.analysis.traffic import calls_of, chosen, second_sightings, with_others
from casewise.db.parties import phones_of
from casewise.db.rollup import blocks
from casewise.db.rollup.blocks import NO_HOUR, Calls
from casewise.db.rollup.month_runs import Array
from casewise.db.scope import CaseScope
from casewise.domain.errors import CallerError
from casewise.domain.facts import Row, Source, Table, Value, column
from casewise.domain.handles import phone_handle
from casewise.domain.months import month_of, month_text
from casewise.domain.phrases import Phrase
from casewise.domain.types import words

WEEKDAYS = [
    words(f"周{zh}", f"{en}day")
    for zh, en in zip("一二三四五六日", ("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun"), strict=True)
]
WEEKDAY = column("weekday", "label", "星期", "Weekday")
SHARE = column("share", "percent", "占全部通话", "Share of all calls")
SEEN_TWICE = column("seenTwice", "count", "双方都有记录，只计一次", "In both sides' records, counted once")
NIGHT_CALLS = column("nightCalls", "calls", "夜间通话", "Calls at night")
TOTAL = [
    *SUBJECT, *CONTACT, CALLS, TEXTS, NIGHT_CALLS,
    column("nightShare", "percent", "夜间通话占比", "Share of calls at night"),
    column("nightFrom", "hour", "夜间始于", "Night starts"),
    column("nightTo", "hour", "夜间止于", "Night ends"),
    column("initiatedShare", "percent", "主叫占比（方向已知的通话）", "Share initiated, where the direction is known"),
    column("meanSeconds", "seconds", "平均时长", "Mean duration"),
    SEEN_TWICE,
]  # fmt: skip
BY_MONTH = [
    *SUBJECT, *CONTACT,
    column("month", "month", "月份", "Month"),
    column("status", "label", "情况", "Status"),
    CALLS, TEXTS, NIGHT_CALLS,
    column("seconds", "seconds", "通话总时长", "Total duration"),
    SEEN_TWICE,
]  # fmt: skip
IN_CONTACT = words("有通话", "calls")
NO_CALLS = words("无通话", "no calls")
SOME_RECORDS = words("无通话，但部分本方号码无记录", "no calls, but some of the subject's numbers have no records")
NO_RECORDS = words("无记录", "no records")
NO_NUMBERS = words("本案没有此人的电话号码。", "The case has no phone number of this person.")
DAY_ONLY = words(
    "只有日期、没有时刻的通话（{} 次）不计入各小时和夜间的数字。",
    "Calls with a date and no time ({}) are left out of the figures for hours and nights.",
)
NOT_A_SUBJECT = words("本案没有 {} 本人的话单。", "The case holds no records of {}'s own.")


def _without_hours(case: CaseScope, day_only: Array) -> str | None:
    return DAY_ONLY.say(case.language).format(int(day_only.sum())) if day_only.any() else None


def _at_night(records: Calls, counted: Array, night: Sequence[int]) -> int | None:
    """None where no call has a time of day, which must not read as none at night."""
    hours = records.where(counted).hour
    return None if len(hours) and (hours == NO_HOUR).all() else int(np.isin(hours, night).sum())


def _night(question: questions.Profile) -> list[int]:
    start = NIGHT_HOURS[0] if question.night_from is None else question.night_from
    end = (NIGHT_HOURS[-1] + 1) % 24 if question.night_to is None else question.night_to
    if start == end:
        raise CallerError(Phrase("tables.empty_night"))
    return [(start + i) % 24 for i in range((end - start) % 24)]


@analysis
def profile(case: CaseScope, question: questions.Profile, part: slice) -> Table:
    night, owns, others = _night(question), chosen(case, question.subjects), chosen(case, question.others)
    if owns == [] or others == []:
        return Table(columns=TOTAL, rows=[], total=0, note=NO_NUMBERS.say(case.language))
    records = with_others(calls_of(case, question), others)
    repeated = second_sightings(records)
    source = source_in(question, owns=owns or [], others=others or [], kind="call")
    who: dict[str, Value] = {
        "personPhone": listed(phone_handle, owns or []),
        "otherPhone": listed(phone_handle, others or []),
    }
    note = _without_hours(case, records.day_only & ~records.is_text & ~repeated)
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
        columns = [WEEKDAY, *(column(f"h{hour}", "calls", f"{hour}时", f"{hour:02}:00") for hour in range(24))]
        rows = [
            Row(
                cells={"weekday": name} | {f"h{hour}": int(grid[day, hour]) for hour in range(24)},
                source=narrowed(source, weekdays=[day]),
                cell_sources={f"h{hour}": narrowed(source, weekdays=[day], hours=[hour]) for hour in range(24)},
            )
            for day, name in enumerate(days)
        ]
    else:
        axis, key = (0, column("hour", "hour", "小时", "Hour")) if question.by == "hour" else (1, WEEKDAY)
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
            )
            for i, calls in enumerate(grid.sum(axis).tolist())
        ]
    return Table(columns=columns, rows=rows[part], total=len(rows), note=note)


def _total(records: Calls, repeated: Array, night: list[int], who: dict[str, Value], source: Source | None) -> Row:
    voice = ~records.is_text & ~repeated
    calls, at_night = int(voice.sum()), _at_night(records, voice, night)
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
        },
    )


@analysis
def pair_by_month(case: CaseScope, question: questions.PairMonths, part: slice) -> Table:
    """From the first month with a record of the subject to the last, or over the period where one is given."""
    others = phones_of(case, [question.other])
    coverage = {
        own: set(months) for own, months in blocks.load_coverage(case, phones_of(case, [question.subject])).items()
    }
    if not coverage or not others:
        note = NO_NUMBERS if coverage else NOT_A_SUBJECT
        return Table(columns=BY_MONTH, rows=[], total=0, note=note.say(case.language).format(question.subject))
    owns, covered = sorted(coverage), set().union(*coverage.values())
    records = with_others(blocks.load_calls(case, owns, question.start_date, question.end_date), others)
    repeated = second_sightings(records)
    months = range(
        month_of(question.start_date) if question.start_date else min(covered),
        (month_of(question.end_date) if question.end_date else max(covered)) + 1,
    )
    rows = []
    for month in months[part]:
        inside = records.month == month
        voice = inside & ~records.is_text & ~repeated
        durations = records.duration[voice & (records.duration >= 0)]
        figures: dict[str, Value] = {
            "calls": int(voice.sum()),
            "texts": int((inside & records.is_text & ~repeated).sum()),
            "nightCalls": _at_night(records, voice, NIGHT_HOURS),
            "seconds": int(durations.sum()) if len(durations) or not voice.any() else None,
            "seenTwice": int((inside & ~records.is_text & repeated).sum()),
        }
        whole = all(month in theirs for theirs in coverage.values())
        status = IN_CONTACT if voice.any() else NO_CALLS if whole else SOME_RECORDS if month in covered else NO_RECORDS
        source = source_in(question, owns=owns, others=others, months=[month_text(month)], kind="call")
        rows.append(
            Row(
                cells={
                    "personPhone": listed(phone_handle, owns),
                    "otherPhone": listed(phone_handle, others),
                    "month": month_text(month),
                    "status": status.say(case.language),
                }
                | (figures if month in covered else {}),
                source=source,
                cell_sources={
                    "texts": narrowed(source, kind="text"),
                    "nightCalls": narrowed(source, hours=list(NIGHT_HOURS)),
                },
            )
        )
    day_only = records.day_only & ~records.is_text & ~repeated
    return Table(columns=BY_MONTH, rows=rows, total=len(months), note=_without_hours(case, day_only))
