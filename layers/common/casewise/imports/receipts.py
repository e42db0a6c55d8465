"""The record of each import, and its passage from WAITING to an end."""

from datetime import datetime
from typing import Any, Literal

from psycopg.types.json import Jsonb
from pydantic import Field

from casewise.db.scope import CaseScope, Record
from casewise.domain.errors import Conflict, NotFound
from casewise.domain.phrases import Phrase, verbatim
from casewise.domain.types import Id, Model
from casewise.imports.options import Kind, Option, Options
from casewise.infra.disk import NO_SPACE, is_nearly_full
from casewise.infra.paging import Page, PageRequest
from casewise.infra.settings import settings
from casewise.infra.storage import UPLOAD_SECONDS, keep, key_of, store

Status = Literal["WAITING", "RUNNING", "PREVIEW", "DONE", "FAILED", "UNDONE"]
STOPPED = Phrase("imports.stopped")
NEVER_BEGAN = Phrase("imports.never_began")
UPLOAD_CUT = Phrase("imports.upload_ended_early")
SELECT = """
    select f.*, case when status in ('DONE', 'UNDONE', 'PREVIEW') then 1 else coalesce(p.share, 0) end as progress
    from import_file f left join import_progress p using (case_id, id) where case_id = %(case_id)s
"""


class RowProblem(Model):
    row: int
    reason: Phrase
    sheet: str = ""


class Layout(Model):
    """One row of titles, and how it was read."""

    sheet: str = Field(description="The first sheet that has these titles.")
    titles: list[str]
    columns: dict[str, str] = Field(description="Field to column, as a mapping names it.")
    unused_columns: list[str]
    mapping: dict[str, str] = Field(description="What the analyst has said, now or for an earlier file.")
    codes: dict[str, dict[str, str]]


class Meaning(Model):
    value: str
    label: Phrase


class CodeQuestion(Model):
    field: str
    title: str
    values: list[str]
    meanings: list[Meaning]


class Findings(Model):
    """What reading the file showed."""

    message: Phrase = Field(default_factory=lambda: verbatim(""))
    needs: Option | None = Field(default=None, description="The option that would settle a failure.")
    timezone: str = ""
    sheets: list[str] = Field(default=[])
    columns: dict[str, str] = Field(default={}, description="Field to column title.")
    unused_columns: list[str] = Field(default=[], description="The titles of the columns that were not read.")
    layouts: list[Layout] = Field(
        default=[], description="After a question about columns, the last is the one in doubt."
    )
    code_question: CodeQuestion | None = Field(default=None, description="What `codes` has to answer.")
    rows_read: int = 0
    stored: int = 0
    duplicates: int = 0
    rejected: int = 0
    problems: list[RowProblem] = Field(default=[], description="The first 100 rejected rows.")
    notes: list[Phrase] = Field(default=[])
    owners: list[str] = Field(default=[], description="The first 20 own numbers or accounts.")
    first_at: datetime | None = None
    last_at: datetime | None = None
    titles: list[str] = Field(default=[], description="The file's column titles, to choose a mapping from.")
    sample_rows: list[list[str]] = Field(default=[], description="The first rows, as written.")
    sample: list[dict[str, str]] = Field(default=[], description="The first records, as understood.")


class Receipt(Findings):
    id: Id
    no: int | None
    kind: Kind
    filename: str
    status: Status
    progress: float = Field(description="From 0 to 1.")
    sha256: str | None
    options: Options
    created_by: str
    create_at: datetime


def _receipt(row: Record) -> Receipt:
    return Receipt.model_validate(row["findings"] | row)


def _stored(options: Options) -> Jsonb:
    return Jsonb(options.model_dump(mode="json", exclude_none=True))


def create(case: CaseScope, import_id: int, filename: str, options: Options, *, preview: bool = False) -> None:
    values = {"id": import_id, "kind": options.kind, "name": filename, "zone": options.timezone or case.timezone}
    case.batch(
        (
            "insert into import_file (case_id, id, kind, filename, timezone, created_by, options, preview)"
            " values (%(case_id)s, %(id)s, %(kind)s, %(name)s, %(zone)s, %(user)s, %(options)s, %(preview)s)",
            values | {"user": case.user.id, "options": _stored(options), "preview": preview},
        ),
        ("insert into import_progress values (%(case_id)s, %(id)s)", values),
        case.audit_statement("import.start", importId=str(import_id), kind=options.kind),
    )


def fail_stale(case: CaseScope) -> None:
    """A live import keeps its row locked, so a RUNNING row that is free has lost its process."""
    stale = """
        update import_file set status = 'FAILED', status_at = now(), interrupted = true,
            findings = jsonb_build_object('message', case status when 'RUNNING' then %(stopped)s else %(never)s end)
        where case_id = %(case_id)s and id in (
            select id from import_file
            where case_id = %(case_id)s and status in ('WAITING', 'RUNNING') and status_at
                < now() - make_interval(secs => case status when 'RUNNING' then %(grace)s else %(patience)s end)
            for no key update skip locked
        )
    """
    stopped = NO_SPACE if is_nearly_full() else STOPPED
    reasons = {"stopped": Jsonb(stopped.stored()), "never": Jsonb(NEVER_BEGAN.stored())}
    _, overdue = case.batch(
        (stale, reasons | {"grace": settings().lease_seconds, "patience": 2.0 * UPLOAD_SECONDS}),
        ("select id from import_file where case_id = %(case_id)s and status = 'WAITING' and upload_due <= now()", {}),
    )
    for row in overdue:
        # A file that did arrive is only waiting for its turn.
        if store().size(key_of("uploads", case.id, row["id"])) is None:
            fail_upload(case, row["id"], UPLOAD_CUT)


