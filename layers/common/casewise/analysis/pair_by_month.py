"""One pair's calls, month by month."""

from typing import Annotated

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.habits import NIGHT_CALLS, NO_NUMBERS, SEEN_TWICE, calls_at_night, without_hours
from casewise.analysis.questions import OTHERS, labelled
from casewise.analysis.tables import CALLS, CONTACT, SUBJECT, TEXTS, listed, narrowed, source_in
from casewise.analysis.thresholds import NIGHT_HOURS
from casewise.analysis.traffic import second_sightings, with_others
from casewise.db.parties import phones_of
from casewise.db.rollup import blocks
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Table, Value, column
from casewise.domain.handles import Handle, phone_handle
from casewise.domain.months import month_of, month_text
from casewise.domain.party_types import PHONE
from casewise.domain.types import Period, words

COLUMNS = [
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
NOT_A_SUBJECT = words("本案没有 {} 本人的话单。", "The case holds no records of {}'s own.")


class OnePair(Period):
    subject: Annotated[Handle, labelled("调查对象", "Subject")]
    other: Annotated[Handle, OTHERS]


@analysis(
    "calls/months",
    label=words("逐月通话", "A pair by month"),
    about=words(
        "逐月查看一个关系对，区分“没有通话”的月份和“没有话单”的月份。",
        "One pair, month by month. Tells a month without calls from a month without records.",
    ),
    group="call",
    columns=COLUMNS,
    tool=AsTool("stat_call_continuous_detail", rows=36),
    party_types=[PHONE],
)
def pair_by_month(case: CaseScope, question: OnePair, part: slice) -> Table:
    """From the first month with a record of the subject to the last, or over the period where one is given."""
    others = phones_of(case, [question.other])
    coverage = {
        own: set(months) for own, months in blocks.load_coverage(case, phones_of(case, [question.subject])).items()
    }
    if not coverage or not others:
        note = NO_NUMBERS if coverage else NOT_A_SUBJECT
        return Table(columns=COLUMNS, rows=[], total=0, note=note.say(case.language).format(question.subject))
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
            "nightCalls": calls_at_night(records, voice, NIGHT_HOURS),
            "seconds": int(durations.sum()) if len(durations) or not voice.any() else None,
            "seenTwice": int((inside & ~records.is_text & repeated).sum()),
        }
        whole = all(month in theirs for theirs in coverage.values())
        status = IN_CONTACT if voice.any() else NO_CALLS if whole else SOME_RECORDS if month in covered else NO_RECORDS
        source = source_in(
            question, owns=owns, others=others, months=[month_text(month)], kind="call", sighting="first"
        )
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
                    "seenTwice": narrowed(source, sighting="second"),
                },
            )
        )
    day_only = records.day_only & ~records.is_text & ~repeated
    return Table(columns=COLUMNS, rows=rows, total=len(months), note=without_hours(case, day_only))
