"""A plan as a model writes it: finding it in the text, checking it, and filling a step's input from earlier results."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

from pydantic import Field, ValidationError
from pydantic_core import from_json

from casewise.domain.facts import Table
from casewise.domain.free_text import for_model
from casewise.domain.phrases import Phrase, phrase_of
from casewise.domain.types import Input, Model
from casewise.domain.validation import explain
from casewise.facts.fences import Fence, FenceReader
from casewise.model.cleaning import clean_json_text

MAX_STEPS = 8
REFERENCE = re.compile(r"\$([A-Za-z]\w*)((?:\.[^.\s]+)*)")


class BadPlan(Exception):
    """The message goes back to the model."""


class Step(Input):
    id: Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,31}$")]
    title: str = Field(default="", max_length=200)
    tool: str = Field(max_length=64)
    input: dict[str, Any] = Field(default={})
    depends_on: list[str] = Field(default=[], max_length=MAX_STEPS)


class Written(Model):
    steps: list[Step] = Field(min_length=1, max_length=MAX_STEPS)


class PlanReader:
    """Lets one round's text through as far as a plan. What follows a plan was written before any result existed."""

    def __init__(self) -> None:
        self._fences = FenceReader("plan")
        self._closed: str | None = None

    @property
    def plan(self) -> str | None:
        return self._fences.held if self._closed is None and self._fences.label else self._closed

    @property
    def held(self) -> str:
        """Text that looked like the start of a plan."""
        return self._fences.held if self.plan is None else ""

    def feed(self, piece: str) -> str:
        passed = []
        for part in self._fences.feed(piece) if self._closed is None else ():
            if isinstance(part, Fence):
                self._closed = part.body
                break
            passed.append(part)
        return "".join(passed)


def parse(fenced: str, tools: set[str]) -> list[Step]:
    """A step that uses another's result depends on it, whether it says so or not."""
    try:
        written = from_json(clean_json_text(fenced), allow_inf_nan=False)
        steps = Written.model_validate(written).steps
    except ValidationError as error:
        raise BadPlan(explain(error)) from None
    except ValueError as error:
        raise BadPlan(Phrase("plans.not_json", error=phrase_of(error))) from None
    ids = {step.id for step in steps}
    if len(ids) < len(steps):
        raise BadPlan(Phrase("plans.repeated_id"))
    for step in steps:
        step.depends_on = list(dict.fromkeys([*step.depends_on, *_referenced(step.input)]))
        if unknown := [other for other in step.depends_on if other not in ids]:
            raise BadPlan(Phrase("plans.unknown_step", step=step.id, other=unknown[0][:40]))
        if step.tool not in tools:
            raise BadPlan(Phrase("plans.unknown_tool", step=step.id, tool=step.tool))
    try:
        TopologicalSorter({step.id: step.depends_on for step in steps}).prepare()
    except CycleError as error:
        raise BadPlan(Phrase("plans.cycle", steps=" -> ".join(error.args[1]))) from None
    return steps


def _referenced(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _referenced(item)
    elif isinstance(value, str) and (reference := REFERENCE.fullmatch(value)):
        yield reference[1]


def filled(value: Any, results: dict[str, dict[str, Any]]) -> Any:
    """`results` are by step. Raises BadPlan where a reference finds nothing."""
    if isinstance(value, dict):
        return {name: filled(item, results) for name, item in value.items()}
    if isinstance(value, list):
        return [filled(item, results) for item in value]
    if not (isinstance(value, str) and (reference := REFERENCE.fullmatch(value))):
        return value
    result: Any = results[reference[1]]
    if result.keys() >= {"columns", "rows", "total"}:
        # A step's input goes back to the model and may go on to an MCP server, so it never takes free text.
        rows = for_model(Table.model_validate(result), reads_text=False).rows
        result = [{"id": row.id, **row.cells} for row in rows]
    found = _follow(result, reference[2].split(".")[1:])
    # To most tools an empty filter means everybody, which is not what the step asked about.
    if found is None or found == []:
        raise BadPlan(Phrase("plans.empty_reference", reference=value, step=reference[1]))
    return found


def _follow(value: Any, path: list[str]) -> Any:
    if not path:
        return value
    name, rest = path[0], path[1:]
    if isinstance(value, dict):
        return _follow(value.get(name), rest)
    if isinstance(value, list) and name == "*":
        return [found for item in value if (found := _follow(item, rest)) is not None]
    if isinstance(value, list) and name.isdecimal() and len(name) < 6 and int(name) < len(value):
        return _follow(value[int(name)], rest)
    return None
