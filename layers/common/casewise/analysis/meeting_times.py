"""Each time that two subjects were on the same or nearby cells."""

from datetime import UTC, datetime, timedelta

import numpy as np

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.meetings import asked_pairs, file_row, side_cells, visit_records
from casewise.analysis.questions import (
    OfPairs,
)
from casewise.analysis.sites import metres_between
from casewise.analysis.tables import CONTACT, SUBJECT
from casewise.db.rollup.month_runs import group_starts
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Source, Table, column, tally
from casewise.domain.free_text import text_column
from casewise.domain.party_types import PHONE
from casewise.domain.types import words

COLUMNS = [
    column("time", "time", "时间", "Time"),
    *SUBJECT,
    *CONTACT,
    text_column("cell", "基站", "Cell", is_code=True),
    text_column("otherCell", "对方基站", "Contact's cell", is_code=True),
    tally("metres", "metres", "两个基站相距（米）", "Metres between the cells"),
    column("gap", "seconds", "两条记录的间隔", "Gap between the two records"),
    column("weight", "label", "是否计入", "Counted"),
]
WEIGHTS = {True: words("计入", "counted"), False: words("繁忙基站，不计入", "busy cell, not counted")}


def _clock(local: int) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=local)


@analysis(
    "meetings/times",
    label=words("同基站明细", "Single co-locations"),
    about=words(
        "两个调查对象何时、在哪个基站同时出现。基站相同或相邻不能证明两人见过面。",
        "When, and on which cell, two subjects coincided. The same or a nearby cell does not prove that they met.",
    ),
    group="track",
    columns=COLUMNS,
    tool=AsTool("get_meetings"),
    own_page=True,
    party_types=[PHONE],
)
def single_meetings(case: CaseScope, question: OfPairs, part: slice) -> Table:
    """The closest two records of each pair, site and day: those that count first, then by time."""
    coincidences, pairs, note = asked_pairs(case, question)
    met = coincidences.meetings(pairs)
    ours, theirs, gap = met.ours, met.theirs, abs(met.ours["local"] - met.theirs["local"])
    starts = group_starts(ours["own"], theirs["own"], met.site, met.day)
    meeting = np.repeat(starts, np.diff(starts, append=len(gap)))
    ties = [theirs["other"], theirs["own"], theirs["local"], ours["other"]]
    closest = np.lexsort((*ties, ours["local"], gap, meeting))[starts]
    keys = [*ties, ours["own"], ours["cell"], ours["local"], ~met.counts]
    at = closest[np.lexsort([key[closest] for key in keys])[part]]
    shown = [values[at].tolist() for values in (ours, theirs, gap, met.counts)]
    found, rows = visit_records(case, shown[0] + shown[1], None), []
    for first, second, seconds, counts in zip(*shown, strict=True):
        records, owns = found[first] + found[second], [first[2], second[2]]
        ends = [coincidences.positions.get(visit[0]) for visit in (first, second)]
        cells = {
            "time": f"{_clock(min(first[1], second[1])):%Y-%m-%d %H:%M:%S}",
            "cell": records[0]["cell"],
            "otherCell": records[-1]["cell"],
            "metres": round(float(metres_between(*np.array(ends)))) if all(ends) else None,
            "gap": seconds,
            "weight": WEIGHTS[counts].say(case.language),
        }
        rows.append(
            Row(cells={**side_cells(*owns), **cells}, source=Source(owns=owns, rows=list(map(file_row, records))))
        )
    return Table(columns=COLUMNS, rows=rows, total=len(closest), note=note)
