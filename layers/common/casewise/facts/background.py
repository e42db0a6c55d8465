"""Figures that a model has from elsewhere than a fact: questions, its tools' input, row counts, documents and SQL."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pydantic_core import from_json

from casewise.domain.facts import Unit, Value
from casewise.domain.tool_groups import MCP_SEPARATOR
from casewise.facts.figures import Figure, Moment, Quantity, figures_in
from casewise.facts.matching import Values
from casewise.facts.rows import Cited
from casewise.facts.units import ANY, FIGURES
from casewise.model.reply import Message, is_json_object

NOT_READING = ("render_chart", "render_graph", "list_tables", "search_table_schema", "reset_equipped_tools")
"""Their results are no document."""
COUNTS: list[Unit] = ["calls", "texts", "transfers", "contacts", "count"]
_NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,30})?")
_MOMENT = re.compile(r"[0-9]{4}-[0-9]{2}(?:-[0-9]{2}(?:[T ][0-9:]{5,8})?)?")


class Background:
    def __init__(self, messages: list[Message], rows: list[Cited]) -> None:
        """`messages` are the conversation without the server's own instructions."""
        calls = {call["id"]: call["function"] for message in messages for call in message.get("tool_calls") or ()}
        texts = [message["content"] for message in messages if message["role"] == "user"]
        counts = [str(fact.value).count("[") for row in rows for fact in row.roles]
        queried: list[tuple[Value, Unit, str]] = []
        for message in messages:
            call = calls.get(message.get("tool_call_id")) if message["role"] == "tool" else None
            if not call or call["name"] in NOT_READING or message["content"].startswith('{"error"'):
                continue
            arguments, result = _parsed(call["arguments"]), _parsed(message["content"])
            texts += _leaves(arguments)
            if call["name"] == "execute_sql" and "rows" in result:
                counts.append(len(result["rows"]))
                queried += [(*value, arguments["sql"]) for cell in _leaves(result["rows"]) for value in _read(cell)]
            elif MCP_SEPARATOR not in call["name"]:
                # Another server's answer is no part of the case, so it vouches for no figure.
                texts += _leaves(result)
        for table in {id(row.shown): row.shown.table for row in rows}.values():
            counts += [table.total, len(table.rows)]
            texts.append(table.note or "")
        texts += {str(f.value) for row in rows for f in row.facts.values() if f.column.unit in ("text", "label")}
        self._queried = Values(queried)
        self._counts = Values((count, unit, True) for count in set(counts) for unit in COUNTS)
        self._texts = list(dict.fromkeys(texts))
        self._said: list[Figure] | None = None

    def query_of(self, figure: Figure) -> str | None:
        """The model's newest query whose result holds it."""
        return next(reversed(list(self._queried.matching(figure))), None)

    def mentions(self, figure: Figure) -> bool:
        if self._said is None:
            lines = (line for text in self._texts for line in text.splitlines())
            self._said = list({_key(said): said for line in lines for said in figures_in(line)}.values())
        return any(self._counts.matching(figure)) or any(_repeats(figure, said) for said in self._said)


def _parsed(text: str) -> dict[str, Any]:
    """Empty for a table, which is no JSON."""
    return dict(from_json(text)) if is_json_object(text) else {}


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    elif value is not None:
        yield str(value)


def _read(cell: str) -> list[tuple[Value, Unit]]:
    """A query's cell has no unit, so it may be of any. A share may be given as a fraction."""
    if _NUMBER.fullmatch(cell):
        hour: list[tuple[Value, Unit]] = [(cell, "hour")] if cell.isdigit() and int(cell) < 24 else []
        return [*((cell, unit) for unit in FIGURES), (str(Decimal(cell) * 100), "percent"), *hour]
    return [(moment[0], "time")] if (moment := _MOMENT.match(cell)) else []


def _key(figure: Figure) -> object:
    return figure.parts if isinstance(figure, Moment) else (figure.low, figure.high, id(figure.measure))


def _repeats(figure: Figure, said: Figure) -> bool:
    if isinstance(figure, Moment) and isinstance(said, Moment):
        return all(part in (None, its) for part, its in zip(figure.parts, (*said.parts, *[None] * 6), strict=False))
    if isinstance(figure, Moment):
        hour = figure.parts[3:4] if not any(figure.parts[4:]) else ()
        return isinstance(said, Quantity) and any(part is not None and said.low <= part <= said.high for part in hour)
    if isinstance(said, Moment):
        return False
    sizes = [(size, said.measure[unit]) for unit, size in figure.measure.items() if unit in said.measure]
    # A tool's input is a bare number, which the model then gives a unit.
    sizes += [(Decimal(1), Decimal(1))] if said.measure is ANY or said.measure is figure.measure else []
    return any(figure.low * ours <= said.high * its and said.low * its <= figure.high * ours for ours, its in sizes)
