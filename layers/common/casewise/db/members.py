"""Who may open a case. One of them is always somebody who has signed in."""

from datetime import datetime

from casewise.db.scope import CaseScope
from casewise.domain.errors import Conflict, NotFound
from casewise.domain.phrases import Phrase
from casewise.domain.types import Model


class Member(Model):
    """A program may add an id before its owner first signs in. Until then `signedIn` is false."""

    user_id: str
    name: str
    username: str | None
    signed_in: bool
    create_at: datetime


def of_case(case: CaseScope) -> list[Member]:
    return case.models(
        Member,
        """
        select user_id, coalesce(name, user_id) as name, username, name is not null as signed_in, create_at
        from case_member left join named_user using (user_id)
        where case_id = %(case_id)s order by create_at, user_id
        """,
    )


def add(case: CaseScope, user_id: str) -> None:
    sql = "insert into case_member values (%(case_id)s, %(user)s) on conflict do nothing returning user_id"
    with case.transaction() as tx:
        if tx.rows(sql, user=user_id):
            tx.audit("member.add", member=user_id)


def remove(case: CaseScope, user_id: str) -> None:
    with case.transaction() as tx:
        # Locked, or two members could remove each other and leave the case to nobody.
        tx.rows("select from case_member where case_id = %(case_id)s order by user_id for update")
        current = of_case(tx)
        if not any(member.user_id == user_id for member in current):
            raise NotFound(Phrase("members.not_a_member"))
        if not any(member.signed_in and member.user_id != user_id for member in current):
            raise Conflict(Phrase("members.last_member"), code="LAST_MEMBER")
        tx.rows("delete from case_member where case_id = %(case_id)s and user_id = %(user)s", user=user_id)
        tx.audit("member.remove", member=user_id)
