"""The caller, the people who have signed in, and a case's members."""

from casewise.api.routing import Router
from casewise.db import members, users
from casewise.db.members import Member
from casewise.db.scope import CaseScope, Db
from casewise.db.users import NamedUser, UserQuery
from casewise.domain.types import Input, Model, Name, User
from casewise.infra.paging import Page

router = Router()


class NewMember(Input):
    user_id: Name


class Me(Model):
    user_id: str
    name: str
    admin: bool


@router.get("/me")
def who_am_i(user: User) -> Me:
    return Me(user_id=user.id, name=users.names(Db(), [user.id])[user.id], admin=user.admin)


@router.get("/users")
def list_users(user: User, query: UserQuery) -> Page[NamedUser]:
    return users.find(query)


@router.get("/cases/{case_id}/members")
def list_members(case: CaseScope) -> list[Member]:
    return members.of_case(case)


@router.post("/cases/{case_id}/members")
def add_member(case: CaseScope, body: NewMember) -> list[Member]:
    members.add(case, body.user_id)
    return members.of_case(case)


@router.delete("/cases/{case_id}/members/{user_id}")
def remove_member(case: CaseScope, user_id: Name) -> None:
    members.remove(case, user_id)
