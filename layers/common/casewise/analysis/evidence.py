"""The records that a source selects, each with its file, sheet and row."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from casewise.analysis import questions
from casewise.analysis.tables import ACCOUNTS, CONTACT, SUBJECT, analysis, name_holders
from casewise.db.parties import accounts_of, phones_of
from casewise.db.scope import CaseScope, Record
from casewise.domain.categories import memo_category
from casewise.domain.facts import Column, Row, Source, Table, Value, column
from casewise.domain.free_text import text_column
from casewise.domain.handles import NO_NUMBER, account_handle, phone_handle
from casewise.domain.months import first_day, last_day, parse_month, stretches
from casewise.domain.precision import HAS_TIME, time_text
from casewise.domain.types import Language, words
from casewise.infra.paging import Page, PageRequest

BATCH = 5000
NOBODY = 2**31 - 1
"""An empty list does not restrict, so a source that must select nothing names a number that nobody has."""
TIME = column("time", "time", "时间", "Time")
DIRECTION = column("direction", "label", "方向", "Direction")
FILE = text_column("file", "文件", "File", never_sent=True)
ORIGIN = [FILE, text_column("sheet", "工作表", "Sheet", never_sent=True), column("row", "count", "行", "Row")]
CALL = [
    TIME, *SUBJECT, *CONTACT,
    column("kind", "label", "类型", "Kind"),
    DIRECTION,
    column("duration", "seconds", "时长", "Duration"),
    text_column("cell", "基站", "Cell", is_code=True),
]  # fmt: skip
TRANSFER = [
    TIME,
    *ACCOUNTS,
    DIRECTION,
    column("amount", "money", "金额", "Amount"),
    text_column("memo", "摘要", "Memo", category=memo_category),
]
PASSAGE = [
    FILE,
    column("page", "count", "页", "Page"),
    column("row", "count", "段", "Passage"),
    text_column("text", "内容", "Text", mentions=True),
]
KINDS = {False: words("通话", "call"), True: words("短信", "text")}
DIRECTIONS = {1: words("主叫", "outgoing"), 2: words("被叫", "incoming")}
FLOWS = {False: words("收入", "in"), True: words("支出", "out")}


class Evidence(Page[Row]):
    columns: list[Column]
    predates: bool
    withdrawn: bool


def _call(record: Record, language: Language) -> dict[str, Value]:
    return {
        "personPhone": phone_handle(record["own"]),
        "otherPhone": phone_handle(record["other"]),
        "kind": KINDS[record["is_text"]].say(language),
        "direction": DIRECTIONS[record["direction"]].say(language) if record["direction"] else None,
        "duration": record["duration"],
        "cell": record["cell"],
    }


def _transfer(record: Record, language: Language) -> dict[str, Value]:
    return {
        "personAccount": account_handle(record["own"]),
        "otherAccount": None if record["other"] == NO_NUMBER else account_handle(record["other"]),
        "direction": FLOWS[record["amount"] < 0].say(language),
        "amount": f"{record['amount'].copy_abs():f}",
        "memo": record["memo"],
    }


def _passage(record: Record, _: Language) -> dict[str, Value]:
    return {"page": record["page"], "text": record["body"]}


@dataclass(frozen=True)
class _Kind:
    table: str
    moment: str | None
    columns: list[Column]
    cells: Callable[[Record, Language], dict[str, Value]]

    @property
    def order(self) -> str:
        return f"{self.moment}, import_no, sheet, row_no, own" if self.moment else "import_no, row_no"


_KINDS = {
    "calls": _Kind("call_record", "started_at", CALL + ORIGIN, _call),
    "transfers": _Kind("transfer", "booked_at", TRANSFER + ORIGIN, _transfer),
    "document": _Kind(
        "(select case_id, import_no, 0 as sheet, no as row_no, page, body from passage) as passage",
        None,
        PASSAGE,
        _passage,
    ),
}


def _spans(source: Source) -> Iterator[tuple[date, date]]:
    """Stretches of days that every record lies in. An index can use them, unlike an expression on the time."""
    if source.start_date or source.end_date:
        yield source.start_date or date(1900, 1, 1), source.end_date or date(9998, 12, 31)
    if source.dates:
        yield min(source.dates), max(source.dates)
    if runs := stretches(sorted(map(parse_month, source.months))):
        yield first_day(runs[0][0]), last_day(min(runs[-1][1], parse_month("9998-12")))


def selecting(case: CaseScope, source: Source) -> tuple[str, dict[str, Any]]:
    """The `from` and `where` of the source's records, and their parameters."""
    kind, params = _KINDS[source.records], source.model_dump(by_alias=False) | {"zone": case.timezone}
    conditions = {"case_id = %(case_id)s": True, "import_no <= %(through)s": source.through is not None}
    if source.rows:
        params["imports"], params["sheets"], params["row_nos"] = map(list, zip(*source.rows, strict=True))
        exact = "select * from unnest(%(imports)s::int[], %(sheets)s::int[], %(row_nos)s::int[])"
        conditions[f"(import_no, sheet, row_no) in ({exact})"] = True
    elif source.records == "transfers":
        # A payment that was taken back moved no money, but a report from before that was known still opens it.
        conditions["(reversed_in is null or reversed_in > %(through)s::int)"] = True
    if kind.moment:
        local, calls = f"({kind.moment} at time zone %(zone)s)", source.records == "calls"
        params["months"] = [int(month.replace("-", "")) for month in source.months]
        others = "other = any(%(others)s::int[])"
        conditions |= {
            "own = any(%(owns)s::int[])": bool(source.owns),
            f"({others} or dialled = any(%(others)s::int[]))" if calls else others: bool(source.others),
            f"date_part('year', {local}) * 100 + date_part('month', {local}) = any(%(months)s::float8[])": bool(
                source.months
            ),
            f"{local}::date = any(%(dates)s::date[])": bool(source.dates),
            f"{HAS_TIME} and date_part('hour', {local}) = any(%(hours)s::float8[])": bool(source.hours),
            f"date_part('isodow', {local}) - 1 = any(%(weekdays)s::float8[])": bool(source.weekdays),
            "direction = 1" if calls else "amount < 0": source.direction == "out",
            "direction = 2" if calls else "amount >= 0": source.direction == "in",
            "is_text": calls and source.kind == "text",
            "not is_text": calls and source.kind == "call",
        }
        for i, (first, last) in enumerate(_spans(source)):
            params[f"from{i}"] = datetime.combine(first, time(), case.zone)
            params[f"to{i}"] = datetime.combine(last + timedelta(days=1), time(), case.zone)
            conditions[f"{kind.moment} >= %(from{i})s and {kind.moment} < %(to{i})s"] = True
    sql = f"from {kind.table} where " + " and ".join(condition for condition, used in conditions.items() if used)
    return sql, {name: value for name, value in params.items() if f"%({name})s" in sql}


