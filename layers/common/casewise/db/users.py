"""The people who have signed in. Everything else stores a user's id, and finds the name here."""

from collections.abc import Iterable

from pydantic import Field

from casewise.db.scope import Db
from casewise.domain.types import Model
from casewise.infra.paging import Page, PageRequest


class NamedUser(Model):
    user_id: str
    name: str
    username: str | None


class UserQuery(PageRequest):
    text: str = Field(default="", max_length=128, description="Part of a name or a user name")
    ids: list[str] = Field(default=[], max_length=100)


def remember(db: Db, user_id: str, name: str | None, username: str | None) -> None:
    """A token without names, such as a script's, keeps those that are known."""
    db.rows(
        """
        insert into app_user as known values (%(id)s, %(name)s, %(username)s)
        on conflict (user_id) do update
        set name = coalesce(excluded.name, known.name), username = coalesce(excluded.username, known.username)
        """,
        id=user_id,
        name=name,
        username=username,
    )


def find(query: UserQuery) -> Page[NamedUser]:
    return Db().page(
        NamedUser,
        query,
        """
        select * from named_user
        where strpos(lower(concat_ws(' ', name, username)), lower(%(text)s)) > 0
          and (cardinality(%(ids)s::text[]) = 0 or user_id = any(%(ids)s::text[]))
        order by lower(name), user_id
        """,
        text=query.text.strip(),
        ids=query.ids,
    )


def names(db: Db, ids: Iterable[str]) -> dict[str, str]:
    """Somebody who has never signed in is called by their id."""
    wanted = list(set(ids))
    found = db.rows("select user_id, name from named_user where user_id = any(%(ids)s::text[])", ids=wanted)
    return {user_id: user_id for user_id in wanted} | {row["user_id"]: row["name"] for row in found}
