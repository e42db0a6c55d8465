"""`{R7.pairTotalCalls}` and `{= …}` in a model's text, and what is printed in their place."""

import re
from dataclasses import dataclass

from casewise.domain.types import Language, words
from casewise.facts.arithmetic import Calculator
from casewise.facts.rows import Fact, Facts
from casewise.facts.units import MULTIPLE, PERCENT, measure_at
from casewise.facts.values import DOUBT, figure, render_before

LONGEST = 1000
REFERENCE = re.compile(
    rf"\$?\{{\{{? ?((?:=|(?:[a-z]{{3,5}}\()?[A-Za-z][0-9])[^{{}}\n]{{0,{LONGEST}}})(?:\}}\}}?|$)"
    r"|(?<![A-Za-z0-9$])([A-Z][0-9]{1,9}\.[a-z][A-Za-z0-9_]{1,40})"
)
"""It takes in what was surely meant as one, however mistyped, so that none reaches the analyst raw."""
MISSING = words("（无此数据）", "(no such figure)")


@dataclass(frozen=True)
class Printed:
    text: str
    """With handles."""
    end: int
    """Where the model's text goes on, which is after its own word for the unit if that was replaced."""
    facts: tuple[Fact, ...] = ()
    working: str = ""


def printed(reference: re.Match[str], facts: Facts, language: Language) -> Printed:
    written, end = (reference[1] or reference[2]).strip(), reference.end()
    following = reference.string[end : end + 48]
    if fact := facts.fact(written):
        text, replaced = render_before(
            following, fact.value, fact.column.unit, language, facts.currency(fact), fact.counted
        )
        return Printed(text, end + replaced, (fact,))
    result = Calculator(facts, language).result(written.removeprefix("="))
    if result is None:
        return Printed(MISSING.say(language) + DOUBT, end)
    measure, _ = measure_at(following)
    says_times = measure is MULTIPLE or following.startswith(" times")
    if result.unit is None and not says_times and (measure is PERCENT or abs(result.number) <= 1):
        result = result.as_share()
    text, replaced = result.printed(language), 0
    if result.unit:
        text, replaced = render_before(following, result.cell, result.unit, language, result.currency, result.counted)
    elif says_times:
        text = figure(float(result.number))
    return Printed(text, end + replaced, result.facts, f"{result.working} = {result.printed(language)}")
