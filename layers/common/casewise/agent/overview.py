"""What a chat's model knows of the case from the start: whose records it holds, and the tables that SQL can read."""

import re
from functools import partial

from casewise.analysis.evidence import selecting
from casewise.db.agent_sql import gate
from casewise.db.parties import describe
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Source, Table, Value, column, tally
from casewise.facts.rows import Shown, show
from casewise.records.kind import RecordKind
from casewise.records.kinds import record_kinds, sql_views

LISTED = 12
EXAMPLE_HANDLE = re.compile(r"\[([A-Z])[1-9][0-9]*\]")
KIND = column("kind", "label", "记录种类", "Kind of record")
FIGURES = [
    tally("records", "records", "记录条数", "Records"),
    column("firstDate", "date", "最早记录", "First record"),
    column("lastDate", "date", "最近记录", "Last record"),
]
TOTALS = [
    KIND,
    tally("subjects", "subjects", "有本方记录的号码、账户或人员", "Parties with records of their own"),
    *FIGURES,
]
SUBJECTS = [column("subject", "party", "记录所属", "Records of"), KIND, *FIGURES]


def overview(case: CaseScope, groups: list[str]) -> list[Shown]:
    """Only of the kinds of record that these tool groups may read."""
    totals, subjects, count = [], [], 0
    with case.transaction(snapshot=True) as tx:
        through = tx.last_import()
        for kind in record_kinds().values():
            source = Source(records=kind.name, through=through)
            if kind.group in groups and (found := _by_subject(tx, kind, source)):
                cells: dict[str, Value] = {
                    "kind": kind.label.say(case.language),
                    "subjects": len(found),
                    "records": sum(int(row.cells["records"] or 0) for row in found),
                    "firstDate": min(str(row.cells["firstDate"]) for row in found),
                    "lastDate": max(str(row.cells["lastDate"]) for row in found),
                }
                totals.append(Row(cells=cells, source=source))
                subjects += found[:LISTED]
                count += len(found)
        tables = [
            Table(columns=TOTALS, rows=totals, total=len(totals)),
            Table(columns=SUBJECTS, rows=subjects, total=count),
        ]
        return show(partial(describe, tx), tables, "O") if totals else []


def _by_subject(case: CaseScope, kind: RecordKind, source: Source) -> list[Row]:
    """Most records first."""
    sql, params = selecting(case, source)
    found = case.rows(
        f"""
        select own, count(*) as records, (min({kind.time}) at time zone %(zone)s)::date::text as first,
               (max({kind.time}) at time zone %(zone)s)::date::text as last
        {sql} group by own order by 2 desc, 1
        """,
        **params | {"zone": case.timezone},
    )
    return [
        Row(
            cells={
                "subject": kind.own.handle(one["own"]),
                "kind": kind.label.say(case.language),
                "records": one["records"],
                "firstDate": one["first"],
                "lastDate": one["last"],
            },
            source=source.model_copy(update={"owns": [one["own"]]}),
        )
        for one in found
    ]


def schema(groups: list[str]) -> str:
    """The views that these groups may read. A handle in a prompt counts as shown, so examples lose their digits."""
    readable = gate.views_of(groups)
    lines = [
        f"- {name}: {view.about} " + "; ".join(f"{heading} ({meaning})" for heading, meaning in view.columns.items())
        for name, view in sql_views().items()
        if name in readable
    ]
    return EXAMPLE_HANDLE.sub(r"[\1n]", "\n".join(lines))
