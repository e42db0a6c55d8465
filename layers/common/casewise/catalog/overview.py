"""All that an agent is made of, as of one moment."""

from typing import Any

from pydantic import Field

from casewise.catalog import agents, cards, knowledge, mcp_servers, packs, policies, skills, tool_centre
from casewise.catalog.assembler import assemble
from casewise.catalog.mcp_servers import McpServer
from casewise.catalog.packs import Pack
from casewise.catalog.policies import Policy
from casewise.db.scope import Db
from casewise.domain.types import Id, Language, Model, User


class AssembledTool(tool_centre.CatalogTool):
    decision: policies.ToolDecision


class AssembledSkill(skills.Skill):
    missing_tools: list[str] = Field(description="Tools that the skill uses and this agent cannot")


class AgentAssembly(Model):
    id: Id
    agent: agents.Agent
    model_card: cards.ModelCard | None = Field(description="The card that a new session uses: its own or the default")
    model_name: str | None = Field(description="The model that a new session uses. Null if none is configured")
    packs: list[Pack]
    tools: list[AssembledTool] = Field(description="The built-in tools that it is granted")
    mcp_servers: list[McpServer] = Field(description="Those bound whole")
    mcp_tools: list[AssembledTool] = Field(description="Granted by server or one by one")
    skills: list[AssembledSkill]
    knowledge_bases: list[knowledge.KnowledgeBase]
    policies: list[Policy] = Field(description="Its own and the global ones")
    definitions: list[dict[str, Any]] = Field(description="The tools array that its next run starts with")


def overview(db: Db, user: User, agent_id: int, language: Language) -> AgentAssembly:
    with db.transaction(snapshot=True) as tx:
        agent, assembly = agents.one(tx, user, agent_id), assemble(tx, agent_id)
        model, usable = assembly.model, {tool.code for tool in assembly.tools}
        granted = [
            AssembledTool(**dict(tool_centre.shown(tool, language)), decision=policies.decision(tool))
            for tool in assembly.standings
            if tool.granted
        ]
        return AgentAssembly(
            id=agent.id,
            agent=agent,
            model_card=cards.one(tx, user, model.card_id) if model and model.card_id else None,
            model_name=model.name if model else None,
            packs=[pack for pack in packs.listed(tx, user) if pack.id in agent.pack_ids],
            tools=[tool for tool in granted if not tool.server_id],
            mcp_servers=mcp_servers.listed(tx, user, agent.mcp_server_ids),
            mcp_tools=[tool for tool in granted if tool.server_id],
            skills=[
                AssembledSkill(**dict(skill), missing_tools=[code for code in skill.tool_names if code not in usable])
                for skill in skills.listed(tx, agent.skill_ids)
            ],
            knowledge_bases=knowledge.listed(tx, agent.knowledge_base_ids),
            policies=[policy for policy in policies.listed(tx, user) if policy.agent_id in (None, agent_id)],
            definitions=assembly.definitions(),
        )
