"""Free text on its way to a model. Only the names and numbers that could be in it are looked up."""

from collections.abc import Sequence

from casewise.db.parties import describe
from casewise.db.scope import CaseScope
from casewise.domain.handles import Party, person_handle
from casewise.domain.redaction import SHOWN_NUMBER, Text, other_spellings, squeeze


def redact(case: CaseScope, texts: list[str], guests: Sequence[Party] = ()) -> list[str]:
    """`guests` are parties that a session knows and its case does not."""
    if not texts:
        return []
    parsed = [Text(text) for text in texts]
    named, numbered = case.batch(
        (
            "select folded, person_no from known_name"
            " where case_id = %(case_id)s and head = any(%(heads)b::text[]) order by person_no",
            {"heads": list({head for text in parsed for head in text.name_heads()})},
        ),
        (
            """
            select number, '[N' || no || ']' as handle from phone
            where case_id = %(case_id)s and number = any(%(numbers)b::text[])
            union all
            select number, '[A' || no || ']' from account
            where case_id = %(case_id)s and number = any(%(numbers)b::text[])
            """,
            {"numbers": list({number for text in parsed for number, _, _ in text.numbers()})},
        ),
    )
    people = [(row["folded"], person_handle(row["person_no"])) for row in named]
    people += [(guest.name, guest.handle) for guest in guests if guest.name and not guest.number]
    names = _grouped([(spelling, handle) for name, handle in people for spelling in other_spellings(name)])
    names |= _grouped([(squeeze(name), handle) for name, handle in people])
    numbers = _grouped(
        [(row["number"], row["handle"]) for row in numbered]
        + [(guest.number, guest.handle) for guest in guests if guest.number]
    )
    copied = describe(case, [match[2] for text in texts for match in SHOWN_NUMBER.finditer(text)])
    shown = {party.shown() for party in [*copied.values(), *guests] if party.number and "****" in party.shown()}
    return [text.redacted(names, numbers, shown) for text in parsed]


def _grouped(pairs: list[tuple[str, str]]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for key, handle in dict.fromkeys(pairs):
        grouped.setdefault(key, []).append(handle)
    return grouped
