"""What an analyst says about parties: names, tags, who holds which numbers, and what a short number stands for.

Each function runs inside `locks.changing`. An analyst's word outranks every file and outlasts every undo.
"""

from casewise.db.parties import describe
from casewise.db.rollup import blocks
from casewise.db.scope import CaseScope
from casewise.domain.errors import CallerError, Conflict, NotFound
from casewise.domain.handles import NO_NUMBER, Party, fold, number_in
from casewise.domain.phrases import Phrase
from casewise.domain.types import Tag
from casewise.imports import naming
from casewise.imports.naming import DECLARED, FORMER, HOLDABLE, RECORDED, TYPED, Holdable
from casewise.imports.staging import derive
from casewise.imports.values.phones import LONGEST_SHORT_NUMBER

TABLES: dict[str, Holdable] = {"N": "phone", "A": "account"}
CASE = "case_id = %(case_id)s"


def find(case: CaseScope, handle: str) -> Party:
    party = describe(case, [handle]).get(handle)
    if party is None or number_in(handle) == NO_NUMBER:
        raise NotFound(Phrase("parties.no_such_handle", handle=handle))
    return party


def _new_person(tx: CaseScope) -> int:
    no = naming.last_no(tx, "person") + 1
    tx.rows("insert into person (case_id, no) values (%(case_id)s, %(no)s)", no=no)
    return no


def _give(tx: CaseScope, handle: str, person: int) -> None:
    sql = f"update {TABLES[handle[1]]} set person_no = %(person)s, pinned = true where {CASE} and no = %(no)s"
    tx.rows(sql, person=person, no=number_in(handle))


def _settle(tx: CaseScope, handles: list[str], people: list[int]) -> None:
    phones, accounts = ([number_in(handle) for handle in handles if handle[1] == letter] for letter in "NA")
    derive(
        tx,
        "affected",
        "select * from unnest(%(phones)s::int[], %(accounts)s::int[], %(people)s::int[])"
        " as given (phone_no, account_no, person_no)",
        phones=phones,
        accounts=accounts,
        people=people,
    )
    naming.settle(tx)


def _vouch_for(tx: CaseScope, party: Party) -> int:
    """The party's person, made if need be, and tied to the number for good."""
    person = number_in(party.person) if party.person else _new_person(tx)
    if party.number is not None:
        _give(tx, party.handle, person)
    for table in HOLDABLE:
        tx.rows(
            f"""
            update {table} set pinned = true where {CASE} and person_no = %(person)s and no in (
                select {table}_no from name_claim where {CASE} and person_no = %(person)s and rank = {RECORDED}
            )
            """,
            person=person,
        )
    return person


def rename(tx: CaseScope, handle: str, name: str | None) -> None:
    """With no name, the files' name for the party stands again."""
    party = find(tx, handle)
    if not (name or party.person):
        return
    person = _vouch_for(tx, party)
    tx.rows(f"update name_claim set rank = {FORMER} where {CASE} and person_no = %(no)s and rank = {TYPED}", no=person)
    if name:
        tx.rows(
            "insert into name_claim (case_id, rank, person_no, name, folded)"
            f" values (%(case_id)s, {TYPED}, %(no)s, %(name)s, %(folded)s)",
            no=person,
            name=name,
            folded=fold(name),
        )
    _settle(tx, [handle], [person])


def tag(tx: CaseScope, handle: str, new: Tag | None) -> None:
    """A phone has a tag of its own. A person's tag covers their other phones and their accounts."""
    party = find(tx, handle)
    if handle[1] == "N":
        tx.rows(f"update phone set tag = %(tag)s where {CASE} and no = %(no)s", tag=new, no=number_in(handle))
        if new is None and (inherited := find(tx, handle)).person and find(tx, inherited.person).tag:
            raise Conflict(Phrase("parties.tag_inherited", person=inherited.person))
    elif new or party.person:
        sql = f"update person set tag = %(tag)s, tagged_by = 'analyst' where {CASE} and no = %(no)s"
        tx.rows(sql, tag=new, no=_vouch_for(tx, party))