def fail_upload(case: CaseScope, import_id: int, message: Phrase) -> None:
    """The file may still be sent again, to the same URL."""
    case.rows(
        """
        update import_file set status = 'FAILED', status_at = now(), interrupted = true, findings = %(findings)s
        where case_id = %(case_id)s and id = %(id)s and status = 'WAITING' and not begun
        """,
        id=import_id,
        findings=Jsonb(Findings(message=message).model_dump(mode="json", include={"message"})),
    )


def expect_upload(case: CaseScope, import_id: int, seconds: float) -> None:
    """Waits this much longer for the file, also where it had been given up."""
    case.rows(
        """
        update import_file set status = 'WAITING', status_at = now(), findings = '{}', interrupted = false,
            upload_due = now() + make_interval(secs => %(seconds)s)
        where case_id = %(case_id)s and id = %(id)s and not begun
        """,
        id=import_id,
        seconds=float(seconds),
    )


def read(case: CaseScope, import_id: int) -> Receipt:
    fail_stale(case)
    row = case.row(f"{SELECT} and id = %(id)s", id=import_id)
    if row is None:
        raise NotFound(Phrase("imports.no_such_import"))
    return _receipt(row)


class _Row(Model, extra="allow"):
    pass


def listed(case: CaseScope, request: PageRequest) -> Page[Receipt]:
    fail_stale(case)
    page = case.page(_Row, request, f"{SELECT} order by create_at desc, id")
    return Page.of([_receipt(dict(row)) for row in page.records], page.total, request)


def claim(case: CaseScope, import_id: int) -> Record | None:
    """Waits for whoever holds the row: `reopen`, or a live import. What that one left unfinished is taken over.

    So a retry never reports success for work that is still to be done.
    """
    where = "where case_id = %(case_id)s and id = %(id)s"
    take = f"""
        update import_file set status = 'RUNNING', status_at = clock_timestamp(), findings = '{{}}', rows_read = 0,
            rejected = 0, begun = true, interrupted = false, upload_due = null
        {where} and (status in ('WAITING', 'RUNNING') or interrupted) returning *
    """
    key = {"id": import_id}
    _, claimed = case.batch((f"select from import_file {where} for no key update", key), (take, key))
    return next(iter(claimed), None)


def reopen(case: CaseScope, import_id: int, options: Options, *, preview: bool) -> None:
    """Puts a previewed or failed import back in line. The trigger is written first, so none waits without one."""
    values: dict[str, Any] = {"id": import_id, "kind": options.kind, "zone": options.timezone or case.timezone}
    with case.transaction() as tx:
        if not tx.row(
            """
            update import_file set status = 'WAITING', status_at = now(), kind = %(kind)s, timezone = %(zone)s,
                options = %(options)s, preview = %(preview)s, findings = '{}', rows_read = 0, rejected = 0,
                begun = true, interrupted = false, upload_due = null
            where case_id = %(case_id)s and id = %(id)s and status in ('PREVIEW', 'FAILED') returning id
            """,
            **values,
            options=_stored(options),
            preview=preview,
        ):
            raise Conflict(Phrase("imports.cannot_run_again"))
        tx.rows("update import_progress set share = 0 where case_id = %(case_id)s and id = %(id)s", **values)
        tx.audit("import.start", importId=str(import_id), kind=options.kind)
        # An empty upload is the trigger. The import reads the original that it already has.
        keep(key_of("uploads", case.id, import_id), b"")


def take_number(tx: CaseScope, import_id: int) -> int:
    """Call it under the case's lock, so that numbers rise in the order of commits."""
    return int(
        tx.value(
            """
            update import_file set no = (select coalesce(max(no), 0) + 1 from import_file where case_id = %(case_id)s)
            where case_id = %(case_id)s and id = %(id)s returning no
            """,
            id=import_id,
        )
    )


def set_stored(tx: CaseScope, no: int, stored: int) -> None:
    tx.rows(
        "update import_file set stored = %(stored)s, duplicates = rows_read - rejected - %(stored)s"
        " where case_id = %(case_id)s and no = %(no)s",
        no=no,
        stored=stored,
    )


def finish(
    tx: CaseScope, import_id: int, status: Status, sha256: str | None, found: Findings, *, interrupted: bool = False
) -> None:
    tx.rows(
        """
        update import_file set status = %(status)s, status_at = now(), sha256 = %(sha256)s, findings = %(findings)s,
            timezone = coalesce(nullif(%(timezone)s, ''), timezone), sheets = %(sheets)s, rows_read = %(rows_read)s,
            stored = %(stored)s, duplicates = %(duplicates)s, rejected = %(rejected)s, interrupted = %(interrupted)s
        where case_id = %(case_id)s and id = %(id)s
        """,
        **dict(found),
        id=import_id,
        status=status,
        sha256=sha256,
        interrupted=interrupted,
        findings=Jsonb(found.model_dump(mode="json", by_alias=False, exclude=_IN_COLUMNS)),
    )


_IN_COLUMNS = {"timezone", "sheets", "rows_read", "stored", "duplicates", "rejected"}
