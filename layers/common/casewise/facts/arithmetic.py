"""Works out `{= S2.paidAmount / S2.fundingAmount}`. A result has a unit, or there is no result."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from functools import reduce

from casewise.domain.facts import Counted, Unit, Value
from casewise.domain.months import parse_month
from casewise.domain.types import Language, words
from casewise.facts.rows import Fact, Facts
from casewise.facts.units import FIGURES
from casewise.facts.values import figure, render

MOST_ROWS = 100
RANGE = re.compile(r"([A-Z])([0-9]{1,9})(?:\.\w+)? ?(?:\.\.|:) ?\1([0-9]{1,9})(\.\w+)?")
SIGNS: dict[type[ast.operator], str] = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷"}
TIMES, ROWS = words("{} 倍", "{} times"), words("所列记录的条数", "the number of rows cited")


class NoResult(Exception):
    pass


@dataclass(frozen=True)
class Result:
    value: Decimal | str
    unit: Unit | None
    """None for a plain number or a ratio."""
    working: str
    facts: tuple[Fact, ...] = ()
    currency: str = ""
    counted: Counted | None = None

    @property
    def number(self) -> Decimal:
        if isinstance(self.value, str):
            raise NoResult
        return self.value

    @property
    def cell(self) -> Value:
        if isinstance(self.value, str):
            return self.value
        return f"{self.value:.2f}" if self.unit == "money" else float(self.value)

    def as_share(self) -> "Result":
        return replace(self, value=self.number * 100, unit="percent")

    def printed(self, language: Language) -> str:
        if self.unit is None:
            return TIMES.say(language).format(figure(float(self.number)))
        return render(self.cell, self.unit, language, self.currency)


class Calculator:
    def __init__(self, facts: Facts, language: Language) -> None:
        self.facts, self.language = facts, language

    def result(self, expression: str) -> Result | None:
        """None unless it is well formed and rests on facts."""
        try:
            written = RANGE.sub(_listed, expression.strip().translate(str.maketrans("×÷−（），", "*/-(),")))
            result = self._of(ast.parse(written, mode="eval").body)
        except (NoResult, SyntaxError, ValueError, ArithmeticError, RecursionError):
            return None
        return result if result.facts and (isinstance(result.value, str) or abs(result.value) < 10**18) else None

    def _of(self, node: ast.expr) -> Result:
        match node:
            case ast.Constant(value=int() | float() as number):
                return Result(Decimal(str(number)), None, str(number))
            case ast.Attribute(value=ast.Name(id=row), attr=name):
                return self._cell(self.facts.fact(f"{row}.{name}"))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in SIGNS:
                sides = [self._of(left), self._of(right)]
                for at, side in enumerate((left, right)):
                    if isinstance(side, ast.BinOp) and not (at == 0 and type(side.op) is type(op)):
                        sides[at] = replace(sides[at], working=f"({sides[at].working})")
                return _apply(SIGNS[type(op)], *sides)
            case ast.Call(func=ast.Name(id="count"), args=[_, *_] as args):
                return self._count({ast.unparse(arg).partition(".")[0]: arg for arg in args})
            case ast.Call(func=ast.Name(id=function), args=[_, *_] as args):
                return _call(function, [self._of(arg) for arg in args])
        raise NoResult

    def _cell(self, fact: Fact | None) -> Result:
        if fact is None or fact.value is None or fact.column.unit not in {*FIGURES, "month", "date", "time"}:
            raise NoResult
        unit, currency = fact.column.unit, self.facts.currency(fact) if fact.column.unit == "money" else ""
        value = Decimal(str(fact.value)) if unit in FIGURES else str(fact.value)
        return Result(value, unit, render(fact.value, unit, self.language, currency), (fact,), currency, fact.counted)

    def _count(self, rows: dict[str, ast.expr]) -> Result:
        if not rows.keys() <= self.facts.rows.keys():
            raise NoResult
        facts = tuple(fact for row in rows for fact in self.facts.rows[row].stated[:1])
        return Result(Decimal(len(rows)), "count", ROWS.say(self.language), facts)


def _listed(match: re.Match[str]) -> str:
    first, last = int(match[2]), int(match[3])
    if not 0 <= last - first < MOST_ROWS:
        raise NoResult
    return ", ".join(f"{match[1]}{number}{match[4] or ''}" for number in range(first, last + 1))


def _call(function: str, terms: list[Result]) -> Result:
    def joined(sign: str) -> Callable[[Result, Result], Result]:
        return lambda left, right: _apply(sign, left, right)

    first = terms[0]
    if function == "share" and len(terms) == 2 and first.unit == terms[1].unit:
        bracketed = [replace(term, working=f"({term.working})") if len(term.facts) > 1 else term for term in terms]
        return _apply("÷", *bracketed).as_share()
    if function == "abs" and len(terms) == 1:
        return replace(first, value=abs(first.number), working=f"|{first.working}|")
    if function not in ("sum", "mean", "avg"):
        raise NoResult
    total = reduce(joined("+"), terms)
    total = replace(total, working=f"({total.working})")
    return total if function == "sum" else _apply("÷", total, Result(Decimal(len(terms)), None, str(len(terms))))


def _apply(sign: str, left: Result, right: Result) -> Result:
    if left.currency != right.currency and left.unit == right.unit == "money":
        raise NoResult
    value, unit = _between(left, right) if sign == "−" and isinstance(left.value, str) else _combine(sign, left, right)
    working = f"{left.working} {sign} {right.working}"
    currency, counted = left.currency or right.currency, left.counted or right.counted
    return Result(value, unit, working, left.facts + right.facts, currency, counted)


def _combine(sign: str, left: Result, right: Result) -> tuple[Decimal, Unit | None]:
    a, b = left.number, right.number
    if sign in "+−" and left.unit == right.unit:
        return a + b if sign == "+" else a - b, left.unit
    if sign == "÷" and left.unit == right.unit:
        return a / b, None
    if sign == "÷" and left.unit and right.unit not in ("money", "percent"):
        # So much for each call, or for each month.
        return a / b, left.unit
    if sign == "×" and left.unit is None and right.working == "100":
        return a * b, "percent"
    if sign == "×" and None in (left.unit, right.unit):
        return a * b, left.unit or right.unit
    if sign == "×" and "percent" in (left.unit, right.unit):
        return a * b / 100, right.unit if left.unit == "percent" else left.unit
    raise NoResult


def _between(later: Result, earlier: Result) -> tuple[Decimal, Unit]:
    """No finer than the coarser of the two is known."""
    ends = str(later.value), str(earlier.value)
    if not isinstance(earlier.value, str):
        raise NoResult
    if "month" in (later.unit, earlier.unit):
        return Decimal(parse_month(ends[0][:7]) - parse_month(ends[1][:7])), "months"
    a, b = map(datetime.fromisoformat, ends)
    if min(map(len, ends)) == len("2024-01-31"):
        return Decimal((a.date() - b.date()).days), "days"
    seconds = Decimal((a - b).total_seconds())
    return (seconds, "seconds") if abs(seconds) < 2 * 86_400 else (seconds / 86_400, "days")
