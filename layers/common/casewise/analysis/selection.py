"""Which phones a set of filters means. The summary and the signals share it."""

from dataclasses import dataclass

import numpy as np

from casewise.db.parties import phones_of
from casewise.db.rollup.month_runs import Array
from casewise.db.scope import CaseScope
from casewise.domain.contacts import Filters
from casewise.domain.handles import NO_NUMBER, UNKNOWN_NAME, UNKNOWN_NUMBER, fold

SUBJECTS = """
    select no from phone where case_id = %(case_id)s
        and person_no = any(array(select no from person where case_id = %(case_id)s and name = any(%(names)s::text[])))
    union all
    select no from phone where case_id = %(case_id)s and number = any(%(numbers)s::text[])
"""


@dataclass(frozen=True)
class Selection:
    """`None` does not restrict; an empty set matches nothing."""

    owns: set[int] | None
    others: set[int] | None
    hidden: set[int]

    def admits(self, own: Array, other: Array) -> Array:
        keep = np.ones(len(own), bool)
        if self.owns is not None:
            keep &= np.isin(own, list(self.owns))
        if self.others is not None:
            keep &= np.isin(other, list(self.others))
        if self.hidden:
            keep &= ~np.isin(other, list(self.hidden))
        return keep


def select(case: CaseScope, filters: Filters) -> Selection:
    owns, others = [], []
    if names := [name.strip() for name in filters.person_names if name.strip()]:
        owns.append(_subjects(case, names))
    if filters.subjects:
        owns.append(set(phones_of(case, filters.subjects)))
    if name := (filters.other_name or "").strip():
        others.append(_named(case, name))
    if number := (filters.other_phone or "").strip():
        others.append(_numbered(case, number))
    if filters.others:
        others.append(set(phones_of(case, filters.others)))
    hidden = _phones(case, "tag = any(%(tags)s)", tags=filters.hide_tags) if filters.hide_tags else set()
    return Selection(set.intersection(*owns) if owns else None, set.intersection(*others) if others else None, hidden)


def _phones(case: CaseScope, condition: str, **params: object) -> set[int]:
    return set(case.value(f"select array(select no from party where case_id = %(case_id)s and {condition})", **params))


def _canonical(case: CaseScope, text: str) -> str:
    from casewise.domain.numbers import canonical

    try:
        return canonical(text, case.region)
    except ValueError:
        return text


def _subjects(case: CaseScope, names: list[str]) -> set[int]:
    numbers = [_canonical(case, name) for name in names if any(map(str.isdigit, name))]
    return set(case.values(SUBJECTS, names=names, numbers=names + numbers))


def _named(case: CaseScope, name: str) -> set[int]:
    if name == UNKNOWN_NAME:
        return _phones(case, "name is null") | {NO_NUMBER}
    # The database's `lower` may know only ASCII. It has every past spelling folded, and only the present one counts.
    holders = case.rows(
        """
        select no, name from person where case_id = %(case_id)s and no = any(array(
            select person_no from known_name where case_id = %(case_id)s and strpos(folded, %(part)s) > 0
        ))
        """,
        part=(part := fold(name)),
    )
    people = [person["no"] for person in holders if part in fold(person["name"] or "")]
    return _phones(case, "person_no = any(%(people)b::int[])", people=people)


def _numbered(case: CaseScope, text: str) -> set[int]:
    if text == UNKNOWN_NUMBER:
        return {NO_NUMBER}
    whole = _phones(case, "number = any(%(numbers)s)", numbers=[text, _canonical(case, text)])
    return whole or _phones(case, "strpos(number, %(part)s) > 0", part=text)
