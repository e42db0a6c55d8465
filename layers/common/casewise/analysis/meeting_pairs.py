"""The pairs of subjects who were at one place at one time."""

from datetime import timedelta

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.meetings import MEETING_FIGURES, asked_pairs, meeting_cells, side_cells
from casewise.analysis.questions import OfPairs
from casewise.analysis.tables import CONTACT, SUBJECT, source_in
from casewise.db.rollup.blocks import EPOCH
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Table, column
from casewise.domain.party_types import PHONE
from casewise.domain.types import Period, words

COLUMNS = [
    *SUBJECT,
    *CONTACT,
    *MEETING_FIGURES,
    column("busyDays", "days", "仅在繁忙基站同现的天数", "Further days together on busy cells only"),
]


@analysis(
    "meetings",
    label=words("同基站", "Co-location"),
    about=words(
        "按同时出现在同一或相邻基站的天数给调查对象两两排序，并与偶然重合相比较。繁忙基站不计。",
        "Ranks pairs of subjects by days on the same or nearby cells at once, against chance. Busy cells do not count.",
    ),
    group="track",
    columns=COLUMNS,
    tool=AsTool("stat_co_location"),
    own_page=True,
    party_types=[PHONE],
)
def co_located(case: CaseScope, question: OfPairs, part: slice) -> Table:
    """Pairs, by how far their days together exceed chance."""
    found, pairs, note = asked_pairs(case, question)
    period, rows = Period(start_date=question.start_date, end_date=question.end_date), []
    for pair, expected in zip(*(values[part].tolist() for values in found.ranked(pairs, part.stop)), strict=True):
        met = found.summary(pair, expected)
        dates = [EPOCH + timedelta(days=day) for day in met.busy_days]
        busy = source_in(period, records="meetings", owns=[met.a], others=[met.b], dates=dates) if dates else None
        figures = meeting_cells(met, period) | {"busyDays": (len(dates), busy)}
        rows.append(
            Row(
                cells={**side_cells(met.a, met.b), **{name: value for name, (value, _) in figures.items()}},
                source=figures["meetingDays"][1],
                cell_sources={name: source for name, (_, source) in figures.items()},
            )
        )
    return Table(columns=COLUMNS, rows=rows, total=len(pairs), note=note)
