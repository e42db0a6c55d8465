"""Masks, for an export, the numbers that a case knows and whatever has the shape of an identity."""

from casewise.db.redaction import look_up
from casewise.db.scope import CaseScope
from casewise.domain.masking import mask_text, possible_numbers


def masked(case: CaseScope, texts: list[str]) -> list[str]:
    readings = list({number for text in texts for number, _, _ in possible_numbers(text)})
    known = {number for number, _ in look_up(case, readings)} if readings else set()
    return [mask_text(text, known) for text in texts]
