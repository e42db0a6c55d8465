"""Sessions with an agent. Insight and chat have tables of one shape, and share these queries."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from psycopg.types.json import Jsonb

from casewise.db.scope import CaseScope
from casewise.domain.errors import Conflict, NotFound
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, Language, Model, new_id
from casewise.infra.paging import Page, PageRequest
from casewise.infra.settings import settings

Scope = Literal["BATCH", "PAIR"]


@dataclass(frozen=True)
class Store:
    biz_type: str
    session: str
    message: str
    fact: str


INSIGHT = Store("CALL_CONTINUOUS", "agent_insight_session", "agent_insight_message", "agent_insight_fact")
CHAT = Store("CHAT", "agent_chat_session", "agent_message", "agent_chat_fact")


@dataclass(frozen=True)
class SessionRef:
    """One session of one case."""

    case: CaseScope
    store: Store
    id: int

    def rows(self, sql: str, /, **params: Any) -> list[dict[str, Any]]:
        return self.case.rows(sql, session=self.id, **params)


THIS = "case_id = %(case_id)s and id = %(session)s"
ITS = "case_id = %(case_id)s and session_id = %(session)s"


class Session(Model):
    id: Id
    case_id: Id
    biz_type: str
    scope: Scope
    agent_id: Id
    model_name: str | None
    title: str | None
    language: Language
    message_count: int
    total_tokens: int
    pinned: bool
    status: Literal["ACTIVE", "STREAMING", "ARCHIVED"]
    last_message_at: datetime
    created_by: str
    create_at: datetime


LISTED = """
    id, case_id, biz_type, scope, agent_row_id as agent_id, model_name, title, language, message_count, total_tokens,
    pinned, status, last_message_at, created_by, create_at
"""


def missing() -> NotFound:
    return NotFound(Phrase("sessions.no_such_session"))


def create(case: CaseScope, store: Store, facts: list[str], **columns: Any) -> int:
    """Stores a session and its first tables, if the case is under its quota."""
    values = {name: Jsonb(v) if isinstance(v, dict | list) else v for name, v in columns.items()}
    values |= {"id": new_id(), "created_by": case.user.id, "language": case.language}
    quota = settings().max_sessions_per_case
    # Creators queue on the case's row, and the count is a later statement, so it sees the one before it.
    _, made, *_ = case.batch(
        ("select from cases where case_id = %(case_id)s for no key update", {}),
        (
            f"""
            insert into {store.session} (case_id, {", ".join(values)})
            select %(case_id)s, {", ".join(f"%({name})s" for name in values)}
            where (select count(*) from {store.session} where case_id = %(case_id)s) < {quota:d}
            returning id
            """,
            values,
        ),
        (
            f"""
            insert into {store.fact} (case_id, session_id, body)
            select case_id, id, unnest(%(facts)b::text[])::json from {store.session} where {THIS}
            """,
            {"facts": facts, "session": values["id"]},
        ),
        case.audit_statement("session.create", session=str(values["id"])),
    )
    if not made:
        raise Conflict(Phrase("sessions.too_many_sessions", n=quota), code="SESSION_QUOTA")
    return int(made[0]["id"])


def with_hash(case: CaseScope, store: Store, context_hash: str) -> int | None:
    """The newest session with this context that is not archived, preferring one that has been run."""
    found: int | None = case.value(
        f"""
        select id from {store.session} where case_id = %(case_id)s and context_hash = %(hash)s and status <> 'ARCHIVED'
        order by message_count > 0 desc, create_at desc limit 1
        """,
        hash=context_hash,
    )
    return found


def listed(
    case: CaseScope, store: Store, page: PageRequest, scope: Scope | None, archived: bool | None
) -> Page[Session]:
    return case.page(
        Session,
        page,
        f"""
        select {LISTED} from {store.session}
        where case_id = %(case_id)s and biz_type = %(biz_type)s and scope = coalesce(%(scope)s, scope)
          and (%(archived)s::boolean is null or (status = 'ARCHIVED') = %(archived)s)
        order by pinned desc, last_message_at desc, id
        """,
        biz_type=store.biz_type,
        scope=scope,
        archived=archived,
    )


def read(ref: SessionRef) -> dict[str, Any]:
    rows = ref.rows(
        f"""
        select {LISTED}, context, partial, approval_until is not null as paused,
               not exists (select from agent where agent.id = agent_row_id) as agent_gone
        from {ref.store.session} where {THIS}
        """
    )
    if not rows:
        raise missing()
    return rows[0]


def locked(ref: SessionRef) -> Session:
    ref.rows(f"select from {ref.store.session} where {THIS} for no key update")
    return Session.model_validate(read(ref))


def change(ref: SessionRef, title: str | None, pinned: bool | None, archived: bool | None) -> None:
    changed = ref.rows(
        f"""
        update {ref.store.session}
        set title = coalesce(%(title)s, title), pinned = coalesce(%(pinned)s, pinned), update_at = now(),
            status = case when %(archived)s then 'ARCHIVED' when not %(archived)s then 'ACTIVE' else status end
        where {THIS} and (status <> 'STREAMING' or %(archived)s::boolean is null)
        returning id
        """,
        title=title,
        pinned=pinned,
        archived=archived,
    )
    if not changed:
        read(ref)
        raise Conflict(Phrase("sessions.archive_while_running"), code="RUN_IN_PROGRESS")


def delete(ref: SessionRef) -> None:
    with ref.case.transaction() as case:
        if not case.rows(f"delete from {ref.store.session} where {THIS} returning id", session=ref.id):
            raise missing()
        case.audit("session.delete", session=str(ref.id))


def cancel(ref: SessionRef) -> bool:
    """Whether a run was in progress. Its next heartbeat sees the flag."""
    rows = ref.rows(f"update {ref.store.session} set cancelled = status = 'STREAMING' where {THIS} returning cancelled")
    if not rows:
        raise missing()
    return bool(rows[0]["cancelled"])
