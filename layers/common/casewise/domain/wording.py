"""A value with its unit, as a report prints it."""

from decimal import Decimal

from casewise.domain.facts import Unit, Value
from casewise.domain.types import Language

# Chinese, English singular, English plural.
COUNTERS: dict[Unit, tuple[str, str, str]] = {
    "calls": ("次", "call", "calls"),
    "texts": ("条短信", "text", "texts"),
    "transfers": ("笔", "transfer", "transfers"),
    "months": ("个月", "month", "months"),
    "days": ("天", "day", "days"),
    "hours": ("小时", "hour", "hours"),
    "seconds": ("秒", "second", "seconds"),
    "contacts": ("个号码", "number", "numbers"),
}


def figure(value: float) -> str:
    """At most one decimal, but a small value never turns into zero."""
    if value == int(value):
        return str(int(value))
    if abs(value) < 0.1:
        return format(Decimal(f"{value:.1g}"), "f")
    return f"{value:.1f}".removesuffix(".0")


def render(value: Value, unit: Unit, language: Language) -> str:
    if value is None:
        return "无" if language == "zh" else "none"
    if unit == "money":
        # Records do not state a currency, so neither does a report.
        amount = Decimal(str(value))
        return f"{amount:,.2f}" if amount == round(amount, 2) else f"{amount:,f}"
    if isinstance(value, str):
        return value.replace(" ", "、" if language == "zh" else ", ") if unit == "party" else value
    if unit == "percent":
        return f"{figure(value)}%"
    if unit == "hour":
        return f"{int(value):02}:00"
    if unit not in COUNTERS:
        return figure(value)
    chinese, one, many = COUNTERS[unit]
    return f"{figure(value)} {chinese if language == 'zh' else one if figure(value) == '1' else many}"
