"""Starts a run: decides what the request asks for, and takes the session's lease."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from casewise.agent.approvals import OPEN, Approval
from casewise.agent.lease import Lease, abandon, busy, free_expired
from casewise.agent.loop import Check, Loop
from casewise.agent.run import Run, Sink
from casewise.agent.turn import Turn
from casewise.catalog.assembler import Assembly, assemble
from casewise.db import messages
from casewise.db.messages import DecidedCall, Draft, MessageType
from casewise.db.redaction import redact
from casewise.db.scope import Keyed
from casewise.db.sessions import ITS, THIS, SessionRef
from casewise.domain.errors import CallerError, Conflict, Forbidden
from casewise.domain.handles import Party
from casewise.domain.phrases import Phrase
from casewise.domain.types import Words, words
from casewise.facts.rows import Facts

Work = Callable[[Run], None]
CONTINUE = words(
    "上一条回答中断了。请从中断处接着写，不要重复已写的内容。",
    "Your last answer was cut off. Go on without repeating it.",
)
CONTINUE_REPORT = words(
    "上一条回答中断了。请从中断处接着写，不要重复已写的内容；没有写完的 insight 围栏请完整重写。",
    "Your last answer was cut off. Go on without repeating it, but write an unfinished insight fence again, whole.",
)
NO_MODEL = Phrase("models.none_configured")
CHARACTERS_PER_TOKEN = 8
"""Generous: old tool results are read whole and cut afterwards."""


@dataclass(frozen=True)
class SessionKind:
    """How one kind of session runs."""

    check: Check
    question_type: MessageType
    first_round: Words | None = None
    without_model: Work | None = None


def _state(ref: SessionRef) -> dict[str, Any]:
    sql = Keyed(f"""
        select s.agent_row_id, s.model_id, s.model_name, s.language, s.sys_prompt, s.guests, s.equipped, s.plans,
               s.last_seq, s.last_row, s.status, s.lease_until < now() as expired, s.turn, {OPEN} as approval,
               last.status as last_status, last.message_type as last_type, last.content_type as last_content,
               case when s.turn is not null then last.content end as paused_text,
               (select id from {ref.store.message} where {ITS} and role = 'assistant' and message_type = 'first_round'
                order by seq limit 1) as first_answer
        from (select * from {ref.store.session} where {THIS}) s
        left join lateral (select * from {ref.store.message} where {ITS} and seq = s.last_seq) last on true
    """)
    rows = ref.rows(sql)
    if rows and rows[0]["expired"]:
        free_expired(ref.case, ref.store)
        rows = ref.rows(sql)
    if not rows:
        raise Forbidden(Phrase("sessions.no_such_session"))
    if rows[0]["status"] == "STREAMING":
        raise busy()
    if rows[0]["status"] == "ARCHIVED":
        raise Conflict(Phrase("sessions.archived"), code="ARCHIVED")
    return rows[0]


def _question(
    ref: SessionRef, session_kind: SessionKind, state: dict[str, Any], message: str, guests: list[Party]
) -> Draft:
    kind, metadata = session_kind.question_type, None if message else {"injected": True}
    if message:
        (asked,) = redact(ref.case, [message], guests)
    elif state["last_status"] == "INTERRUPTED":
        asked = message = (CONTINUE_REPORT if session_kind.first_round else CONTINUE).say(state["language"])
        if state["last_type"] == "first_round" and state["last_content"] != "insight":
            kind = "first_round"
    elif session_kind.first_round and not state["first_answer"]:
        asked = message = session_kind.first_round.say(state["language"])
        kind = "first_round"
    else:
        raise Conflict(Phrase("sessions.nothing_to_continue"), code="NOTHING_TO_RUN")
    reply_to = state["first_answer"] if kind == "followup" else None
    return Draft("user", message, kind, [{"role": "user", "content": asked}], reply_to, metadata=metadata)


def _paused_turn(state: dict[str, Any], approval: Approval) -> Turn:
    turn = Turn(**state["turn"])
    if approval.status != "PENDING":
        turn.approvals.append(approval.model_dump(include=set(DecidedCall.model_fields)))
    return turn


def _abandon(ref: SessionRef, state: dict[str, Any], approval: Approval) -> None:
    turn = _paused_turn(state, approval)
    abandoned = {"error": "abandoned", "message": Phrase("refusals.abandoned").say(ref.case.language)}
    for call in turn.open_calls():
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        turn.give_up({"id": call["id"], "name": name, "input": from_json(arguments)}, abandoned)
    abandon(
        ref, approval, turn.as_message(state["paused_text"], "", "INTERRUPTED", "approval abandoned", ref.case.language)
    )


def _resumed(state: dict[str, Any], approval: Approval) -> Turn:
    if approval.status == "PENDING":
        raise Conflict(Phrase("sessions.awaiting_approval"), code="APPROVAL_PENDING")
    turn = _paused_turn(state, approval)
    if approval.status == "APPROVED":
        call = {"id": approval.call_id, "name": approval.name, "input": approval.input}
        turn.approved = call | {"approvedBy": approval.decided_by}
    return turn


def _assembly(ref: SessionRef, state: dict[str, Any]) -> Assembly:
    kept = (state["model_id"], state["model_name"]) if state["model_name"] else None
    assembly = assemble(ref.case, state["agent_row_id"], kept=kept).present()
    if assembly.owner_id not in (None, ref.case.user.id):
        raise Forbidden(Phrase("sessions.agent_of_another_user"))
    return assembly


def open_run(
    ref: SessionRef, session_kind: SessionKind, message: str | None, sink: Sink, deadline: float
) -> Callable[[], None]:
    """Raises the caller's errors before any event is sent. Calling the result conducts the run."""
    state, message = _state(ref), (message or "").strip()
    guests = [Party.model_validate(guest) for guest in state["guests"]]
    approval = Approval.model_validate(state["approval"]) if state["approval"] else None
    decided = None if message else approval
    assembly = _assembly(ref, state)
    endpoint = assembly.endpoint()
    if decided:
        question, turn = None, _resumed(state, decided)
    else:
        question = _question(ref, session_kind, state, message, guests)
        turn = Turn(question.message_type, question.reply_to, endpoint.model if endpoint else None)
    if endpoint:
        if turn.saw_text and not endpoint.reads_text:
            raise Conflict(Phrase("privacy.text_withdrawn"), code="TEXT_WITHDRAWN")
        if approval and question:
            _abandon(ref, state, approval)
        # A resumed turn has its own message in its transcript.
        through = state["last_seq"] - (question is None)
        size, reads_text = endpoint.window * CHARACTERS_PER_TOKEN, endpoint.reads_text
        history, saw_text = messages.history(ref, size, through, reads_text=reads_text) if through else ([], False)
        turn.saw_text |= saw_text
        earlier = [{"role": "system", "content": state["sys_prompt"]}, *history]
        earlier += question.transcript if question else []

        def work(run: Run) -> None:
            if decided:
                run.replay(state["paused_text"])
            Loop(run, assembly, endpoint, earlier, session_kind.check).converse(plans=state["plans"], decided=decided)

        chosen: Work = work
    elif session_kind.without_model and turn.message_type == "first_round" and not approval:
        chosen = session_kind.without_model
    else:
        raise CallerError(NO_MODEL, code="NO_MODEL")
    if question:
        lease = Lease.take(ref, state["last_seq"], question, turn, assembly.model.card_id if assembly.model else 0)
    else:
        assert decided
        lease = Lease.resume(ref, decided, turn, state["paused_text"])
    run = Run(lease, turn, Facts(ref, state["last_row"], guests), sink, state["language"], deadline, state["equipped"])
    return lambda: run.conduct(chosen)
