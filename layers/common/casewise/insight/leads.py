"""Leads: what an analyst kept on the case. Each has the evidence on which it was judged, and a history that grows."""

from datetime import datetime
from typing import Annotated, Any, Self

from psycopg.types.json import Jsonb
from pydantic import Field, computed_field, model_validator

from casewise.db import messages
from casewise.db.scope import CaseScope
from casewise.db.sessions import INSIGHT, SessionRef, read
from casewise.domain.edits import Edit
from casewise.domain.errors import NotFound
from casewise.domain.facts import Source
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, Input, Model, Name, new_id
from casewise.infra.paging import Page, PageRequest
from casewise.insight import own_clue, stale
from casewise.insight.context import Context
from casewise.insight.decisions import Decisions, Topic
from casewise.insight.report import Clue, LeadStatus


class LeadChange(Edit):
    status: LeadStatus | None = Field(default=None, description="Left out, a lead keeps its own. A new one is `pursue`")
    note: Annotated[str, Field(max_length=4000)] = ""


class NewLead(LeadChange):
    """Either a clue of a report, or a title and evidence sources of the analyst's own."""

    message_id: Id | None = None
    clue_id: str | None = None
    anew: bool = Field(default=False, description="Makes a new lead even where one was kept from another report")
    title: Name | None = None
    sources: list[Source] | None = Field(default=None, min_length=1, max_length=100)

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        given = [value is not None for value in (self.message_id, self.clue_id, self.title, self.sources)]
        if given not in ([True, True, False, False], [False, False, True, True]):
            raise ValueError(Phrase("leads.one_origin"))
        return self


class LeadMove(Input):
    position: int = Field(ge=1, description="Where it stands afterwards. A position past the end is the last")
    status: LeadStatus | None = Field(default=None, description="Counts positions among the leads of this status")


class LeadEntry(Model):
    status: LeadStatus
    title: str = Field(description="The clue that its author had before them")
    note: str
    author: str
    create_at: datetime


class Lead(Model):
    id: Id
    status: LeadStatus
    clue: Clue = Field(description="As it was first kept")
    history: list[LeadEntry] = Field(description="Oldest first")
    create_at: datetime
    update_at: datetime

    @computed_field(description="Something that its clue rested on is now different")  # type: ignore[prop-decorator]
    @property
    def stale(self) -> bool:
        return self.clue.stale

    @computed_field(description="An import that the clue cited has been undone")  # type: ignore[prop-decorator]
    @property
    def source_withdrawn(self) -> bool:
        return "import" in self.clue.stale_reasons


class _Standing(Model):
    """What a page's `expected` is compared with. A clue that is no lead yet has no status."""

    status: LeadStatus | None


SELECT = """
    select l.id, l.status, l.clue, l.create_at, l.update_at,
           (select json_agg(e order by no) from lead_entry e where case_id = %(case_id)s and lead_id = l.id) as history
    from lead l where case_id = %(case_id)s
"""
IN_ORDER = "order by place nulls last, update_at desc, id"
LISTED = f"{SELECT} and status = coalesce(%(status)s, status) {IN_ORDER}"
TAKE_TURNS = "select from cases where case_id = %(case_id)s for no key update"
"""Two analysts who keep the same clue at once get one lead, and the second sees the first's decision."""


def keep(case: CaseScope, request: NewLead) -> Lead:
    if request.message_id is not None:
        return _keep_clue(case, request.message_id, request)
    clue = own_clue.write(case, request.title or "", request.sources or [])
    with case.transaction() as tx:
        lead_id = _create(tx, clue, request, None, None)
    return one(case, lead_id)


def _keep_clue(case: CaseScope, message_id: int, request: NewLead) -> Lead:
    message = messages.whole(case, INSIGHT, message_id)
    stored = [clue for clue in (message["output_json"] or {}).get("clues", []) if clue["id"] == request.clue_id]
    if not stored:
        raise NotFound(Phrase("leads.no_such_clue"))
    clue = Clue.model_validate(stored[0] | {"lead": None})
    basis = read(SessionRef(case, INSIGHT, message["session_id"]))["context"]
    with case.transaction() as tx:
        tx.rows(TAKE_TURNS)
        earlier = Decisions(tx, clue.parties).on_clue(clue, message_id)
        request.require_current(_Standing(status=earlier.status if earlier else None))
        # A verdict on one clue must not overturn a lead that was judged on more, or on something else.
        agrees = earlier and (request.status in (None, earlier.status) or earlier.topic.is_same(Topic.of_clue(clue)))
        if earlier and (earlier.message_id == message_id or (agrees and not request.anew)):
            lead_id = earlier.lead_id
            _add(tx, lead_id, earlier.status, request, clue.title)
        else:
            status = request.status or (earlier.status if earlier else None)
            lead_id = _create(tx, clue, request.model_copy(update={"status": status}), message_id, basis)
    return one(case, lead_id)


