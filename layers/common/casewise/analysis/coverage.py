"""Whose records the case holds, and for which months."""

from casewise.analysis.declaration import AsTool, analysis
from casewise.analysis.pair_sums import month_sql, sums
from casewise.analysis.questions import Everything, part_of
from casewise.analysis.tables import distinct_columns
from casewise.db.parties import describe
from casewise.db.rollup import blocks
from casewise.db.scope import CaseScope
from casewise.domain.facts import Row, Source, Table, column
from casewise.domain.handles import phone_handle
from casewise.domain.months import month_text, parse_month, stretches_text
from casewise.domain.types import Model, words
from casewise.infra.paging import Page, PageRequest
from casewise.records.kind import RecordKind
from casewise.records.kinds import record_kinds

COLUMNS = [
    *distinct_columns(shown for kind in record_kinds().values() for shown in kind.own.columns),
    column("records", "label", "记录类型", "Kind of record"),
    column("months", "months", "有记录的月数", "Months with records"),
    column("firstMonth", "month", "起始月份", "First month"),
    column("lastMonth", "month", "结束月份", "Last month"),
    column("covered", "label", "有记录的月份", "Months covered"),
    column("gaps", "label", "其间没有记录的月份", "Months without records between them"),
]


class Subject(Model):
    handle: str
    number: str
    name: str | None
    person: str | None
    months: list[str]


def subjects(case: CaseScope, page: PageRequest) -> Page[Subject]:
    with case.transaction(snapshot=True) as tx:
        covered = blocks.load_coverage(tx)
        owns = sorted(covered)[part_of(page)]
        parties = describe(tx, map(phone_handle, owns))
    found = [
        Subject(**vars(parties[phone_handle(own)]), months=[month_text(month) for month in covered[own]])
        for own in owns
    ]
    return Page.of(found, len(covered), page)


def months_held(case: CaseScope, kind: RecordKind) -> dict[int, list[int]]:
    if kind.quick_coverage:
        return kind.quick_coverage(case)
    months: dict[int, list[int]] = {}
    for total in sums(case, kind, Source(records=kind.name), month_sql(kind)):
        months.setdefault(total["own"], []).append(parse_month(total["other"]))
    return months


def months_lacking(held: list[int]) -> list[int]:
    return sorted(set(range(held[0], held[-1])).difference(held))


@analysis(
    "subjects/coverage",
    label=words("记录范围", "Records held"),
    about=words(
        "本案持有其本方记录的号码、账户和人员，以及记录覆盖的月份。",
        "The numbers, accounts and people whose own records the case holds, and the months that those cover.",
    ),
    group="person",
    columns=COLUMNS,
    tool=AsTool("list_subjects"),
    own_page=True,
)
def coverage(case: CaseScope, question: Everything, part: slice) -> Table:
    held = [(kind, *entry) for kind in record_kinds().values() for entry in sorted(months_held(case, kind).items())]
    rows = [
        Row(
            cells={
                kind.own.column.name: kind.own.handle(own),
                "records": kind.label.say(case.language),
                "months": len(months),
                "firstMonth": month_text(months[0]),
                "lastMonth": month_text(months[-1]),
                "covered": stretches_text(months),
                "gaps": stretches_text(months_lacking(months)) or None,
            },
            source=Source(records=kind.name, owns=[own]),
        )
        for kind, own, months in held[part]
    ]
    return Table(columns=COLUMNS, rows=rows, total=len(held))
