"""A case's people, numbers and accounts, and an analyst's corrections to them."""

import re
from typing import Annotated, Literal

from pydantic import Field

from casewise.api.routing import Router
from casewise.db.parties import describe
from casewise.db.scope import CaseScope
from casewise.domain.errors import CallerError
from casewise.domain.handles import Handle, Party, fold, number_in, person_handle, phone_handle
from casewise.domain.phrases import Phrase, phrase_of
from casewise.domain.types import Input, Model, Name, Tag
from casewise.imports.locks import changing
from casewise.imports.values.cells import name_in
from casewise.infra.paging import Page, PageRequest

router = Router()
KINDS = {"person": "P", "phone": "N", "account": "A"}
TAGGED = {
    "person": "(select case_id, no, null as number, no as person_no, tag from person where name is not null)",
    "phone": "party",
    "account": "(select a.*, tag from account a left join person p on p.case_id = a.case_id and p.no = a.person_no)",
}
MATCHING = """
    (no = %(no)s or strpos(number, %(text)s) > 0 or strpos(number, nullif(%(number)s, '')) > 0 or person_no in (
        select person_no from known_name k where case_id = %(case_id)s and strpos(folded, %(folded)s) > 0
        and exists (select from person where case_id = %(case_id)s and no = k.person_no and name is not null)
    ))
"""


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
        (
            """
            select '[N' || no || ']' as handle, no from phone where case_id = %(case_id)s and person_no = %(person)s
            union all
            select '[A' || no || ']', no from account where case_id = %(case_id)s and person_no = %(person)s order by no
            """,
            person,
        ),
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
    theirs = [row["handle"] for row in held]
    people = [person_handle(row[end]) for row in relations for end in ("person_no", "other_no")]
    known = describe(case, [*theirs, *people, *(phone_handle(no) for row in shorts for no in row.values() if no)])
    return PartyDetail(
        **dict(party),
        phones=[known[handle] for handle in theirs if handle[1] == "N"],
        accounts=[known[handle] for handle in theirs if handle[1] == "A"],
        relations=[
            Relation(
                label=row["label"],
                declared_by_other=(by_other := row["person_no"] != person["person"]),
                other=known[person_handle(row["person_no" if by_other else "other_no"])],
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
    from casewise.imports.values.phones import number_in as read

    try:
        return read(text, case.region)
    except ValueError as error:
        raise CallerError(Phrase("parties.bad_field", field=field, why=phrase_of(error))) from None


def _name(text: str | None) -> str | None:
    if text is not None and not name_in(text):
        raise CallerError(Phrase("parties.not_a_name"))
    return text and name_in(text)


@router.get("/cases/{case_id}/parties")
def list_parties(case: CaseScope, query: PartyQuery) -> Page[Party]:
    text = query.search.strip()
    asked = {"tag": query.tag, "text": text, "number": _canonical(case, "search", text[:64]), "folded": fold(text)}
    conditions = " and ".join(["case_id = %(case_id)s", *["tag = %(tag)s"] * bool(query.tag), *[MATCHING] * bool(text)])
    handle = re.fullmatch(r"([PNA])([0-9]{1,9})", text.strip("[]").upper())
    case.audit("parties.read")
    with case.transaction(snapshot=True) as tx:
        tx.connection.execute("set local enable_nestloop = off")
        total, shown = 0, list[str]()
        for kind in [query.kind] if query.kind else KINDS:
            # Only the numbers are listed, as a large case has over a hundred thousand parties.
            nos = tx.value(
                f"select array(select no from {TAGGED[kind]} as listed where {conditions})",
                no=int(handle[2]) if handle and handle[1] == KINDS[kind] else -1,
                **asked,
            )
            start, end = (max(edge - total, 0) for edge in (query.offset, query.offset + query.size))
            shown += [f"[{KINDS[kind]}{no}]" for no in sorted(nos)[start:end]]
            total += len(nos)
        tx.connection.execute("set local enable_nestloop to default")
        parties = describe(tx, shown)
    return Page.of([parties[handle] for handle in shown], total, query)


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
        raise CallerError(Phrase("parties.not_a_phone"))
    return _map(case, handle, number, body.owner)


@router.delete("/cases/{case_id}/parties/{handle}/full-number")
def unmap_short_number(case: CaseScope, handle: Handle, query: Owner) -> PartyDetail:
    return _map(case, handle, None, query.owner)
