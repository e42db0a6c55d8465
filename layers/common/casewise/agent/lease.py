"""The lease: one run at a time on a session, and no write from a run that has lost it."""

import time
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from casewise.agent.approvals import UNTIL, Approval
from casewise.agent.turn import Turn, outcome_unknown
from casewise.catalog import call_log
from casewise.db import messages
from casewise.db.messages import Draft, as_json
from casewise.db.scope import UNHURRIED, CaseScope, Keyed
from casewise.db.sessions import THIS, SessionRef, Store
from casewise.domain.errors import Conflict, RunFailure, Unavailable
from casewise.domain.phrases import Phrase
from casewise.domain.types import User, words
from casewise.infra.settings import settings

T = TypeVar("T")
EXPIRY = "now() + make_interval(secs => %(lease_seconds)s)"
HELD = "status = 'STREAMING' and lease_token = %(token)s"
TAKE = f"status = 'STREAMING', lease_token = lease_token + 1, lease_until = {EXPIRY}, turn = %(turn)s::json"
FREE = "status = 'ACTIVE', lease_until = null, cancelled = false, partial = '', partial_raw = ''"
RELEASE = f"{FREE}, turn = null"
PAUSE = f"{FREE}, turn = %(turn)s::json, approval = %(approval)s::jsonb, approval_until = {UNTIL}"
PAUSED = "status = 'ACTIVE' and approval_until is not null and approval ->> 'id' = %(approval_id)s"
IN_DOUBT = words(
    "（已批准的调用 {} 中途中断，无法确定是否已执行。）",
    "(The approved call {} was cut off. Whether it ran is unknown.)",
)
OUTAGE_SECONDS = 5.0
"""How long a run waits for a database that is restarting."""


def busy() -> Conflict:
    return Conflict(Phrase("sessions.already_running"), code="RUN_IN_PROGRESS")


def lost() -> RunFailure:
    return RunFailure("LEASE_LOST", Phrase("sessions.lease_lost"))


