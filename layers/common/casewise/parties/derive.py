"""Brings the party tables in line with the claims. Only the parties that a change can reach are read and written."""

from collections.abc import Iterable
from itertools import islice
from operator import attrgetter

from casewise.db.scope import CaseScope
from casewise.db.temporary import Temporary
from casewise.domain.handles import fold, number_in, numbers_by_type
from casewise.domain.party_types import HELD_TYPES, PERSON, type_of
from casewise.parties import claims
from casewise.parties.claims import Claim
from casewise.parties.grouping import Stored, is_person, numbers_in
from casewise.parties.mentions import BY_NAME_ALONE
from casewise.parties.people import People

AT_ONCE = 100_000
"""Bounds the memory of an import that names a great many numbers."""


def derive(tx: CaseScope, affected: Iterable[str]) -> People:
    """Call it under the case's lock, with the parties whose claims or mentions have just changed.

    What it gives holds at least every party that any claim links to another.
    """
    waiting = iter(affected)
    while True:
        some = list(islice(waiting, AT_ONCE))
        _store(tx, people := people_around(tx, some))
        if len(some) < AT_ONCE:
            return people


def people_around(tx: CaseScope, handles: Iterable[str], *proposed: Claim) -> People:
    """These parties, and all that is linked. Any other number stands alone with the names beside its records.

    `proposed` claims count as an analyst's latest.
    """
    linking = claims.load(tx, "kind <> 'named'")
    linked = {handle for claim in linking for handle in claim.parties}
    parties = _stored(tx, {*handles, *linked, *_joined(tx)})
    bare = {handle for handle, row in parties.items() if row.qualifier.startswith(BY_NAME_ALONE)}
    names = {fold(claim.value or "") for claim in linking if claim.kind == "listed" and claim.party in bare}
    reached = {*_bearers(tx, names), *_repeated_sides(tx, numbers_in(parties.keys() & linked | _own(parties, linked)))}
    parties |= _stored(tx, reached - parties.keys())
    named = claims.load(tx, "kind = 'named' and party = any(%(handles)b::text[])", handles=list(parties))
    said = sorted(linking + named, key=attrgetter("no")) + [claim._replace(decision_no=-1) for claim in proposed]
    return People({handle: parties[handle] for handle in sorted(parties, key=number_in)}, said)


def _own(parties: dict[str, Stored], handles: set[str]) -> set[str]:
    return {parties[handle].qualifier for handle in handles & parties.keys() if parties[handle].qualifier in parties}


def _joined(tx: CaseScope) -> list[str]:
    sql = "select distinct unnest(array[no, person_no]) from person where case_id = %(case_id)s and person_no <> no"
    return [PERSON.handle(no) for no in tx.values(sql)]


def _bearers(tx: CaseScope, names: set[str]) -> list[str]:
    if not names:
        return []
    sql = "select person_no from known_name where case_id = %(case_id)s and folded = any(%(names)b::text[])"
    return [PERSON.handle(no) for no in tx.values(sql, names=list(names))]


def _repeated_sides(tx: CaseScope, numbers: list[str]) -> list[str]:
    """The sides without a whole number that have one name in the records of several of these numbers."""
    if len(numbers) < 2:
        return []
    return tx.values(
        """
        select unnest(array_agg(party)) from claim
        where case_id = %(case_id)s and kind = 'named' and other = any(%(numbers)b::text[])
        group by search_form(value) having count(distinct other) > 1
        """,
        numbers=numbers,
    )


def _rows(tx: CaseScope, handles: Iterable[str]) -> dict[str, Stored]:
    return {
        party_type.handle(no): Stored._make(row)
        for party_type, nos in numbers_by_type(handles).items()
        if party_type.held or party_type is PERSON
        for no, *row in tx.tuples(
            f"select no, {', '.join(Stored._fields)} from {party_type.table}"
            " where case_id = %(case_id)s and no = any(%(nos)b::int[])",
            nos=nos,
        )
    }


def _stored(tx: CaseScope, handles: set[str]) -> dict[str, Stored]:
    """A number comes with the mention of its holder, and that with its number."""
    found = _rows(tx, handles)
    held = {row.qualifier for handle, row in found.items() if is_person(handle) and row.qualifier.startswith("[")}
    holders = tx.values(
        "select no from person where case_id = %(case_id)s and number = '' and qualifier = any(%(numbers)b::text[])",
        numbers=[number for number in numbers_in(found) if number not in held],
    )
    return found | _rows(tx, {*held, *map(PERSON.handle, holders)} - found.keys())


def _update(tx: CaseScope, table: str, columns: dict[str, str], rows: list[tuple[object, ...]]) -> None:
    if not rows:
        return
    derived = Temporary(tx, "derived", no="int4", **columns)
    derived.add(rows)
    old, new = (", ".join(f"{alias}.{column}" for column in columns) for alias in "td")
    tx.rows(
        f"update {table} t set ({', '.join(columns)}) = ({new}) from {derived.name} d"
        f" where t.case_id = %(case_id)s and t.no = d.no and ({old}) is distinct from ({new})"
    )


def _store(tx: CaseScope, people: People) -> None:
    mentions: list[tuple[object, ...]] = []
    numbers: dict[str, list[tuple[object, ...]]] = {party_type.table: [] for party_type in HELD_TYPES}
    for handle in people.parties:
        no, person = number_in(handle), people.person_of.get(handle)
        if not is_person(handle):
            numbers[type_of(handle).table].append((no, person and number_in(person.handle), people.tag_of(handle)))
        elif person and person.handle == handle:
            mentions.append((no, no, person.name, person.tag, person.organisation, person.standing))
        else:
            mentions.append((no, number_in(person.handle) if person else no, None, None, False, False))
    about = {"person_no": "int4", "name": "text", "tag": "text", "organisation": "bool", "standing": "bool"}
    _update(tx, PERSON.table, about, mentions)
    for table, rows in numbers.items():
        _update(tx, table, {"person_no": "int4", "tag": "text"}, rows)
    _store_names(tx, people)
    _store_relations(tx, people)


def _store_names(tx: CaseScope, people: People) -> None:
    """A name leaves one person only where another now answers to it, so that it is always hidden from models."""
    if not (nos := numbers_by_type(people.parties).get(PERSON)):
        return
    spelt = Temporary(tx, "spelt", person_no="int4", folded="text")
    spelt.add((number_in(person.handle), name) for person in people.people for name in person.spellings)
    dropped = f"""
        case_id = %(case_id)s and person_no = any(%(nos)b::int[])
        and not exists (select from {spelt.name} s where (s.person_no, s.folded) = (k.person_no, k.folded))
    """
    tx.rows(f"delete from known_name k where {dropped} and folded in (select folded from {spelt.name})", nos=nos)
    tx.rows(f"update known_name k set current = false where {dropped} and current", nos=nos)
    tx.rows(
        "insert into known_name as k (case_id, person_no, folded, current)"
        f" select %(case_id)s, *, true from {spelt.name}"
        " on conflict (case_id, person_no, folded) do update set current = true where not k.current"
    )


def _store_relations(tx: CaseScope, people: People) -> None:
    wanted = {(number_in(ours), number_in(theirs), label) for ours, theirs, label in people.relations()}
    if wanted != set(tx.tuples("select person_no, other_no, label from relation where case_id = %(case_id)s")):
        ties = Temporary(tx, "ties", person_no="int4", other_no="int4", label="text")
        ties.add(wanted)
        tx.rows("delete from relation where case_id = %(case_id)s")
        tx.rows(f"insert into relation (case_id, person_no, other_no, label) select %(case_id)s, * from {ties.name}")
