"""From handles to the parties that they stand for."""

from collections.abc import Iterable

from casewise.db.scope import CaseScope, Keyed
from casewise.domain.errors import NotFound
from casewise.domain.facts import Table
from casewise.domain.handles import NO_NUMBER, Party, handles_in, number_in, phone_handle
from casewise.domain.phrases import Phrase

# Each handle is looked up by itself, which is quick whatever the planner believes about the size of the case.
DESCRIBE = Keyed("""
    select found.* from unnest((select %(people)s::int[])) wanted, lateral (
        select '[P' || no || ']' as handle, name, null as number, '[P' || no || ']' as person, tag from person
        where case_id = %(case_id)s and no = wanted limit 1
    ) found
    union all
    select found.* from unnest((select %(phones)s::int[])) wanted, lateral (
        select '[N' || no || ']', name, number, '[P' || person_no || ']', tag from party
        where case_id = %(case_id)s and no = wanted limit 1
    ) found
    union all
    select found.* from unnest((select %(accounts)s::int[])) wanted, lateral (
        select '[A' || a.no || ']', p.name, a.number, '[P' || p.no || ']', p.tag
        from account a left join person p on p.case_id = a.case_id and p.no = a.person_no
        where a.case_id = %(case_id)s and a.no = wanted limit 1
    ) found
""")


def _numbers(handles: Iterable[str], letter: str) -> list[int]:
    return [number_in(handle) for handle in handles if handle[1] == letter]


def describe(case: CaseScope, handles: Iterable[str]) -> dict[str, Party]:
    """Leaves out a handle that the case does not have."""
    wanted = set(handles)
    if not wanted:
        return {}
    found = case.models(
        Party,
        DESCRIBE,
        people=_numbers(wanted, "P"),
        phones=_numbers(wanted, "N"),
        accounts=_numbers(wanted, "A"),
    )
    if phone_handle(NO_NUMBER) in wanted:
        found.append(Party(handle=phone_handle(NO_NUMBER)))
    return {party.handle: party for party in found}


def parties_in(case: CaseScope, tables: Iterable[Table]) -> dict[str, Party]:
    cells = [
        str(row.cells.get(column.name))
        for table in tables
        for column in table.columns
        if column.unit == "party"
        for row in table.rows
    ]
    return describe(case, handles_in(" ".join(cells)))


def _held(case: CaseScope, handles: list[str], letter: str, table: str) -> list[int]:
    known = describe(case, handles)
    for handle in handles:
        if handle not in known or handle[1] not in ("P", letter):
            raise NotFound(
                Phrase("parties.not_a_person_or_phone", handle=handle)
                if table == "phone"
                else Phrase("parties.not_a_person_or_account", handle=handle)
            )
    theirs = case.values(
        f"select no from {table} where case_id = %(case_id)s and person_no = any(%(people)s::int[])",
        people=_numbers(handles, "P"),
    )
    return sorted({*theirs, *_numbers(handles, letter)})


def phones_of(case: CaseScope, handles: list[str]) -> list[int]:
    """The phones that these handles name, a person standing for all of theirs. May be empty."""
    return _held(case, handles, "N", "phone")


def accounts_of(case: CaseScope, handles: list[str]) -> list[int]:
    return _held(case, handles, "A", "account")
