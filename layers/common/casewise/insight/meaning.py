"""Whether the words around a true figure give it the meaning that it has in the records."""

import re
from dataclasses import dataclass

from casewise.agent.facts import Fact
from casewise.domain import measures
from casewise.domain.matching import Values
from casewise.domain.phrasing import Place


@dataclass(frozen=True)
class Qualifier:
    """Words that narrow a figure where they touch it, and the columns that hold such figures."""

    units: tuple[str, ...]
    before: str
    after: str
    columns: str

    def touches(self, place: Place) -> bool:
        return place.finds(f"(?:{self.before}){_LINK}$", place.before[-48:]) or place.finds(
            f"^{_OWN_UNIT}(?:{self.after})", place.said + place.after
        )


_LINK = (
    r"(?:的|时段|通话|联系|电话|次数|占比|比例|[占为是达有共计约高了多]|[ *:：]"
    r"|\b(?:calls?|share|count|of|is|was|are|were|for|about|total(?:led)?|reached)\b){0,8}"
)
_OWN_UNIT = (
    r"(?:\{[^}]*\}|[0-9.,%]+|[a-z-]+|[^ -~次通个]{1,8}?(?=[次通个]))"
    r"(?:[次通个的均都全部为是在于发生集中]|通话|电话|[ *]"
    r"|\b(?:calls?|times|of|the|their|these|all|were|was|are|made|fell|occurred|took place)\b){0,9}"
)
_NIGHT, _CALLS = "夜间|深夜|凌晨|夜里", ("calls", "percent")
NIGHT = Qualifier(_CALLS, f"{_NIGHT}|night(?:-?time)?", f"{_NIGHT}|(?:at |late[ -])?night|after midnight", "night")
OUTGOING = Qualifier(_CALLS, "主叫|呼出|outgoing", "主叫|呼出|outgoing", "out|initiated")
INCOMING = Qualifier(_CALLS, "被叫|呼入|incoming", "被叫|呼入|incoming", "^in(?!it)|InCalls|InShare")
FESTIVE = Qualifier(_CALLS, "节假?日|festival|holiday", "节假?日|(?:on )?(?:festival|holiday)", "festival|marked")
MONTHLY = Qualifier(
    ("calls",), "每个?月|月均|单月|monthly", "/ ?(?:月|month)|(?:a|per|each|every) month", "monthly|peak"
)
OFTEN = Qualifier(("calls",), "每[天日周]|[日周]均", "/ ?[天日周]|(?:a|per|each|every) (?:day|week|night)\\b", "$^")
UNBROKEN = Qualifier(
    ("months",), "连续|不间断|unbroken", "月?(?:连续|不间断)|consecutive|straight|months (?:running|in a row)", ""
)
QUALIFIERS = (NIGHT, OUTGOING, INCOMING, FESTIVE, MONTHLY, OFTEN, UNBROKEN)

_COMPARES = (
    "其[他余它]|别的|平[时均常日]|通常|基[线准]|[高低多少]于|[相对]比|远?超|[日正]常|常[规态]|习惯|一般|整体|总体|自身|预期|偶遇|中位|[而仅]"
    r"|\b(?:others?|usual|baseline|against|versus|vs|compared|than|normal|typical|average|elsewhere|rest|above|below"
    "|chance|expected|median|overall|while|whereas)"
)
_BEGINS = r"(?:始于|起于|开始于|\b(?:began|started|starting|beginning)(?: in| on)?|\bfrom)[ *]*$"
_ENDS = r"(?:止于|截至|结束于|持续[到至]|\b(?:ended|ending|stopped)(?: in| on)?|\buntil)[ *]*$"
POSITIONS = {"row", "page", "path", "step"}


def misread(fact: Fact, place: Place, beside: list[Fact]) -> bool:
    """`beside` has the facts that the clause's other figures match, as in "30 of 40 calls were at night"."""
    name, unit = fact.column.name, fact.column.unit
    if name in POSITIONS:
        return not place.has(r"[行页段步]|\b(?:row|page|passage|path|step)")
    if name.startswith(("usual", "chance")):
        return not place.has(_COMPARES)
    if unit == "month" and re.search("Start|End", name):
        return place.finds(_ENDS if "Start" in name else _BEGINS, place.before)
    month = fact.cited.row.cells.get("month") if unit in measures.ANY else None
    if month and place.dates and not any(map(Values([(month, "month", None)]).bear_out, place.dates)):
        return True
    return any(
        unit in one.units and one.touches(place) and not any(_is(one, other) for other in [fact, *beside])
        for one in QUALIFIERS
    )


def _is(qualifier: Qualifier, fact: Fact) -> bool:
    name, cells, source = fact.column.name, fact.cited.row.cells, fact.cited.row.source_of(fact.column.name)
    if qualifier is UNBROKEN:
        # A sum over several runs was not one stretch.
        return fact.column.unit == "months" and (name != "pairContMonthCount" or cells.get("runs") in (1, None))
    return bool(
        re.search(qualifier.columns, name, 0 if qualifier is INCOMING else re.IGNORECASE)
        or (qualifier is MONTHLY and "month" in cells)
        or (qualifier is NIGHT and source and source.hours and not any(7 <= hour < 19 for hour in source.hours))
        or (source and source.direction and qualifier is (OUTGOING if source.direction == "out" else INCOMING))
    )
