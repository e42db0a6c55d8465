"""The words around a figure, which may make it a rule or a plan and not a claim."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from casewise.domain import measures
from casewise.domain.figures import figures_in
from casewise.domain.matching import Figure, Moment, Quantity

_RULE = (
    "阈值|筛选|条件|定义|口径|窗口|范围|分析期|统计期|标准"
    r"|threshold|filter|criteri|defin|window|range\b|period|scope|cut-?off"
)
_PLANNED = r"前后|[前后内]|最?近|过去|未来|\b(?:before|after|within|around|either side|past|last|next|following)\b"


@dataclass(frozen=True)
class Place:
    """A figure, between the other words of its clause. Many facts may ask the same of it, so it keeps answers."""

    before: str
    said: str
    after: str
    _found: dict[tuple[str, str], bool] = field(default_factory=dict, init=False)

    def finds(self, words: str, text: str) -> bool:
        if (words, text) not in self._found:
            self._found[words, text] = bool(re.search(words, text, re.IGNORECASE))
        return self._found[words, text]

    def has(self, words: str) -> bool:
        return self.finds(words, f"{self.before} {self.after}")

    @cached_property
    def dates(self) -> list[Moment]:
        return [f for f in figures_in(f"{self.before}|{self.after}") if isinstance(f, Moment) and any(f.parts[:2])]


def states_a_rule(figure: Figure, place: Place) -> bool:
    """A threshold or a filter may be quoted as one. It is no licence to say that a pair met on 7 days, or at 23:00."""
    if place.has(_RULE):
        return True
    if isinstance(figure, Moment):
        opens = re.search(r"(?:[-–—~～至到]|次日|凌晨|\b(?:to|and|after|before|until|from|between)) ?$", place.before)
        return not any(figure.parts[:3]) and bool(
            opens or re.match(r" ?(?:[-–—~～至到]|[之以]?[前后]|to\b)", place.after)
        )
    if "months" in figure.measure and figure.measure is not measures.ANY:
        before, after = "至少|不少于|≥|>=|at least|minimum of", "及?以上|or (?:more|longer)"
    else:
        before, after = "不超过|至多|≤|within|at most|up to|no more than", "[以之]?内|or less"
    return bool(
        re.search(f"(?:{before})(?:连续|持续|联系|[ *])*$", place.before, re.I)
        or re.match(f" ?(?:{after})", place.after)
    )


def proposes_a_span(figure: Figure, place: Place) -> bool:
    """In an action, "the 30 days before" says what to fetch and claims nothing."""
    if not isinstance(figure, Quantity) or figure.measure is measures.ANY:
        return False
    lasting = not figure.measure.keys().isdisjoint({"months", "days", "seconds"})
    return lasting and place.finds(_PLANNED, f"{place.before[-12:]} {place.after[:14]}")