def join(tx: CaseScope, handles: list[str]) -> int:
    """Gives the numbers, and all that the people hold, to the first named person among them."""
    parties = [find(tx, handle) for handle in handles]
    held = sorted((party for party in parties if party.person), key=lambda party: party.name is None)
    people = [number_in(party.person or "") for party in held]
    target = people[0] if people else _new_person(tx)
    whole = [target, *(number_in(handle) for handle in handles if handle[1] == "P")]
    for party in parties:
        if party.number is not None:
            _give(tx, party.handle, target)
    for table in HOLDABLE:
        sql = f"update {table} set person_no = %(target)s, pinned = true where {CASE} and person_no = any(%(whole)s)"
        tx.rows(sql, target=target, whole=whole)
    still = " union ".join(f"select person_no from {table} where {CASE}" for table in HOLDABLE)
    for emptied in sorted(set(people) - {target, *tx.values(f"{still} order by 1")}):
        _absorb(tx, emptied, target)
    _settle(tx, handles, [target, *people])
    return target


def _absorb(tx: CaseScope, old: int, target: int) -> None:
    """A person left with no number hands over their names, tag and relations."""
    statements = [
        f"update name_claim set person_no = %(new)s, rank = {FORMER}"
        f" where {CASE} and person_no = %(old)s and rank <> {RECORDED}",
        f"""
        update person p set tag = o.tag, tagged_by = 'analyst' from person o
        where p.{CASE} and o.{CASE} and p.no = %(new)s and o.no = %(old)s and p.tag is null and o.tag is not null
        """,
        f"""
        with gone as (delete from relation where {CASE} and %(old)s in (person_no, other_no) returning *)
        insert into relation
        select case_id, import_no, coalesce(nullif(person_no, %(old)s), %(new)s),
               coalesce(nullif(other_no, %(old)s), %(new)s), label
        from gone where %(new)s not in (person_no, other_no) on conflict do nothing
        """,
    ]
    tx.batch(*((sql, {"old": old, "new": target}) for sql in statements))


def part(tx: CaseScope, handle: str) -> None:
    """Takes a number from its person. It keeps the name that its own records gave it."""
    party = find(tx, handle)
    if party.number is None:
        raise CallerError(Phrase("parties.nothing_to_part"))
    if party.person is None:
        return
    table, no, person = TABLES[handle[1]], number_in(handle), number_in(party.person)
    its_claims = f"{CASE} and {table}_no = %(no)s"
    tx.rows(f"delete from name_claim where {its_claims} and rank in ({DECLARED}, {FORMER})", no=no)
    if tx.row(f"select rank from name_claim where {its_claims} and person_no = %(person)s", no=no, person=person):
        tx.rows(f"update name_claim set person_no = %(new)s where {its_claims}", no=no, new=_new_person(tx))
    tx.rows(f"update {table} set pinned = false where {CASE} and no = %(no)s", no=no)
    _settle(tx, [handle], [person])


def _phone(tx: CaseScope, field: str, handle: str) -> Party:
    if handle[1] != "N":
        raise CallerError(Phrase("parties.handle_not_a_phone", field=field, handle=handle))
    return find(tx, handle)


def set_full_number(tx: CaseScope, handle: str, number: str | None, owner: str | None) -> None:
    """Counts calls with a short number as calls with `number`, in one owner's records or in all. None reverts it."""
    short = _phone(tx, "handle", handle).number or ""
    params = {"short": number_in(handle), "own": number_in(_phone(tx, "owner", owner).handle) if owner else 0}
    mapping = f"{CASE} and short_no = %(short)s"
    if number and not len(short) <= LONGEST_SHORT_NUMBER < len(number):
        raise CallerError(Phrase("parties.short_number_too_long", n=LONGEST_SHORT_NUMBER))
    if owner and tx.row(f"select own_no from short_number where {mapping} and own_no = 0", **params):
        raise Conflict(Phrase("parties.short_number_taken"))
    tx.rows(f"delete from short_number where {mapping} and %(own)s in (0, own_no)", **params)
    full = None
    if number:
        derive(tx, "mention", 'select %(number)s::text collate "C" as number, 0 as place', number=number)
        naming.register(tx, "phone")
        full = tx.value("select no from numbered")
        tx.rows("insert into short_number values (%(case_id)s, %(short)s, %(own)s, %(full)s)", **params, full=full)
    repoint = f"""
        set other = coalesce(%(full)s::int, %(short)s), dialled = case when %(full)s::int is not null then %(short)s end
        where {CASE} and coalesce(dialled, other) = %(short)s and %(own)s in (0, own) returning import_no
    """
    tx.rows(f"with changed as (update call_repeat {repoint}) select", **params, full=full)
    sql = f"with changed as (update call_record {repoint}) select distinct import_no from changed"
    blocks.refresh(tx, tx.values(sql, **params, full=full))
