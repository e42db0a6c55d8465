"""A session's messages."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from pydantic import Field
from pydantic_core import from_json, to_json

from casewise.db.scope import CaseScope, Keyed, Statement
from casewise.db.sessions import ITS, THIS, SessionRef, Store, missing
from casewise.domain.errors import NotFound
from casewise.domain.facts import Source
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, Model, new_id
from casewise.infra.paging import Page, PageRequest

MessageType = Literal["chat", "first_round", "followup"]
Status = Literal["DONE", "INTERRUPTED", "AWAITING_APPROVAL"]


class DecidedCall(Model):
    call_id: str
    name: str
    status: Literal["APPROVED", "REJECTED", "EXPIRED"]
    decided_by: str | None


class Citation(Model):
    text: str = Field(description="The server's sentence for figures in the answer")
    source: Source | None = Field(description="Opens the records at /cases/{id}/evidence. Null where there are none")


class Message(Model):
    id: Id
    session_id: Id
    seq: int
    role: Literal["user", "assistant", "system"]
    content: str
    content_type: Literal["text", "insight"]
    message_type: MessageType
    status: Status
    token_count: int
    reply_to_message_id: Id | None
    starred: bool
    injected: bool = Field(description="The server wrote it in the user's place, to start or continue an answer")
    illustrated: bool = Field(description="Its trace holds a plan, a chart or a graph")
    approvals: list[DecidedCall] = Field(description="Who approved or rejected its calls")
    citations: list[Citation]
    create_at: datetime


LISTED = """
    id, session_id, seq, role, content, content_type, message_type, status, token_count, reply_to_message_id, starred,
    illustrated, approvals, citations, create_at,
    role = 'user' and metadata ->> 'injected' is not null as injected
