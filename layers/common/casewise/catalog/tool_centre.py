"""The tools' rows. An administrator owns a tool's wording, order and switch, and nothing of what it accepts."""

from typing import Annotated, Any

from psycopg.types.json import Jsonb
from pydantic import Field, StringConstraints
from pydantic_core import from_json

from casewise.catalog import rows
from casewise.catalog.assembler import REFUSALS, Standing, assemble
from casewise.db.scope import Db
from casewise.domain.edits import Edit
from casewise.domain.errors import CallerError, Conflict, NotFound
from casewise.domain.phrases import Phrase, phrase_of
from casewise.domain.types import Id, Input, Language, Model
from casewise.model.cleaning import clean_text
from casewise.tools.registry import implemented

LONGEST_WORDING = 4000
Code = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Codes = Annotated[list[Code], Field(max_length=500)]


class CatalogTool(Model):
    code: str
    group: str = Field(description="base, call, trans, track, graph, person, file or mcp")
    description: str
    input_schema: dict[str, Any]
    enabled: bool
    implemented: bool = Field(description="False once the code, or the MCP server, no longer has it")
    sort: int
    edited: bool = Field(description="Whether an administrator has reworded it")
    server_id: Id | None
    accepted: bool = Field(description="False while a new or changed MCP definition waits for an administrator")
    obstacle: str | None = Field(description="Why it would not run: " + ", ".join(REFUSALS))


class _Fields(Input):
    enabled: bool | None = None
    description: Annotated[str, Field(max_length=LONGEST_WORDING)] | None = Field(
        default=None, description="Null or empty restores the original"
    )
    sort: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] | None = None
    input_schema: Any = Field(
        default=None, description="The schema, or its JSON text, with other descriptions of arguments. Null restores it"
    )


class ToolChange(_Fields, Edit):
    pass


class NewTool(_Fields):
    code: Code


def shown(tool: Standing, language: Language) -> CatalogTool:
    function = tool.definition(language)["function"]
    return CatalogTool(
        code=tool.code,
        group=tool.group,
        description=function["description"],
        input_schema=function["parameters"],
        enabled=tool.enabled,
        implemented=tool.implemented,
        sort=tool.sort,
        edited=bool(tool.own_description or tool.own_arguments),
        server_id=tool.server_id,
        accepted=tool.accepted,
        obstacle=tool.obstacle,
    )


def listed(db: Db, language: Language) -> list[CatalogTool]:
    """The tools that read skills and knowledge appear once there is something for them to read."""
    return [shown(tool, language) for tool in assemble(db, None).standings if tool.granted]


def standing(db: Db, code: str, agent_id: int | None = None) -> Standing:
    if found := assemble(db, agent_id, code=code).standings:
        return found[0]
    raise NotFound(Phrase("catalog.no_such_tool"))


def register(db: Db, new: NewTool, language: Language) -> None:
    if new.code not in implemented():
        raise CallerError(Phrase("catalog.not_implemented", codes=list(implemented())))
    with rows.unique(Phrase("catalog.tool_registered")), db.transaction() as tx:
        add = "insert into agent_tool (code, tool_group, declared) values (%(code)s, %(group)s, %(declared)s)"
        tool = implemented()[new.code]
        tx.rows(add, code=new.code, group=tool.group, declared=tool.declared)
        _save(tx, standing(tx, new.code), new, language)


def change(db: Db, code: str, edit: ToolChange, language: Language) -> None:
    with db.transaction() as tx:
        rows.locked(tx, "agent_tool", code, "tool", by="code")
        edit.require_current(shown(tool := standing(tx, code), language))
        _save(tx, tool, edit, language)


def _save(db: Db, tool: Standing, edit: _Fields, language: Language) -> None:
    description, schema = tool.original(language)
    values = rows.given(edit, "description", "input_schema")
    values.pop("code", None)
    # Wording equal to the original is not kept, so that a later release can still improve it.
    if "description" in values:
        wording = (edit.description or "").strip()
        values["description"] = None if wording in ("", description) else wording
    if "input_schema" in values:
        edited = values.pop("input_schema")
        values["arguments"] = None if edited is None else Jsonb(_argument_wording(edited, schema))
    rows.update(db, "agent_tool", tool.code, values, by="code")


def _argument_wording(edited: Any, original: dict[str, Any]) -> dict[str, str]:
    if isinstance(edited, str):
        try:
            edited = from_json(edited, allow_inf_nan=False)
        except ValueError as error:
            raise CallerError(Phrase("catalog.schema_not_json", error=phrase_of(error))) from None
    if not isinstance(edited, dict):
        raise CallerError(Phrase("catalog.schema_not_an_object"))
    if edited.get("type") != "object":
        raise CallerError(Phrase("catalog.schema_type"))
    fields, accepted = edited.get("properties"), original.get("properties", {})
    if not isinstance(fields, dict):
        raise CallerError(Phrase("catalog.schema_properties"))
    if fields.keys() != accepted.keys():
        raise CallerError(Phrase("catalog.schema_arguments", names=list(accepted) or Phrase("common.none")))
    if _without(edited, "properties") != _without(original, "properties"):
        raise CallerError(Phrase("catalog.schema_changed"))
    wording = {}
    for name, field in fields.items():
        if _without(field, "description") != _without(accepted[name], "description"):
            raise CallerError(Phrase("catalog.argument_changed", name=name))
        text = field.get("description", "") if isinstance(field, dict) else ""
        if not isinstance(text, str) or len(text) > LONGEST_WORDING:
            raise CallerError(Phrase("catalog.argument_description", name=name, n=LONGEST_WORDING))
        if text.strip() and text != accepted[name].get("description"):
            wording[name] = clean_text(text.strip())
    return wording


def _without(schema: Any, key: str) -> Any:
    return {name: value for name, value in schema.items() if name != key} if isinstance(schema, dict) else schema


def delete(db: Db, code: str) -> None:
    if standing(db, code).implemented:
        raise Conflict(Phrase("catalog.tool_implemented"), code="IMPLEMENTED")
    db.rows("delete from agent_tool where code = %(code)s", code=code)


def require_codes(db: Db, codes: list[str], kept: list[str], *, business_only: bool = False) -> None:
    """`kept` are bound already, and may stay although their code has gone."""
    tools = [tool for tool in assemble(db, None).standings if tool.implemented]
    valid = [tool.code for tool in tools if not (business_only and tool.group in ("base", "mcp"))]
    if wrong := [code for code in codes if code not in valid and code not in kept]:
        if business_only:
            raise CallerError(Phrase("catalog.not_a_pack_tool", code=wrong[0], codes=valid))
        raise CallerError(Phrase("catalog.not_a_tool", code=wrong[0], codes=valid))
