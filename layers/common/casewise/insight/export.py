"""A report or chosen leads, as a document to edit and a workbook of the records that they cite."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

from pydantic import Field, model_validator

from casewise.analysis import evidence, workbook
from casewise.db import messages, sessions
from casewise.db.masking import masked
from casewise.db.parties import describe
from casewise.db.scope import CaseScope
from casewise.db.sessions import INSIGHT, SessionRef
from casewise.domain.errors import CallerError, TooLarge
from casewise.domain.facts import Column, Source
from casewise.domain.phrases import Phrase
from casewise.domain.redaction import SHOWN_NUMBER
from casewise.domain.types import Id, Input, Model, words
from casewise.infra.storage import offer_download
from casewise.insight import archive, leads, stale
from casewise.insight.context import Context
from casewise.insight.document import DOCX, Document
from casewise.insight.provenance import undone
from casewise.insight.report import Clue, LeadMark, Report, without_fence
from casewise.insight.sections import STATUSES, why_stale

MOST_RECORDS = 200_000
INDEX = [words("线索", "Clue"), words("证据", "Evidence"), words("记录数", "Records"), words("工作表", "Sheet")]
INDEX += [words("状态", "Status"), words("提示", "Warning")]
TOO_MANY = words("记录过多，请在证据页单独导出", "Too many to include: export them from their evidence page")


class ExportRequest(Input):
    message_id: Id | None = None
    lead_ids: list[Id] = Field(default=[], max_length=100)
    full_numbers: bool = Field(default=False, description="Numbers are masked unless this is set. It is audited")

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if (self.message_id is None) == (not self.lead_ids):
            raise ValueError(Phrase("sessions.message_or_leads"))
        return self


class Exported(Model):
    docx_url: str
    xlsx_url: str


@dataclass(frozen=True)
class _Cited:
    name: str
    source: Source
    columns: list[Column]
    count: int


def export(case: CaseScope, request: ExportRequest) -> Exported:
    numbers = _numbers(case, request.full_numbers)
    typed: Callable[[str], str] = str if request.full_numbers else lambda text: masked(case, [text])[0]
    document = Document(case, numbers, typed, undone(case))
    if request.message_id is not None:
        name, clues = "report", _write_report(case, document, request.message_id)
    else:
        name, clues = "leads", _write_leads(case, document, request.lead_ids)
    sheets = _sheets(case, clues, numbers, request.full_numbers)
    case.audit(f"export.{name}", **request.model_dump(mode="json"))
    return Exported(
        xlsx_url=workbook.offer(case, f"{name}-records.xlsx", sheets),
        docx_url=offer_download(case.id, f"{name}.docx", document.content(), DOCX),
    )


def _write_report(case: CaseScope, document: Document, message_id: int) -> list[Clue]:
    message = messages.whole(case, INSIGHT, message_id)
    if message["role"] != "assistant":
        raise CallerError(Phrase("sessions.question_exported"))
    session = sessions.read(SessionRef(case, INSIGHT, message["session_id"]))
    report = Report.model_validate(message["output_json"]) if message["output_json"] else None
    context = Context.model_validate(session["context"])
    if report:
        archive.bring_up_to_date(case, [(clue, message_id) for clue in report.clues])
    prose, finished = without_fence(message["content"]), message["status"] == "DONE"
    document.report(session["title"], report, prose, finished, stale.of_analysis(case, context))
    document.citations([citation["text"] for citation in message["citations"]])
    document.method(context, [])
    return report.clues if report else []


def _write_leads(case: CaseScope, document: Document, lead_ids: list[int]) -> list[Clue]:
    chosen = leads.chosen(case, lead_ids)
    bases: dict[str, tuple[Context, list[str]]] = {}
    for number, lead in enumerate(chosen, 1):
        lead.clue.id, lead.clue.lead = f"L{number}", LeadMark(id=lead.id, status=lead.status)
        if context := leads.basis(case, lead.id):
            bases.setdefault(context.model_dump_json(), (context, []))[1].append(lead.clue.id)
        else:
            lead.clue.title = document.typed(lead.clue.title)
    document.leads(chosen)
    for context, names in bases.values():
        document.method(context, names if len(bases) > 1 else [])
    return [lead.clue for lead in chosen]


def _numbers(case: CaseScope, full: bool) -> Callable[[str], str]:
    def unmasked(text: str) -> str:
        for party in describe(case, [match[2] for match in SHOWN_NUMBER.finditer(text)]).values():
            text = text.replace(party.shown(), f"{party.number} {party.handle}")
        return text

    return unmasked if full else str


def _sheets(case: CaseScope, clues: list[Clue], numbers: Callable[[str], str], full: bool) -> Iterator[workbook.Sheet]:
    """An index of the evidence lines, then each set of records once."""
    cited: dict[str, _Cited] = {}
    lines = []
    for clue in clues:
        for number, (line, origin) in enumerate(zip(clue.evidence, clue.sources, strict=True), 1):
            key = origin.source.model_dump_json() if origin.source else ""
            if origin.source and key not in cited:
                source = evidence.plain(case, origin.source)
                outline = evidence.outline(case, source)
                cited[key] = _Cited(f"{clue.id}-{number}", source, outline.columns, outline.total)
            lines.append((clue, numbers(line), cited.get(key)))
    written = list(cited.values())
    # The largest sets are baselines, which are a subject's whole file again. A clue's first line always stays.
    spare = sorted((one for one in written if not one.name.endswith("-1")), key=lambda one: one.count)
    while spare and sum(one.count for one in written) > MOST_RECORDS:
        written.remove(spare.pop())
    if sum(one.count for one in written) > MOST_RECORDS:
        raise TooLarge(Phrase("sessions.too_many_cited", n=MOST_RECORDS))
    left_out = TOO_MANY.say(case.language)
    index = [
        (
            clue.id,
            line,
            *((one.count, one.name if one in written else left_out) if one else (None, None)),
            STATUSES[clue.lead.status if clue.lead else None].say(case.language),
            why_stale(clue.stale_reasons, case.language),
        )
        for clue, line, one in lines
    ]
    yield workbook.Sheet(
        words("索引", "Index").say(case.language), [title.say(case.language) for title in INDEX], index
    )
    for one in written:
        pieces = evidence.every_record(case, one.source)
        yield workbook.table_sheet(case, one.name, one.columns, one.count, pieces, full_numbers=full)