"""
JSON_FIELDS = ("metadata", "tool_events", "report", "approvals", "citations", "history")
WITHHELD = [{"role": "assistant", "content": "(This answer is left out, as it used text that you may not read.)"}]


@dataclass
class Draft:
    role: Literal["user", "assistant"]
    content: str
    message_type: MessageType
    transcript: list[dict[str, Any]]
    reply_to: int | None = None
    status: Status = "DONE"
    tokens: int = 0
    metadata: dict[str, Any] | None = None
    tool_events: list[dict[str, Any]] | None = None
    report: dict[str, Any] | None = None
    illustrated: bool = False
    approvals: list[dict[str, Any]] = field(default_factory=list)
    saw_text: bool = False
    citations: list[dict[str, Any]] = field(default_factory=list)
    history: list[dict[str, Any]] | None = None
    """What later turns are given of it, where that is not its transcript."""
    id: int = field(default_factory=new_id)
    resumed: bool = False
    """The message is stored already, as it stood when its run paused for an approval."""


def as_json(value: Any) -> str | None:
    return None if value is None else to_json(value).decode()


def append(ref: SessionRef, draft: Draft, *, when: str = "true", also: str = "", **params: Any) -> Statement:
    """One statement that takes the next `seq`, counts the message and inserts it, `when` the session's row allows.

    A resumed draft takes the place of its earlier self instead.
    `also` has further assignments to that row. The statement answers with the row's lease token, or with nothing.
    """
    transcript = as_json(draft.transcript) or ""
    if draft.resumed:
        it = f"{ITS} and id = %(id)s"
        counts = f"total_tokens = total_tokens + %(tokens)s - (select token_count from {ref.store.message} where {it})"
        write = f"""
            update {ref.store.message}
            set content = %(content)s, content_type = %(content_type)s, metadata = %(metadata)s::jsonb,
                tool_events = %(tool_events)s::jsonb, output_json = %(report)s::jsonb, status = %(status)s,
                transcript = %(transcript)s::json, transcript_size = %(size)s, token_count = %(tokens)s,
                illustrated = %(illustrated)s, approvals = %(approvals)s::jsonb, saw_text = %(saw_text)s,
                citations = %(citations)s::jsonb, history = %(history)s::json
            where {it} and exists (select from counted)
        """
    else:
        counts = "last_seq = last_seq + 1, message_count = message_count + 1, total_tokens = total_tokens + %(tokens)s"
        write = f"""
            insert into {ref.store.message} (
                id, session_id, case_id, seq, role, content, content_type, message_type, metadata, tool_events,
                output_json, transcript, transcript_size, token_count, reply_to_message_id, status, illustrated,
                saw_text, citations, history
            )
            select %(id)s, %(session)s, %(case_id)s, last_seq, %(role)s, %(content)s, %(content_type)s,
                   %(message_type)s, %(metadata)s::jsonb, %(tool_events)s::jsonb, %(report)s::jsonb,
                   %(transcript)s::json, %(size)s, %(tokens)s, %(reply_to)s, %(status)s, %(illustrated)s, %(saw_text)s,
                   %(citations)s::jsonb, %(history)s::json
            from counted
        """
    sql = Keyed(f"""
        with counted as (
            update {ref.store.session}
            set {counts}, last_message_at = now(), update_at = now() {"," if also else ""} {also}
            where {THIS} and {when}
            returning last_seq, lease_token
        ), stored as ({write})
        select lease_token from counted
    """)
    return sql, {
        **vars(draft),
        **{name: as_json(getattr(draft, name)) for name in JSON_FIELDS},
        "transcript": transcript,
        "size": len(transcript),
        "content_type": "insight" if draft.report else "text",
        "session": ref.id,
        **params,
    }


def newest_first(ref: SessionRef, page: PageRequest) -> Page[Message]:
    # `seq` has no gaps, so a page is a range of it, and one count serves both the total and the range.
    sql = Keyed(f"""
        select last_seq, found.* from (select last_seq from {ref.store.session} where {THIS}) as counted
        left join lateral (
            select {LISTED} from {ref.store.message}
            where {ITS} and seq between last_seq - %(past)s::bigint + 1 and last_seq - %(skip)s::bigint offset 0
        ) as found on true
        order by seq desc
    """)
    found = ref.rows(sql, skip=page.offset, past=page.offset + page.size)
    if not found:
        raise missing()
    rows, total = [row for row in found if row["seq"]], found[0]["last_seq"]
    return Page.of([Message.model_validate(row) for row in rows], total, page)


def history(ref: SessionRef, characters: int, last_seq: int, *, reads_text: bool) -> tuple[list[dict[str, Any]], bool]:
    """What the model saw and wrote, oldest first, back to about this much text and starting with a question.

    An answer that saw text which this model may not have is left out whole, since its own words can quote that text.
    The second value says whether what remains saw any.
    """
    (found,) = ref.rows(
        Keyed(f"""
        select json_agg(case when withheld then %(withheld)s::json else transcript end order by seq)::text as turns,
               coalesce(bool_or(saw_text and not withheld), false) as saw_text
        from (
            select seq, coalesce(history, transcript) as transcript, saw_text,
                   saw_file_names or saw_text and not %(reads_text)s as withheld,
                   sum(transcript_size) over (order by seq desc) - transcript_size as later
            from {ref.store.message} where {ITS} and seq between %(last)s - 999 and %(last)s
        ) as sized
        where later < %(characters)s
        """),
        characters=characters,
        last=last_seq,
        reads_text=reads_text,
        withheld=as_json(WITHHELD),
    )
    messages = [message for transcript in from_json(found["turns"] or "[]") for message in transcript]
    first = next((at for at, message in enumerate(messages) if message["role"] == "user"), len(messages))
    return messages[first:], found["saw_text"]


def _found(row: dict[str, Any] | None) -> dict[str, Any]:
    if row is None:
        raise NotFound(Phrase("sessions.no_such_message"))
    return row


def whole(case: CaseScope, store: Store, message_id: int) -> dict[str, Any]:
    """With the large columns."""
    sql = f"select * from {store.message} where case_id = %(case_id)s and id = %(id)s"
    return _found(case.row(sql, id=message_id))


def star(case: CaseScope, store: Store, message_id: int, starred: bool) -> Message:
    sql = f"update {store.message} set starred = %(on)s where case_id = %(case_id)s and id = %(id)s returning {LISTED}"
    return Message.model_validate(_found(case.row(sql, id=message_id, on=starred)))