def _exactly(source: Source, record: Record) -> Source:
    # One row of a caller-and-callee file can be a record of each party.
    owns = [record["own"]] if "own" in record else []
    return Source(records=source.records, owns=owns, rows=[(record["import_no"], record["sheet"], record["row_no"])])


def as_table(case: CaseScope, source: Source, found: list[Record], total: int, *, citable: bool = True) -> Table:
    kind, zone, rows = _KINDS[source.records], case.zone, []
    files = {
        file["no"]: file
        for file in case.rows(
            "select no, filename, sheets from import_file where case_id = %(case_id)s and no = any(%(nos)s::int[])",
            nos=list({record["import_no"] for record in found}),
        )
    }
    for record in found:
        file, sheet = files[record["import_no"]], record["sheet"]
        cells = kind.cells(record, case.language) | {
            "file": file["filename"],
            "sheet": file["sheets"][sheet] or None if sheet < len(file["sheets"]) else None,
            "row": record["row_no"],
        }
        if kind.moment:
            cells["time"] = time_text(record[kind.moment], record["grain"], zone)
        rows.append(Row(cells=cells, source=_exactly(source, record) if citable else None, cell_sources={}))
    table = Table(columns=kind.columns, rows=rows, total=total)
    name_holders(case, table)
    return table


