"""A case's people, numbers and accounts, and an analyst's corrections to them."""

from typing import Annotated, Literal

from pydantic import Field

from casewise.api.routing import Router
from casewise.db.parties import describe
from casewise.db.scope import CaseScope
from casewise.domain.errors import CallerError
from casewise.domain.handles import Handle, Party, fold, number_in, person_handle, phone_handle
from casewise.domain.types import Input, Model, Name, Page, PageRequest, Tag
from casewise.imports.cells import name_in
from casewise.imports.locks import changing

router = Router()
PARTIES = """
    select 'person' as kind, no, '[P' || no || ']' as handle, name, null as number, no as person_no, tag from person
    where case_id = %(case_id)s and name is not null
    union all
    select 'phone', no, '[N' || no || ']', name, number, person_no, tag from party where case_id = %(case_id)s
    union all
    select 'account', a.no, '[A' || a.no || ']', p.name, a.number, p.no, p.tag
    from account a left join person p on p.case_id = a.case_id and p.no = a.person_no where a.case_id = %(case_id)s
"""
SELECT = f"select *, '[P' || person_no || ']' as person from ({PARTIES}) parties"


class PartyQuery(PageRequest):
    search: Annotated[str, Field(max_length=128)] = Field(default="", description="Part of a name or number; a handle.")
    kind: Literal["person", "phone", "account"] | None = None
    tag: Tag | None = None


class Relation(Model):
    label: str
    other: Party
    declared_by_other: bool = Field(description="The row was the other person's, so the label describes this one.")


class ShortNumber(Model):
    short: Party
    full: Party
    owner: Party | None = Field(description="Whose records it holds in. Null for all.")


class PartyDetail(Party):
    phones: list[Party]
    accounts: list[Party]
    relations: list[Relation]
    short_numbers: list[ShortNumber]


class PartyChange(Input):
    """A field that is left out stays as it is. Null clears it."""

    name: Name | None = None
    tag: Tag | None = None


class Joining(Input):
    handles: Annotated[list[Handle], Field(min_length=2, max_length=100)]
    name: Name | None = None


class Owner(Input):
    owner: Handle | None = Field(default=None, description="The own number in whose records it holds. Null for all.")


class FullNumber(Owner):
    number: Name


def _detail(case: CaseScope, handle: str) -> PartyDetail:
    from casewise.imports.editing import find

    party = find(case, handle)
    person = {"person": number_in(party.person) if party.person else None}
    held, relations, shorts = case.batch(
        (f"{SELECT} where kind <> 'person' and person_no = %(person)s order by no", person),
        (
            "select distinct person_no, other_no, label from relation"
            " where case_id = %(case_id)s and %(person)s in (person_no, other_no) order by 1, 2, 3",
            person,
        ),
        (
            "select short_no, full_no, own_no from short_number"
            " where case_id = %(case_id)s and %(no)s in (short_no, full_no) order by 1, 3",
            {"no": number_in(handle) if handle[1] == "N" else 0},
        ),
    )
    people = [person_handle(row[end]) for row in relations for end in ("person_no", "other_no")]
    known = describe(case, [*people, *(phone_handle(no) for row in shorts for no in row.values() if no)])
    return PartyDetail(
        **dict(party),
        phones=[Party.model_validate(row) for row in held if row["kind"] == "phone"],
        accounts=[Party.model_validate(row) for row in held if row["kind"] == "account"],
        relations=[
            Relation(
                label=row["label"],
                declared_by_other=(theirs := row["person_no"] != person["person"]),
                other=known[person_handle(row["person_no" if theirs else "other_no"])],
            )
            for row in relations
        ],
        short_numbers=[
            ShortNumber(
                short=known[phone_handle(row["short_no"])],
                full=known[phone_handle(row["full_no"])],
                owner=known.get(phone_handle(row["own_no"])),
            )
            for row in shorts
        ],
    )


def _canonical(case: CaseScope, field: str, text: str) -> str:
    from casewise.imports.phones import number_in as read

    try:
        return read(text, case.region)
    except ValueError as error:
        raise CallerError(f"{field}: {error}.") from None


def _name(text: str | None) -> str | None:
    if text is not None and not name_in(text):
        raise CallerError("name: this is a placeholder or a number, not a name.")
    return text and name_in(text)


@router.get("/cases/{case_id}/parties")
def list_parties(case: CaseScope, query: PartyQuery) -> Page[Party]:
    text = query.search.strip()
    with case.transaction() as tx:
        tx.connection.execute("set local enable_nestloop = off")
        tx.audit("parties.read")
        return tx.page(
            Party,
            query,
            f"""
            {SELECT}
            where kind = coalesce(%(kind)s, kind) and (%(tag)s::text is null or tag = %(tag)s) and (
                %(text)s = '' or btrim(handle, '[]') = upper(btrim(%(text)s, '[]')) or strpos(number, %(text)s) > 0
                or strpos(number, nullif(%(number)s, '')) > 0 or (name is not null and person_no in (
                    select person_no from known_name where case_id = %(case_id)s and strpos(folded, %(folded)s) > 0
                ))
            )
            order by kind = 'account', kind, no
            """,
            kind=query.kind,
            tag=query.tag,
            text=text,
            number=_canonical(case, "search", text[:64]),
            folded=fold(text),
        )


@router.get("/cases/{case_id}/parties/{handle}")
def read_party(case: CaseScope, handle: Handle) -> PartyDetail:
    detail = _detail(case, handle)
    case.audit("party.read", handle=handle)
    return detail


@router.patch("/cases/{case_id}/parties/{handle}")
def change_party(case: CaseScope, handle: Handle, body: PartyChange) -> PartyDetail:
    from casewise.imports import editing

    with changing(case) as tx:
        if "name" in body.model_fields_set:
            editing.rename(tx, handle, _name(body.name))
        if "tag" in body.model_fields_set:
            editing.tag(tx, handle, body.tag)
        tx.audit("party.change", handle=handle, fields=sorted(body.model_fields_set))
    return _detail(case, handle)


@router.post("/cases/{case_id}/parties/join")
def join_parties(case: CaseScope, body: Joining) -> PartyDetail:
    from casewise.imports import editing

    with changing(case) as tx:
        person = person_handle(editing.join(tx, body.handles))
        if body.name:
            editing.rename(tx, person, _name(body.name))
        tx.audit("party.join", handles=body.handles)
    return _detail(case, person)


@router.post("/cases/{case_id}/parties/{handle}/part")
def part_number(case: CaseScope, handle: Handle) -> PartyDetail:
    from casewise.imports import editing

    with changing(case) as tx:
        editing.part(tx, handle)
        tx.audit("party.part", handle=handle)
    return _detail(case, handle)


def _map(case: CaseScope, handle: str, number: str | None, owner: str | None) -> PartyDetail:
    from casewise.imports import editing

    with changing(case) as tx:
        editing.set_full_number(tx, handle, number, owner)
        tx.audit("party.map" if number else "party.unmap", handle=handle, owner=owner)
    return _detail(case, handle)


@router.put("/cases/{case_id}/parties/{handle}/full-number")
def map_short_number(case: CaseScope, handle: Handle, body: FullNumber) -> PartyDetail:
    number = _canonical(case, "number", body.number)
    if not number.removeprefix("+").isdigit():
        raise CallerError("number: not a phone number.")
    return _map(case, handle, number, body.owner)


@router.delete("/cases/{case_id}/parties/{handle}/full-number")
def unmap_short_number(case: CaseScope, handle: Handle, query: Owner) -> PartyDetail:
    return _map(case, handle, None, query.owner)
