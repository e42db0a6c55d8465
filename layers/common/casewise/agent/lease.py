"""The lease: one run at a time on a session, and no write from a run that has lost it."""

import time
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from casewise.agent.turn import Turn
from casewise.db import messages
from casewise.db.messages import Draft, as_json
from casewise.db.scope import CaseScope
from casewise.db.sessions import THIS, SessionRef, Store
from casewise.domain.errors import Conflict, RunFailure, Unavailable
from casewise.domain.settings import settings

T = TypeVar("T")
EXPIRY = "now() + make_interval(secs => %(lease_seconds)s)"
HELD = "status = 'STREAMING' and lease_token = %(token)s"
RELEASE = "status = 'ACTIVE', lease_until = null, cancelled = false, turn = null, partial = '', partial_raw = ''"
OUTAGE_SECONDS = 5.0
"""How long a run waits for a database that is restarting."""


def busy() -> Conflict:
    return Conflict("This analysis is already running.", code="RUN_IN_PROGRESS")


def lost() -> RunFailure:
    return RunFailure("LEASE_LOST", "The session was deleted or taken over, so this answer was not stored.")


@dataclass(frozen=True)
class Lease:
    ref: SessionRef
    token: int

    @classmethod
    def take(cls, ref: SessionRef, seen_seq: int, question: Draft, turn: Turn) -> "Lease":
        """Stores the question in the same statement. It fails if anything was said since the caller looked."""
        taken, _ = ref.case.batch(
            messages.append(
                ref,
                question,
                when="status = 'ACTIVE' and last_seq = %(seen)s",
                also=f"status = 'STREAMING', lease_token = lease_token + 1, lease_until = {EXPIRY},"
                " turn = %(turn)s::json, model_name = coalesce(model_name, %(model)s)",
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

    def renew(self, partial: tuple[str, str] | None) -> bool | None:
        """Whether the run was cancelled, or None once the lease is lost. `partial` is the shown and the raw text."""
        case = copy(self.ref.case)
        case.lane = "heartbeats"
        shown, raw = partial or (None, None)
        rows = replace(self.ref, case=case).rows(
            f"""
            update {self.ref.store.session}
            set lease_until = {EXPIRY}, partial = coalesce(%(shown)s, partial),
                partial_raw = coalesce(%(raw)s, partial_raw)
            where {THIS} and {HELD} returning cancelled
            """,
            token=self.token,
            lease_seconds=settings().lease_seconds,
            shown=shown,
            raw=raw,
        )
        return rows[0]["cancelled"] if rows else None

    def save(self, turn: Turn, partial: tuple[str, str], facts: list[str], last_row: int, equipped: Any) -> None:
        """A second attempt may store `facts` twice, which is harmless: rows are known by their ids."""
        sql = f"""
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
        """
        params = {"turn": as_json(turn), "shown": partial[0], "raw": partial[1], "facts": facts, "token": self.token}
        if not _patiently(lambda: self.ref.rows(sql, last_row=last_row, equipped=equipped, **params)):
            raise lost()

    def finish(self, answer: Draft) -> None:
        """Stores the answer and frees the session."""
        # The look-up covers an attempt that committed just before its connection broke.
        sql = f"select id from {self.ref.store.message} where case_id = %(case_id)s and id = %(id)s"
        statements = (
            messages.append(self.ref, answer, when=HELD, also=RELEASE, token=self.token),
            (sql, {"id": answer.id}),
        )
        if not _patiently(lambda: self.ref.case.batch(*statements))[1]:
            raise lost()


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
        f"select id, lease_token, turn, partial, partial_raw from {store.session}"
        " where case_id = %(case_id)s and lease_until < now()"
    )
    freed = 0
    for row in expired:
        answer = Turn(**row["turn"]).as_message(row["partial"], row["partial_raw"], "INTERRUPTED", "lease expired")
        ref, when = SessionRef(case, store, row["id"]), f"{HELD} and lease_until < now()"
        freed += len(case.batch(messages.append(ref, answer, when=when, also=RELEASE, token=row["lease_token"]))[0])
    return freed
