"""The routes that insight and chat sessions share."""

from typing import Any

from pydantic import Field

from casewise.agent.approvals import Approval, waiting
from casewise.agent.events import Plan
from casewise.agent.lease import free_expired
from casewise.api.routing import Router
from casewise.db import messages, sessions
from casewise.db.messages import Message
from casewise.db.scope import CaseScope
from casewise.db.sessions import CHAT, INSIGHT, Scope, Session, SessionRef, Store
from casewise.domain.edits import Edit
from casewise.domain.types import Id, Input, Model, Name
from casewise.infra.paging import Page, PageRequest
from casewise.insight import stale
from casewise.insight.context import Context
from casewise.insight.provenance import undone
from casewise.insight.report import StaleReason

router = Router()


class SessionQuery(PageRequest):
    scope: Scope | None = None
    archived: bool | None = Field(default=None, description="By default both archived sessions and others")


class SessionDetail(Session):
    context: Context | None = Field(description="Null for a chat")
    partial: str = Field(description="The text so far of a run in progress")
    predates: bool = Field(description="Files were imported after this analysis was made")
    withdrawn_imports: list[int] = Field(description="Imports that it counted and that have since been undone")
    stale_reasons: list[StaleReason] = Field(description="What it rested on, and is now different")
    approval: Approval | None = Field(description="The call that the last answer has paused for")
    agent_gone: bool = Field(description="Its agent was deleted, so it can be read but not run")


class SessionChange(Edit):
    title: Name | None = None
    pinned: bool | None = None
    archived: bool | None = None


class MessageChange(Input):
    starred: bool


class Cancelled(Model):
    cancelled: bool = Field(description="False when no run was in progress")


class ToolEvent(Model):
    id: str
    name: str
    input: Any
    ok: bool
    result: dict[str, Any]
    shown: dict[str, str] = Field(description="What the handles in the result stand for")


class Trace(Model):
    message_id: Id
    tool_events: list[ToolEvent]
    plans: list[Plan]
    metadata: dict[str, Any] = Field(description="thinking, model, usage, and endedBy for an interrupted answer")
    original: list[dict[str, Any]] = Field(description="The message as the model saw or wrote it, unchecked")


def detail(ref: SessionRef) -> SessionDetail:
    row = sessions.read(ref)
    if row["status"] == "STREAMING" and free_expired(ref.case, ref.store):
        row = sessions.read(ref)
    context = Context.model_validate(row["context"]) if ref.store is INSIGHT else None
    pinned = {one.no for one in context.imports} if context else set()
    return SessionDetail.model_validate(
        row
        | {
            "context": context,
            "approval": waiting(ref) if row["paused"] else None,
            "predates": bool(context and context.through < ref.case.last_import()),
            "withdrawn_imports": sorted(pinned & undone(ref.case)),
            "stale_reasons": stale.of_analysis(ref.case, context) if context else [],
        }
    )


def _serve(prefix: str, store: Store) -> None:
    @router.get(f"{prefix}/sessions")
    def list_sessions(case: CaseScope, query: SessionQuery) -> Page[Session]:
        free_expired(case, store)
        return sessions.listed(case, store, query, query.scope, query.archived)

    @router.get(f"{prefix}/sessions/{{session_id}}")
    def read_session(case: CaseScope, session_id: Id) -> SessionDetail:
        return detail(SessionRef(case, store, session_id))

    @router.patch(f"{prefix}/sessions/{{session_id}}")
    def change_session(case: CaseScope, session_id: Id, body: SessionChange) -> SessionDetail:
        """Renames, pins or archives."""
        free_expired(case, store)
        with case.transaction() as tx:
            ref = SessionRef(tx, store, session_id)
            body.require_current(sessions.locked(ref))
            sessions.change(ref, body.title, body.pinned, body.archived)
        return detail(SessionRef(case, store, session_id))

    @router.delete(f"{prefix}/sessions/{{session_id}}")
    def delete_session(case: CaseScope, session_id: Id) -> None:
        sessions.delete(SessionRef(case, store, session_id))

    @router.post(f"{prefix}/sessions/{{session_id}}/cancel")
    def cancel_run(case: CaseScope, session_id: Id, body: Input) -> Cancelled:
        free_expired(case, store)
        return Cancelled(cancelled=sessions.cancel(SessionRef(case, store, session_id)))

    @router.get(f"{prefix}/sessions/{{session_id}}/messages")
    def list_messages(case: CaseScope, session_id: Id, query: PageRequest) -> Page[Message]:
        """Newest first."""
        free_expired(case, store)
        return messages.newest_first(SessionRef(case, store, session_id), query)

    @router.patch(f"{prefix}/messages/{{message_id}}")
    def star_message(case: CaseScope, message_id: Id, body: MessageChange) -> Message:
        return messages.star(case, store, message_id, body.starred)

    @router.get(f"{prefix}/messages/{{message_id}}/trace")
    def read_trace(case: CaseScope, message_id: Id) -> Trace:
        row = messages.whole(case, store, message_id)
        case.audit("trace.read", message=str(message_id))
        events, metadata = row["tool_events"] or [], row["metadata"] or {}
        plans, original = metadata.pop("plans", []), row["transcript"]
        return Trace(message_id=message_id, tool_events=events, plans=plans, metadata=metadata, original=original)


_serve("/insight/continuous", INSIGHT)
_serve("/chat", CHAT)