@dataclass(frozen=True)
class Lease:
    ref: SessionRef
    token: int

    @classmethod
    def take(cls, ref: SessionRef, seen_seq: int, question: Draft, turn: Turn, card_id: int) -> "Lease":
        """Stores the question in the same statement. It fails if anything was said since the caller looked."""
        taken, _ = ref.case.batch(
            messages.append(
                ref,
                question,
                when="status = 'ACTIVE' and last_seq = %(seen)s",
                also=f"{TAKE}, model_id = %(card)s, model_name = coalesce(model_name, %(model)s)",
                card=card_id,
                seen=seen_seq,
                turn=as_json(turn),
                model=turn.model,
                lease_seconds=settings().lease_seconds,
            ),
            ref.case.audit_statement("analysis.run", session=str(ref.id)),
        )
        if not taken:
            raise busy()
        return cls(ref, taken[0]["lease_token"])

    @classmethod
    def resume(cls, ref: SessionRef, approval: Approval, turn: Turn, content: str) -> "Lease":
        """Uses the approval up in the same statement, so that no second run can act on it."""
        params = {"turn": as_json(turn), "content": content, "lease_seconds": settings().lease_seconds}
        taken, _ = ref.case.batch(
            (
                f"update {ref.store.session} set {TAKE}, partial = %(content)s, approval_until = null"
                f" where {THIS} and {PAUSED} returning lease_token",
                params | {"session": ref.id, "approval_id": str(approval.id)},
            ),
            ref.case.audit_statement("analysis.resume", session=str(ref.id)),
        )
        if not taken:
            raise busy()
        return cls(ref, taken[0]["lease_token"])

    def renew(self, partial: tuple[str, str] | None) -> bool | None:
        """Whether the run was cancelled, or None once the lease is lost. `partial` is the shown and the raw text."""
        case = copy(self.ref.case)
        case.lane = "heartbeats"
        shown, raw = partial or (None, None)
        rows = replace(self.ref, case=case).rows(
            Keyed(f"""
            update {self.ref.store.session}
            set lease_until = {EXPIRY}, partial = coalesce(%(shown)s, partial),
                partial_raw = coalesce(%(raw)s, partial_raw)
            where {THIS} and {HELD} returning cancelled
            """),
            token=self.token,
            lease_seconds=settings().lease_seconds,
            shown=shown,
            raw=raw,
        )
        return rows[0]["cancelled"] if rows else None

    def save(self, turn: Turn, partial: tuple[str, str], facts: list[str], last_row: int, equipped: Any) -> None:
        """A second attempt may store `facts` twice, which is harmless: rows are known by their ids."""
        sql = Keyed(f"""
            with saved as (
                update {self.ref.store.session}
                set turn = %(turn)s::json, partial = %(shown)s, partial_raw = %(raw)s, last_row = %(last_row)s,
                    equipped = %(equipped)s
                where {THIS} and {HELD} returning case_id, id
            ), added as (
                insert into {self.ref.store.fact} (case_id, session_id, body)
                select case_id, id, unnest(%(facts)b::text[])::json from saved
            )
            select id from saved
        """)
        params = {"turn": as_json(turn), "shown": partial[0], "raw": partial[1], "facts": facts, "token": self.token}
        save = sql, params | {"session": self.ref.id, "last_row": last_row, "equipped": equipped}
        # A round's calls are worth nothing until their results are saved.
        only_calls = turn.transcript and turn.transcript[-1].get("tool_calls") and not (facts or turn.report)
        statements = [UNHURRIED, save] if only_calls else [save]
        if not _patiently(lambda: self.ref.case.batch(*statements))[-1]:
            raise lost()

    def finish(self, answer: Draft, paused: tuple[Turn, Approval] | None = None) -> None:
        """Stores the answer and frees the session. A paused turn stays in its row, with what it waits for."""
        params: dict[str, Any] = {"also": RELEASE}
        if paused:
            params = {"also": PAUSE, "turn": as_json(replace(paused[0], message_id=answer.id))}
            params |= {"approval": as_json(paused[1]), "approval_seconds": settings().approval_seconds}
        write = messages.append(self.ref, answer, when=HELD, token=self.token, **params)
        # The look-up covers an attempt that committed just before its connection broke.
        sql = Keyed(f"""
            select id from {self.ref.store.message}
            where case_id = %(case_id)s and id = %(id)s and status = %(status)s and transcript_size = %(size)s
        """)
        statements = write, (sql, write[1])
        if not _patiently(lambda: self.ref.case.batch(*statements))[1]:
            raise lost()


def abandon(ref: SessionRef, approval: Approval, answer: Draft) -> None:
    """Ends a paused turn with this answer, unless a run has resumed it meanwhile."""
    also = "turn = null, approval_until = null"
    if not ref.case.batch(messages.append(ref, answer, when=PAUSED, also=also, approval_id=str(approval.id)))[0]:
        raise busy()


def _patiently(write: Callable[[], T]) -> T:
    give_up = time.monotonic() + OUTAGE_SECONDS
    while True:
        try:
            return write()
        except Unavailable:
            if time.monotonic() > give_up:
                raise
            time.sleep(0.25)


def free_expired(case: CaseScope, store: Store) -> int:
    """Stores what dead runs had written as INTERRUPTED messages, and gives how many sessions that freed."""
    expired = case.rows(
        Keyed(f"""
        select id, agent_row_id, language, lease_token, turn, partial, partial_raw from {store.session}
        where case_id = %(case_id)s and lease_until < now()
        """)
    )
    freed = 0
    for row in expired:
        turn, content = Turn(**row["turn"]), row["partial"]
        if doubt := turn.approved:
            content = f"{content}\n\n{IN_DOUBT.say(row['language']).format(doubt['name'])}".lstrip()
        answer = turn.as_message(content, row["partial_raw"], "INTERRUPTED", "lease expired", row["language"])
        ref, when = SessionRef(case, store, row["id"]), f"{HELD} and lease_until < now()"
        if not case.batch(messages.append(ref, answer, when=when, also=RELEASE, token=row["lease_token"]))[0]:
            continue
        freed += 1
        if doubt:
            unknown = outcome_unknown(row["language"])
            call, end = (doubt["name"], as_json(doubt["input"]) or ""), (unknown["error"], as_json(unknown) or "")
            call_log.record(CaseScope(case.id, User(doubt["approvedBy"])), row["agent_row_id"], ref.id, call, end, 0)
    return freed
