"""The pairs of subjects who were on the same cell at the same time."""

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.meetings import MEETING_FIGURES, asked_pairs, meeting_cells, side_cells
from casewise.analysis.questions import OfPairs
from casewise.analysis.tables import CONTACT, SUBJECT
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
        "按同时出现在同一基站的天数给调查对象两两排序，并与偶然重合相比较。繁忙基站不计。",
        "Ranks pairs of subjects by days on the same cell at the same time, against chance. Busy cells do not count.",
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
        figures = meeting_cells(met, period) | {"busyDays": (met.busy_days, None)}
        rows.append(
            Row(
                cells={**side_cells(met.a, met.b), **{name: value for name, (value, _) in figures.items()}},
                source=figures["meetingDays"][1],
                cell_sources={name: source for name, (_, source) in figures.items()},
            )
        )
    return Table(columns=COLUMNS, rows=rows, total=len(pairs), note=note)
