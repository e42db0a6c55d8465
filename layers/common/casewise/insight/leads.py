"""Leads: clues that an analyst kept on the case, each with a history that only grows."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from psycopg.types.json import Jsonb
from pydantic import Field

from casewise.db import messages
from casewise.db.scope import CaseScope
from casewise.db.sessions import INSIGHT, SessionRef, read
from casewise.domain.errors import NotFound
from casewise.domain.types import Id, Model, new_id
from casewise.infra.paging import Page, PageRequest
from casewise.insight.report import Clue, LeadMark, LeadStatus

Standing = dict[str, tuple[LeadMark, set[str]]]
"""For each pair with a lead: the lead, and the kinds of signal that the analyst has judged."""


class LeadEntry(Model):
    status: LeadStatus
    title: str = Field(description="The clue as it read then")
    note: str
    author: str
    create_at: datetime


class Lead(Model):
    id: Id
    status: LeadStatus
    clue: Clue
    source_withdrawn: bool = Field(description="An import that the clue cited has been undone")
    history: list[LeadEntry] = Field(description="Oldest first")
    create_at: datetime
    update_at: datetime


def withdrawn(clue: str) -> str:
    """The SQL condition for a clue, given as jsonb."""
    return f"""exists (
        select from import_file f
        where f.case_id = %(case_id)s and f.status = 'UNDONE' and {clue} -> 'imports' @> to_jsonb(f.no)
    )"""


SELECT = f"""
    select l.id, l.status, l.clue, l.create_at, l.update_at, {withdrawn("l.clue")} as source_withdrawn,
           (select json_agg(e order by no) from lead_entry e where case_id = %(case_id)s and lead_id = l.id) as history
    from lead l where case_id = %(case_id)s
"""


def standing(case: CaseScope) -> Standing:
    rows = case.rows("select id, pair, status, kinds from lead where case_id = %(case_id)s")
    return {row["pair"]: (LeadMark.model_validate(row), set(row["kinds"])) for row in rows}


def dismisses(marks: Standing, pair: str, kinds: Iterable[str]) -> bool:
    """A kind of signal that the analyst has not seen on this pair is news, even on a dismissed one."""
    return pair in marks and marks[pair][0].status == "dismissed" and marks[pair][1].issuperset(kinds)


def keep(case: CaseScope, message_id: int, clue_id: str, status: LeadStatus, note: str) -> Lead:
    """Keeping a pair again adds to its lead."""
    message = messages.whole(case, INSIGHT, message_id)
    clue = next((clue for clue in (message["output_json"] or {}).get("clues", []) if clue["id"] == clue_id), None)
    if clue is None:
        raise NotFound("clueId: no such clue in this message.")
    basis = read(SessionRef(case, INSIGHT, message["session_id"]))["context"]
    with case.transaction() as tx:
        lead_id = tx.value(
            """
            insert into lead (case_id, id, pair, kinds, status, clue, basis)
            values (%(case_id)s, %(id)s, %(pair)s, %(kinds)s, %(status)s, %(clue)s, %(basis)s)
            on conflict (case_id, pair_hash) do update
            set clue = excluded.clue, basis = excluded.basis,
                kinds = array(select distinct unnest(lead.kinds || excluded.kinds))
            returning id
            """,
            id=new_id(),
            pair=clue["pair"],
            kinds=clue["kinds"],
            status=status,
            clue=Jsonb(clue | {"lead": None}),
            basis=Jsonb(basis),
        )
        return decide(tx, lead_id, status, note)


def decide(case: CaseScope, lead_id: int, status: LeadStatus | None, note: str) -> Lead:
    with case.transaction() as tx:
        tx.rows(
            """
            with decided as (
                update lead set status = coalesce(%(status)s, status), update_at = now()
                where case_id = %(case_id)s and id = %(id)s returning *
            )
            insert into lead_entry (case_id, lead_id, status, title, note, author)
            select case_id, id, status, clue ->> 'title', %(note)s, %(author)s from decided
            """,
            id=lead_id,
            status=status,
            note=note,
            author=case.user.id,
        )
        lead = one(tx, lead_id)
        tx.audit("lead.decide", lead=str(lead_id), status=lead.status)
    return lead


def one(case: CaseScope, lead_id: int) -> Lead:
    found = case.models(Lead, f"{SELECT} and id = %(id)s", id=lead_id)
    if not found:
        raise NotFound("leadId: no such lead in this case.")
    return found[0]


def basis(case: CaseScope, lead_id: int) -> Any:
    return case.value("select basis from lead where case_id = %(case_id)s and id = %(id)s", id=lead_id)


def listed(case: CaseScope, status: LeadStatus | None, page: PageRequest) -> Page[Lead]:
    sql = f"{SELECT} and status = coalesce(%(status)s, status) order by update_at desc, id"
    return case.page(Lead, page, sql, status=status)
