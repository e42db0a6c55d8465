"""The table of each subject's usual places."""

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.map_places import WHERE, sightings_of, where_cells
from casewise.analysis.questions import OfSubjects
from casewise.analysis.tables import SUBJECT, share, source_in
from casewise.analysis.usual_places import PARTS, usual_places
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Table, column
from casewise.domain.party_types import PHONE
from casewise.domain.types import words

MOST_PLACES = 3
WHEN = {
    "night": words("夜间（21 至 7 时）", "night (21:00 to 07:00)"),
    "day": words("工作日白天（9 至 17 时）", "working day (09:00 to 17:00)"),
}
COLUMNS = [
    *SUBJECT,
    column("when", "label", "时段", "When"),
    *WHERE,
    column("days", "days", "在该处的天数", "Days there"),
    column("ofDays", "days", "该时段有位置的天数", "Days with any place at those hours"),
    column("share", "percent", "占比", "Share"),
]


@analysis(
    "places/usual",
    label=words("常去地点", "Usual places"),
    about=words(
        "每个对象夜间和工作日白天最常在的地点。基站覆盖一片区域，不是具体地址。",
        "Where each subject most often is at night and in the working day. A cell is an area, not an address.",
    ),
    group="track",
    columns=COLUMNS,
    tool=AsTool("get_usual_places"),
    party_types=[PHONE],
)
def usual(case: CaseScope, question: OfSubjects, part: slice) -> Table:
    seen = sightings_of(case, question, question.subjects)
    found = [(name, one) for name, hours in PARTS.items() for one in usual_places(seen, hours, MOST_PLACES)]
    found.sort(key=lambda entry: entry[1].own)
    where = where_cells(case, (one.place for _, one in found[part]))
    rows = []
    for name, one in found[part]:
        then = {"owns": [one.own], **PARTS[name]._asdict()}
        cells = {
            "personPhone": PHONE.handle(one.own),
            "when": WHEN[name].say(case.language),
            **where[one.place],
            "days": one.days,
            "ofDays": one.of_days,
            "share": share(one.days, one.of_days),
        }
        source = source_in(question, among={"place": [one.place]}, **then)
        rows.append(Row(cells=cells, source=source, cell_sources={"ofDays": source_in(question, **then)}))
    return Table(columns=COLUMNS, rows=rows, total=len(found))
