"""Resolves an agent's tools and model from the database, for runs and for previews alike."""

from dataclasses import dataclass
from typing import Any

from casewise.db.scope import Db
from casewise.db.secrets import default_model_key
from casewise.domain.errors import NotFound
from casewise.domain.settings import settings
from casewise.model.endpoint import Endpoint
from casewise.tools.registry import implemented

INSIGHT_AGENT = 2


@dataclass(frozen=True)
class Standing:
    """Where one tool stands with one agent."""

    code: str
    group: str
    description: str | None
    enabled: bool
    granted: bool

    @property
    def usable(self) -> bool:
        return self.enabled and self.granted and self.code in implemented()

    def definition(self) -> dict[str, Any]:
        tool = implemented()[self.code]
        description = self.description or tool.description
        return {
            "type": "function",
            "function": {"name": self.code, "description": description, "parameters": tool.input_schema},
        }


def standings(db: Db, agent_id: int | None, code: str | None = None) -> list[Standing]:
    """Without an agent, as in a manual call, every tool counts as granted."""
    rows = db.rows(
        """
        select t.code, t.tool_group as group, t.description, t.enabled,
               %(agent)s::bigint is null or (a.id is not null and (
                   t.tool_group = 'base' or a.all_tools or t.tool_group = any(a.tool_groups)
                   or t.code in (select code from agent_tool_bind where agent_id = %(agent)s)
                   or t.code in (select code from agent_pack_bind join agent_tool_pack_item using (pack_id)
                                 where agent_id = %(agent)s)
               )) as granted
        from agent_tool t left join agent a on a.id = %(agent)s
        where %(code)s::text is null or t.code = %(code)s
        order by t.sort, t.code
        """,
        agent=agent_id,
        code=code,
    )
    return [Standing(**row) for row in rows]


@dataclass(frozen=True)
class Assembly:
    agent_id: int
    tools: list[Standing]
    start_groups: list[str] | None

    @property
    def groups(self) -> list[str]:
        return sorted({tool.group for tool in self.tools} - {"base"})

    def offered(self, equipped: list[str] | None = None) -> list[Standing]:
        groups = self.start_groups if equipped is None else equipped
        return [tool for tool in self.tools if groups is None or tool.group == "base" or tool.group in groups]


def assemble(db: Db, agent_id: int) -> Assembly:
    agent = db.row("select start_groups from agent where id = %(agent)s", agent=agent_id)
    if agent is None:
        raise NotFound("agentId: this agent no longer exists.", code="AGENT_GONE")
    return Assembly(agent_id, [tool for tool in standings(db, agent_id) if tool.usable], agent["start_groups"])


def endpoint_for(model_name: str | None) -> Endpoint | None:
    """A session keeps its model. With no model named anywhere there is none, whatever keys are set."""
    config = settings()
    if not config.model:
        return None
    return Endpoint(
        base_url=config.model_url,
        api_key=default_model_key(),
        model=model_name or config.model,
        window=config.model_window,
        max_output_tokens=min(config.max_output_tokens, config.model_window // 4),
        max_tokens_field=config.max_tokens_field,
        replay_reasoning=config.replay_reasoning,
        idle_seconds=config.model_idle_seconds,
    )