def decide(case: CaseScope, lead_id: int, change: LeadChange) -> Lead:
    with case.transaction() as tx:
        tx.rows(TAKE_TURNS)
        lead = _stored(tx, lead_id)
        change.require_current(_Standing(status=lead.status))
        _add(tx, lead_id, lead.status, change, lead.clue.title)
    return one(case, lead_id)


def move(case: CaseScope, lead_id: int, to: LeadMove) -> None:
    with case.transaction() as tx:
        tx.rows(TAKE_TURNS)
        _stored(tx, lead_id)
        rest = tx.rows(
            f"select id, status from lead where case_id = %(case_id)s and id <> %(id)s {IN_ORDER}", id=lead_id
        )
        counted = [at for at, lead in enumerate(rest) if to.status in (None, lead["status"])]
        ids = [lead["id"] for lead in rest]
        ids.insert(counted[to.position - 1] if to.position <= len(counted) else len(ids), lead_id)
        tx.rows("update lead set place = array_position(%(ids)s::bigint[], id) where case_id = %(case_id)s", ids=ids)
        tx.audit("lead.move", lead=str(lead_id), position=to.position)


def _create(tx: CaseScope, clue: Clue, change: LeadChange, message_id: int | None, basis: Any) -> int:
    lead_id = new_id()
    tx.rows(
        """
        insert into lead (case_id, id, kinds, status, clue, basis, message_id)
        values (%(case_id)s, %(id)s, %(kinds)s, 'pursue', %(clue)s, %(basis)s, %(message)s)
        """,
        id=lead_id,
        kinds=clue.kinds,
        clue=Jsonb(clue.model_dump(mode="json")),
        basis=basis and Jsonb(basis),
        message=message_id,
    )
    _add(tx, lead_id, None, change, clue.title)
    return lead_id


def _add(tx: CaseScope, lead_id: int, before: LeadStatus | None, change: LeadChange, title: str) -> None:
    status = change.status or before or "pursue"
    if status == before and not change.note:
        return
    tx.rows(
        """
        with decided as (
            update lead set status = %(status)s, update_at = now() where case_id = %(case_id)s and id = %(id)s
        )
        insert into lead_entry (case_id, lead_id, status, title, note, author)
        values (%(case_id)s, %(id)s, %(status)s, %(title)s, %(note)s, %(author)s)
        """,
        id=lead_id,
        status=status,
        title=title,
        note=change.note,
        author=tx.user.id,
    )
    tx.audit("lead.decide", lead=str(lead_id), status=status, before=before)


def _stored(case: CaseScope, lead_id: int) -> Lead:
    found = case.models(Lead, f"{SELECT} and id = %(id)s", id=lead_id)
    if not found:
        raise NotFound(Phrase("leads.no_such_lead"))
    return found[0]


def chosen(case: CaseScope, lead_ids: list[int]) -> list[Lead]:
    found = [_stored(case, lead_id) for lead_id in dict.fromkeys(lead_ids)]
    stale.mark(case, [lead.clue for lead in found])
    return found


def one(case: CaseScope, lead_id: int) -> Lead:
    return chosen(case, [lead_id])[0]


def basis(case: CaseScope, lead_id: int) -> Context | None:
    """None for a lead of the analyst's own."""
    stored = case.value("select basis from lead where case_id = %(case_id)s and id = %(id)s", id=lead_id)
    return Context.model_validate(stored) if stored else None


def stored(case: CaseScope, status: LeadStatus | None) -> list[Lead]:
    """In the analysts' order. Whether they are stale is not worked out."""
    return case.models(Lead, LISTED, status=status)


def listed(case: CaseScope, status: LeadStatus | None, page: PageRequest) -> Page[Lead]:
    found = case.page(Lead, page, LISTED, status=status)
    stale.mark(case, [lead.clue for lead in found.records])
    return found
