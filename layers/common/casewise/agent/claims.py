"""The parts of a model's text that must be checked or filled in: handles, facts by name, and typed figures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from casewise.agent.facts import Fact
from casewise.domain import measures
from casewise.domain.figures import figures_in
from casewise.domain.handles import HANDLE
from casewise.domain.matching import Figure
from casewise.domain.types import Language
from casewise.domain.wording import COUNTERS, render

REFERENCE = re.compile(r"\{ ?([A-Z][0-9]{1,9}\.\w{1,40}) ?\}")
_SCALED = re.compile(r"\*{0,2} ?(?:[万亿]|千(?!万)|(?:thousand|million|billion)\b)|[0-9]|,000")
DOUBT = "[?]"


@dataclass(frozen=True)
class Named:
    """A handle."""

    start: int
    end: int
    handle: str


@dataclass(frozen=True)
class Reference:
    """`{R7.pairTotalCalls}`."""

    start: int
    end: int
    name: str


def claims_in(text: str, start: int = 0) -> Iterator[Named | Reference | Figure]:
    """In the order of the text, without overlaps."""
    found: list[Named | Reference | Figure] = [
        *(Named(*match.span(), match[0]) for match in HANDLE.finditer(text, start)),
        *(Reference(*match.span(), match[1]) for match in REFERENCE.finditer(text, start)),
        *figures_in(text, start),
    ]
    for claim in sorted(found, key=lambda claim: claim.start):
        if claim.start >= start:
            start = claim.end
            yield claim


def fill(text: str, reference: Reference, fact: Fact, language: Language) -> tuple[str, int] | None:
    """The fact with its unit, and where the text goes on. None if the text gives it another unit."""
    rendered, unit = render(fact.value, fact.column.unit, language), fact.column.unit
    if unit not in measures.ANY or unit == "hour":
        return rendered, reference.end
    if _SCALED.match(text, reference.end):
        return None
    following = measures.measure_after(text, reference.end)
    if following is None:
        return rendered, reference.end
    measure, end = following
    if measure.get(unit) == 1:
        # The model wrote the unit too, so it stands once, in the model's words.
        bare = rendered.split()[0] if unit in COUNTERS else rendered.removesuffix("%")
        return bare + text[reference.end : end], end
    adjacent = len(text[reference.end : end].strip("*_`").split()) == 1
    return None if adjacent else (rendered, reference.end)
