"""Whom subjects call most."""

import numpy as np

from casewise.analysis.contacts import pair_row
from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.questions import OfPairs
from casewise.analysis.sorting import Sort
from casewise.analysis.tables import (
    CALLS,
    CONTACT,
    FIRST,
    LAST,
    SUBJECT,
    TAG,
    TEXTS,
    narrowed,
    share,
)
from casewise.analysis.traffic import calls_of, chosen
from casewise.db.rollup.month_runs import Array
from casewise.db.rollup.pair_totals import PairTotals, pair_totals
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table, column
from casewise.domain.party_types import PHONE
from casewise.domain.types import words

COLUMNS = [
    *SUBJECT, *CONTACT, TAG, CALLS,
    column("share", "percent", "占本方通话", "Share of the subject's calls"),
    column("outgoing", "calls", "主叫", "Outgoing"),
    column("incoming", "calls", "被叫", "Incoming"),
    column("seconds", "seconds", "通话总时长", "Total duration"),
    TEXTS, FIRST, LAST,
]  # fmt: skip


def _figures(totals: PairTotals, of_own: Array) -> dict[str, Array]:
    """The cells of every pair, to sort by. An empty one is NaN, which comes last."""
    directed = (totals.outgoing + totals.incoming > 0) | (totals.calls == 0)
    return {
        "calls": totals.calls,
        "share": totals.calls / np.where(of_own, of_own, np.nan)[totals.own],
        "outgoing": np.where(directed, totals.outgoing, np.nan),
        "incoming": np.where(directed, totals.incoming, np.nan),
        "seconds": np.where((totals.timed > 0) | (totals.calls == 0), totals.seconds, np.nan),
        "texts": totals.texts,
        "firstDate": totals.first,
        "lastDate": totals.last,
    }


@analysis(
    "calls/top",
    label=words("常联系人", "Top contacts"),
    about=words(
        "按通话次数给关系对排序，附主被叫方向、时长和首末日期。",
        "Ranks pairs by calls, with direction, duration and first and last dates.",
    ),
    group="call",
    columns=COLUMNS,
    tool=AsTool(
        "stat_call_top_contacts",
        about=words(
            "按通话次数给关系对排序；sort=-seconds 则按通话总时长。",
            "Ranks pairs by calls, or by time talked with sort=-seconds.",
        ),
    ),
    sorts=[column.name for column in COLUMNS if column.unit not in ("party", "label")],
    party_types=[PHONE],
)
def top_contacts(case: CaseScope, question: OfPairs, part: slice, sort: Sort | None = None) -> Table:
    totals = pair_totals(calls_of(case, question))
    of_own = np.bincount(totals.own, totals.calls)
    if (others := chosen(case, question.others)) is not None:
        totals = totals.where(np.isin(totals.other, others))
    rows = []
    keys = [-totals.texts, -totals.calls]
    if sort:
        keys.append(_figures(totals, of_own)[sort.column] * (-1 if sort.descending else 1))
    for i in np.lexsort(keys)[part].tolist():
        row = pair_row(totals, i, question)
        calls, outgoing, incoming = int(totals.calls[i]), int(totals.outgoing[i]), int(totals.incoming[i])
        row.cells["share"] = share(calls, int(of_own[totals.own[i]]))
        # A file without directions or durations must not read as zero of them.
        if outgoing or incoming or not calls:
            row.cells |= {"outgoing": outgoing, "incoming": incoming}
        if totals.timed[i] or not calls:
            row.cells["seconds"] = int(totals.seconds[i])
        voice = row.cell_sources["calls"]
        row.cell_sources |= {
            "share": voice,
            "seconds": voice,
            "outgoing": narrowed(voice, direction="out"),
            "incoming": narrowed(voice, direction="in"),
        }
        rows.append(row)
    return Table(columns=COLUMNS, rows=rows, total=len(totals.own))