def _part(case: CaseScope, source: Source, part: slice) -> Table:
    sql, params = selecting(case, source)
    size = "all" if part.stop is None else f"{part.stop - part.start:d}"
    counted, found = case.batch(
        (f"select count(*) {sql}", params),
        (f"select * {sql} order by {_KINDS[source.records].order} limit {size} offset {part.start:d}", params),
    )
    return as_table(case, source, found, counted[0]["count"])


def records(case: CaseScope, source: Source, page: PageRequest) -> Evidence:
    with case.transaction(snapshot=True) as tx:
        table = _part(tx, plain(tx, source), questions.part_of(page))
        predates, withdrawn = standing(tx, source)
    paged = Page.of(table.rows, table.total, page)
    return Evidence.model_construct(**vars(paged), columns=table.columns, predates=predates, withdrawn=withdrawn)


def outline(case: CaseScope, source: Source) -> Table:
    """The columns and the total of a plain source's records."""
    sql, params = selecting(case, source)
    return Table(columns=_KINDS[source.records].columns, rows=[], total=case.value(f"select count(*) {sql}", **params))


def every_record(case: CaseScope, source: Source) -> Generator[Table, None, None]:
    """All the records, a few thousand at a time. There is always a first table, and each gives the whole total."""
    with case.transaction(snapshot=True) as tx:
        source = plain(tx, source)
        (sql, params), total = selecting(tx, source), outline(tx, source).total
        with tx.connection.cursor("evidence", binary=True) as cursor:
            cursor.execute(f"select * {sql} order by {_KINDS[source.records].order}", params | {"case_id": tx.id})
            for _ in range(0, total or 1, BATCH):
                yield as_table(tx, source, cursor.fetchmany(BATCH), total, citable=False)


def plain(case: CaseScope, source: Source) -> Source:
    """Turns meetings into the calls that make them."""
    if source.records != "meetings":
        return source
    from casewise.analysis.meetings import meeting_records

    exact = set(source.rows)
    rows = [row for row in meeting_records(case, source) if not exact or row in exact]
    owns = source.owns + source.others if source.owns and source.others else []
    # The dates chose the meetings already, and one of those may run past midnight.
    calls = {"records": "calls", "rows": rows, "owns": owns if rows else [NOBODY], "others": [], "dates": []}
    return source.model_copy(update=calls)


def standing(case: CaseScope, source: Source) -> tuple[bool, bool]:
    """Whether such records were imported after the source was pinned, and whether an import it counted is undone."""
    found = case.rows(
        """
        select coalesce(bool_or(status = 'DONE' and no > %(through)s::int), false) as predates,
               coalesce(bool_or(status = 'UNDONE' and case
                   when %(exact)s::int[] <> '{}' then no = any(%(exact)s::int[])
                   -- One that was undone before the pinned import began was never counted.
                   else no <= %(through)s::int and status_at >= coalesce((
                       select create_at from import_file where case_id = %(case_id)s and no = %(through)s::int
                   ), status_at) end), false) as withdrawn
        from import_file where case_id = %(case_id)s and kind = %(kind)s
        """,
        through=source.through,
        exact=list({row[0] for row in source.rows}),
        kind="calls" if source.records == "meetings" else source.records,
    )[0]
    return found["predates"], found["withdrawn"]


def asked_for(case: CaseScope, question: questions.CallRecords | questions.Transfers) -> Source:
    calls = isinstance(question, questions.CallRecords)
    held = phones_of if calls else accounts_of
    owns, others = ((held(case, side) or [NOBODY]) if side else [] for side in (question.subjects, question.others))
    fields = question.model_dump(include={"start_date", "end_date", "direction", "kind", "hours"})
    return Source(records="calls" if calls else "transfers", owns=owns, others=others, **fields)


@analysis
def single_records(case: CaseScope, question: questions.CallRecords | questions.Transfers, part: slice) -> Table:
    return _part(case, asked_for(case, question), part)
