"""Starts an analysis: a snapshot, its prompt and a session to hold them."""

from datetime import datetime
from functools import partial
from typing import Annotated

from pydantic import Field

from casewise.agent.window import USEFUL_PROMPT, prompt_room
from casewise.catalog import personas
from casewise.catalog.assembler import INSIGHT_AGENT, assemble
from casewise.catalog.endpoints import room_of, session_columns
from casewise.db import sessions
from casewise.db.parties import describe
from casewise.db.redaction import redact
from casewise.db.scope import CaseScope
from casewise.db.sessions import INSIGHT, Scope
from casewise.domain.contacts import Filters
from casewise.domain.types import Id, Input, Model, words
from casewise.infra.settings import settings
from casewise.insight import prompt, sizing, snapshot
from casewise.insight.context import Context
from casewise.insight.supplied import SuppliedRow

TITLES = {"BATCH": words("持续联系研判", "Continuous contact"), "PAIR": words("单对研判", "One pair")}


class NewAnalysis(Input):
    scope: Scope = "BATCH"
    filters: Filters | None = None
    rows: Annotated[list[SuppliedRow], Field(max_length=20_000, fail_fast=True)] | None = None
    top_n: int | None = Field(default=None, ge=1, le=1000)
    reuse: bool = Field(default=False, description="Where the same analysis exists, answer with it and create none")


class Started(Model):
    session_id: Id
    context: Context
    existing_session_id: Id | None = Field(description="An earlier session on the same filters and data")


def _title(case: CaseScope, scope: Scope, taken: snapshot.Snapshot) -> str:
    about = f"{datetime.now(case.zone):%Y-%m-%d %H:%M}"
    if scope == "PAIR":
        cells = taken.pairs.table.rows[0].cells
        sides = [str(cells[f"{side}Name"] or cells[f"{side}Phone"]) for side in ("person", "other")]
        parties = describe(case, sides) | {guest.handle: guest for guest in taken.guests}
        about = " – ".join(parties[side].shown()[:50] for side in sides)
    return f"{TITLES[scope].say(case.language)} · {about}"


def start(case: CaseScope, request: NewAnalysis) -> Started:
    top_n = request.top_n or settings().top_n
    taken = snapshot.take(case, request.filters or Filters(), top_n, request.rows, one_pair=request.scope == "PAIR")
    persona = personas.override(case, case.language)
    persona = persona and redact(case, [persona], taken.guests)[0]
    assembly = assemble(case, INSIGHT_AGENT)
    room = prompt_room(room_of(assembly.model), assembly.definitions())
    build = partial(
        prompt.build, scope=request.scope, language=case.language, persona=persona, brief=room < USEFUL_PROMPT
    )
    given, system_prompt = sizing.fitted(taken, build, room)
    if assembly.model:
        # The rules, which write the report where there is no model, read every row.
        taken = given
    facts = [table.stored() for table in taken.tables]
    context_hash = snapshot.context_hash(case, request.scope, taken, facts)
    existing = sessions.with_hash(case, INSIGHT, context_hash)
    if existing and request.reuse:
        return Started(session_id=existing, context=taken.context, existing_session_id=existing)
    session_id = sessions.create(
        case,
        INSIGHT,
        facts,
        scope=request.scope,
        agent_row_id=INSIGHT_AGENT,
        title=_title(case, request.scope, taken),
        context=taken.context.model_dump(mode="json"),
        context_hash=context_hash,
        sys_prompt=system_prompt,
        guests=[guest.model_dump() for guest in taken.guests],
        **session_columns(assembly.model),
    )
    return Started(session_id=session_id, context=taken.context, existing_session_id=existing)
