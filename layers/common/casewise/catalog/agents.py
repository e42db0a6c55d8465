"""Agents and what they are bound to. Everybody sees the built-in ones, and only its creator sees any other."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic.alias_generators import to_camel

from casewise.catalog import rows
from casewise.catalog.rows import VISIBLE, Description, Ids, Prompt
from casewise.catalog.tool_centre import Codes, require_codes
from casewise.db.scope import Db
from casewise.domain.edits import Edit
from casewise.domain.errors import Forbidden, NotFound
from casewise.domain.phrases import Phrase
from casewise.domain.tool_groups import MCP_SEPARATOR, Group
from casewise.domain.types import Id, Input, Model, Name, User

ReasoningMode = Literal["plan_execute", "react"]
Budget = Annotated[int, Field(ge=1, le=100_000_000, description="Tokens for one run, within the operator's limit")]
TICKS = ("tool_groups", "pack_ids", "tool_names", "mcp_server_ids")
BINDINGS = {
    # The table of bindings, its column, and the rows that may be bound.
    "pack_ids": ("agent_pack_bind", "pack_id", f"agent_tool_pack where {VISIBLE}"),
    "mcp_server_ids": ("agent_mcp_bind", "server_id", "mcp_server"),
    "skill_ids": ("agent_skill_bind", "skill_id", "skill"),
    "knowledge_base_ids": ("agent_knowledge_bind", "base_id", "knowledge_base"),
    "tool_names": ("agent_tool_bind", "code", ""),
}


class Agent(Model):
    id: Id
    code: str
    name: str
    description: str
    builtin: bool
    system_prompt: str
    reasoning_mode: ReasoningMode
    model_card_id: Id | None
    model_code: str | None
    token_budget: int | None
    all_tools: bool = Field(description="Every built-in tool that reads, present and future. Never an MCP tool")
    tool_groups: list[Group]
    pack_ids: list[Id]
    tool_names: list[str] = Field(description="Tools bound one by one, MCP tools among them")
    mcp_server_ids: list[Id]
    skill_ids: list[Id]
    knowledge_base_ids: list[Id]


class _Fields(Input):
    description: Description | None = None
    system_prompt: Prompt | None = None
    reasoning_mode: ReasoningMode | None = Field(default=None, description="plan_execute for a new agent")
    model_card_id: Id | None = None
    model_code: Name | None = Field(default=None, description="A model on the default endpoint, if there is no card")
    token_budget: Budget | None = None
    all_tools: bool | None = Field(default=None, description="By default, true only if created with no tool ticked")
    tool_groups: Annotated[list[Group], Field(max_length=20)] | None = None
    pack_ids: Ids | None = None
    tool_names: Codes | None = None
    mcp_server_ids: Ids | None = None
    skill_ids: Ids | None = None
    knowledge_base_ids: Ids | None = None


class NewAgent(_Fields):
    code: Name
    name: Name


class AgentCopy(Input):
    code: Name
    name: Name


class AgentChange(_Fields, Edit):
    """A list replaces the stored one. Null clears modelCardId, modelCode and tokenBudget."""

    name: Name | None = None


def listed(db: Db, user: User, agent_id: int | None = None) -> list[Agent]:
    bound = ", ".join(
        f"array(select {column} from {table} where agent_id = agent.id order by 1) as {field}"
        for field, (table, column, _) in BINDINGS.items()
    )
    return db.models(
        Agent,
        f"""
        select *, owner_id is null as builtin, {bound} from agent where {VISIBLE} and id = coalesce(%(id)s, id)
        order by case when owner_id is null then id end, name, code
        """,
        user=user.id,
        id=agent_id,
    )


def one(db: Db, user: User, agent_id: int) -> Agent:
    if found := listed(db, user, agent_id):
        return found[0]
    raise NotFound(Phrase("catalog.no_such_agent_id"))


def _own(db: Db, user: User, agent_id: int) -> Agent:
    if (agent := one(db, user, agent_id)).builtin:
        raise Forbidden(Phrase("catalog.built_in_agent"))
    return agent


def create(db: Db, user: User, new: NewAgent, kept: Sequence[str] = ()) -> int:
    """`kept` are tools that may be bound although their code has gone."""
    values = rows.given(new)
    values.setdefault("all_tools", not any(map(values.get, TICKS)))
    with rows.unique(Phrase("catalog.agent_code_taken")), db.transaction() as tx:
        agent_id = rows.insert(tx, "agent", {"owner_id": user.id, "code": new.code, "name": new.name})
        _save(tx, user, agent_id, values, list(kept))
        return agent_id


def copy(db: Db, user: User, agent_id: int, named: AgentCopy) -> int:
    """The policies that restrict it go with it. One that allows is an administrator's to give."""
    with db.transaction(snapshot=True) as tx:
        original = one(tx, user, agent_id)
        fields = {name: getattr(original, name) for name in _Fields.model_fields}
        copy_id = create(tx, user, NewAgent(**fields, **dict(named)), original.tool_names)
        sql = "select tool, effect from tool_policy where agent_id = %(id)s and (effect <> 'ALLOW' or %(admin)s)"
        for policy in tx.rows(sql, id=agent_id, admin=user.admin):
            rows.insert(tx, "tool_policy", policy | {"agent_id": copy_id})
        return copy_id


def change(db: Db, user: User, agent_id: int, edit: AgentChange) -> None:
    values = rows.given(edit, "model_card_id", "model_code", "token_budget")
    # Choosing tools narrows an agent that had them all. Choosing none never widens one.
    if edit.tool_groups or edit.pack_ids or any(MCP_SEPARATOR not in code for code in edit.tool_names or ()):
        values.setdefault("all_tools", False)
    with db.transaction() as tx:
        rows.locked(tx, "agent", _own(tx, user, agent_id).id, "agent")
        edit.require_current(agent := one(tx, user, agent_id))
        _save(tx, user, agent_id, values, agent.tool_names)


def _save(tx: Db, user: User, agent_id: int, values: dict[str, Any], kept: list[str]) -> None:
    if values.get("model_card_id") is not None:
        _require(tx, user, "model_card_id", "model_card", [values["model_card_id"]])
    for field, (table, _, bindable) in BINDINGS.items():
        if (chosen := values.pop(field, None)) is not None:
            if bindable:
                _require(tx, user, field, bindable, chosen)
            else:
                require_codes(tx, chosen, kept)
            rows.bind(tx, table, "agent_id", agent_id, chosen)
    if "tool_groups" in values:
        values["tool_groups"] = list(dict.fromkeys(values["tool_groups"]))
    rows.update(tx, "agent", agent_id, values)


def _require(tx: Db, user: User, field: str, bindable: str, ids: list[int]) -> None:
    if not set(ids) <= set(tx.values(f"select id from {bindable}", user=user.id)):
        raise NotFound(Phrase("catalog.cannot_bind", field=to_camel(field)))


def delete(db: Db, user: User, agent_id: int) -> None:
    """Its sessions stay readable, and say that their agent is gone."""
    rows.delete(db, "agent", _own(db, user, agent_id).id, "agent")
