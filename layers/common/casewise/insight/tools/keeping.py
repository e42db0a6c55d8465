"""Keeps rows of a conversation as a lead. It is the approver's own lead, with no level from a model."""

from typing import Annotated

from pydantic import Field

from casewise.analysis import evidence
from casewise.db.scope import CaseScope
from casewise.domain.errors import ToolRefusal
from casewise.domain.facts import Source
from casewise.domain.phrases import Phrase
from casewise.domain.types import Input, Name, described, words
from casewise.insight import leads, own_clue
from casewise.tools.changes import in_names, names
from casewise.tools.registry import Change, RunContext, writing_tool

MOST_NAMED = 8


class LeadOn(Input):
    title: Name
    rows: list[Annotated[str, Field(max_length=64)]] = Field(
        min_length=1, max_length=20, **described("作为证据的行号，如 T1", "Ids of its evidence rows, such as T1")
    )
    note: str = Field(default="", max_length=2000)


def _sources(run: RunContext, row_ids: list[str]) -> list[Source]:
    sources: list[Source] = []
    for row_id in row_ids:
        if (found := run.row(row_id)) is None:
            raise ToolRefusal("unknown_row", Phrase("refusals.no_such_row", row=row_id))
        if (source := found[1].source) is None:
            raise ToolRefusal("no_records", Phrase("tools.row_without_records", row=row_id))
        if source not in sources:
            sources.append(source)
    return sources


@writing_tool(words("把一些数据行保存为本案的线索。", "Keeps rows as a lead of the case."))
def keep_lead(case: CaseScope, args: LeadOn, run: RunContext) -> Change:
    title, sources = in_names(case, args.title), _sources(run, args.rows)
    lead = leads.NewLead(title=title, note=in_names(case, args.note), sources=sources)
    parties = own_clue.write(case, title, sources).parties
    count = sum(evidence.outline(case, evidence.plain(case, source)).total for source in sources)
    lines = [Phrase("tools.keep_lead", title=title), Phrase("tools.lead_records", n=count)]
    if parties:
        lines.append(Phrase("tools.lead_parties", parties=names(case, parties[:MOST_NAMED])))
    if lead.note:
        lines.append(Phrase("tools.lead_note", note=lead.note))
    return Change([*lines, Phrase("tools.lead_undo")], lambda approver: leads.keep(approver, lead))
