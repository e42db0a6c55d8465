"""The one way in which a tool runs. Every call is checked afresh and logged, refused ones too."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from casewise.catalog.assembler import standings
from casewise.db.redaction import redact
from casewise.db.scope import CaseScope
from casewise.domain import metrics
from casewise.domain.errors import CallerError, ToolRefusal, Unavailable
from casewise.domain.facts import Plain, Table
from casewise.domain.handles import Party
from casewise.domain.logs import log_failure
from casewise.domain.validation import explain
from casewise.tools.registry import Result, RunContext, implemented

LOGGED_CHARACTERS = 20_000


@dataclass(frozen=True)
class Caller:
    case: CaseScope
    run: RunContext
    agent_id: int | None = None
    session_id: int | None = None
    guests: Sequence[Party] = ()


@dataclass(frozen=True)
class Outcome:
    """`reason` is `ok`, or why there is no result."""

    reason: str
    result: Result

    @property
    def ok(self) -> bool:
        return self.reason == "ok"

    def as_json(self) -> dict[str, Any]:
        result = self.result
        return result.data if isinstance(result, Plain) else result.model_dump(mode="json")


def refused(reason: str, message: str) -> Outcome:
    return Outcome(reason, Plain(data={"error": reason, "message": message}))


def execute(caller: Caller, code: str, arguments: str) -> Outcome:
    """`arguments` is JSON text. It is validated, and never repaired."""
    started = time.monotonic()
    try:
        outcome = Outcome("ok", _run(caller, code, arguments))
    except ToolRefusal as refusal:
        outcome = refused(refusal.reason, refusal.message)
    except Unavailable:
        raise
    except CallerError as error:
        outcome = refused("invalid_arguments", error.message)
    except Exception as error:
        log_failure(error, tool=code)
        outcome = refused("failed", "The tool failed. Do not guess at its result.")
    if not outcome.ok:
        metrics.record("ToolFailures", 1)
    caller.case.rows(
        """
        insert into tool_call_log (case_id, user_id, agent_id, session_id, code, input, outcome, result, millis)
        values (%(case_id)s, %(user)s, %(agent)s, %(session)s, %(code)s, %(input)s, %(outcome)s, %(result)s, %(millis)s)
        """,
        user=caller.case.user.id,
        agent=caller.agent_id,
        session=caller.session_id,
        code=code[:200],
        input=arguments[:LOGGED_CHARACTERS],
        outcome=outcome.reason,
        result=outcome.result.model_dump_json(exclude_defaults=True)[:LOGGED_CHARACTERS],
        millis=round((time.monotonic() - started) * 1000),
    )
    return outcome


def _run(caller: Caller, code: str, arguments: str) -> Result:
    standing = next(iter(standings(caller.case, caller.agent_id, code)), None)
    tool = implemented().get(code)
    if standing is None or tool is None:
        raise ToolRefusal("unknown", "There is no such tool.")
    if not standing.enabled:
        raise ToolRefusal("disabled", "An administrator has disabled this tool.")
    if not standing.granted:
        raise ToolRefusal("ungranted", "This agent may not use this tool.")
    try:
        args = tool.arguments.model_validate_json(arguments)
    except ValidationError as error:
        raise ToolRefusal("invalid_arguments", explain(error)) from None
    through = caller.case.last_import()
    result = tool.function(caller.case, args, *[caller.run] * tool.needs_run)
    if isinstance(result, Table):
        _redact_text(caller, result)
        _pin(result, through)
    return result


def _pin(table: Table, through: int) -> None:
    """So that a row opens the same records after later imports."""
    for row in table.rows:
        for source in (row.source, *row.cell_sources.values()):
            if source and source.through is None:
                source.through = through


def _redact_text(caller: Caller, table: Table) -> None:
    names = [column.name for column in table.columns if column.unit == "text"]
    cells = [(row.cells, name) for row in table.rows for name in names if row.cells.get(name)]
    texts = redact(caller.case, [str(values[name]) for values, name in cells], caller.guests)
    for (values, name), text in zip(cells, texts, strict=True):
        values[name] = text
