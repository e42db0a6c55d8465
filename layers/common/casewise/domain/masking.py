"""Hides the middle of an identity for a reader, and leaves all else as it was written."""

import re
from collections.abc import Container, Iterator

from casewise.domain.identities import Shape, is_day, is_sum, narrow, shaped

SHORTEST_MASKED = 7
_GROUPED_DIGITS = re.compile(r"\d+(?:[ -]\d+){0,7}")
_DIGITS = re.compile(r"\d+")
_ID = re.compile(r"(?<![\w.@-])(?=[\d._-]*[a-z])\w[\w.-]{5,62}\w", re.ASCII | re.IGNORECASE)
_DASHED_DATE = re.compile(r"(?:19|20)\d\d-\d\d?-\d\d?")


def mask(number: str) -> str:
    """138****1111. Short numbers and plain ids identify nobody outside the case and stay whole."""
    if len(number) < SHORTEST_MASKED:
        return number
    head, tail = (3, 4) if len(number) >= 10 else (2, 2)
    return f"{number[:head]}****{number[-tail:]}"


def possible_numbers(text: str) -> Iterator[tuple[str, int, int]]:
    """Each way to read an id, or whole groups of digits, as a number of the case, with its span."""
    text = narrow(text)
    for match in _ID.finditer(text):
        yield from ((number, *match.span()) for number in {match[0], match[0].lower(), match[0].upper()})
    for run in _GROUPED_DIGITS.finditer(text):
        groups = list(_DIGITS.finditer(text, *run.span())) if len(run[0]) >= SHORTEST_MASKED else []
        for at, first in enumerate(groups):
            digits = ""
            for last in groups[at:]:
                digits += last[0]
                span = first.start(), last.end()
                if len(digits) >= SHORTEST_MASKED and not (is_sum(text, *span) or _DASHED_DATE.fullmatch(text, *span)):
                    yield from ((number, *span) for number in (digits, f"+{digits}", digits.removeprefix("0")))


def mask_text(text: str, known: Container[str] = ()) -> str:
    """Masks the numbers in `known`, and whatever has the shape of an identity."""
    found = list(shaped(text))
    if known:
        found += [(start, end, "number") for number, start, end in possible_numbers(text) if number in known]
    pieces, done = [], 0
    for start, end, shape in sorted(found, key=lambda hit: (hit[0], -hit[1])):
        if start >= done:
            pieces += [text[done:start], _masked(text[start:end], shape)]
            done = end
    return "".join([*pieces, text[done:]])


def mask_name(name: str) -> str:
    """Address books are full of names such as "Li 62345678", so in a name a local number needs no area code."""
    return mask_text(name, {digits for digits in _DIGITS.findall(name) if not is_day(digits)})


def _masked(identity: str, shape: Shape) -> str:
    if shape == "e-mail":
        return f"{identity[0]}****{identity[identity.index('@') :]}"
    if shape == "plate":
        return f"{identity[:2]}****{identity[-1]}"
    return mask(re.sub(r"[^\w+]", "", identity))
