"""Packs, agents, and the insight agent's persona."""

from typing import Any, get_args

from pydantic import Field

from casewise.api.routing import Router
from casewise.catalog import agents, packs, personas
from casewise.catalog.agents import Agent, AgentChange, AgentCopy, NewAgent
from casewise.catalog.assembler import assemble
from casewise.catalog.overview import AgentAssembly, overview
from casewise.catalog.packs import NewPack, Pack, PackChange
from casewise.catalog.skills import Instructions
from casewise.db.scope import Db
from casewise.domain.edits import Edit
from casewise.domain.types import Id, Language, Model, User

router = Router()


class Persona(Model):
    language: Language
    original: str
    override: str | None


class NewPersona(Edit):
    text: Instructions | None = Field(description="Null restores the original")


@router.get("/api/ai/v1/packs")
def list_packs(user: User) -> list[Pack]:
    return packs.listed(Db(), user)


@router.post("/api/ai/v1/packs")
def create_pack(user: User, body: NewPack) -> Pack:
    return read_pack(user, packs.create(Db(), user, body))


@router.get("/api/ai/v1/packs/{pack_id}")
def read_pack(user: User, pack_id: Id) -> Pack:
    return packs.one(Db(), user, pack_id)


@router.patch("/api/ai/v1/packs/{pack_id}")
def change_pack(user: User, pack_id: Id, body: PackChange) -> Pack:
    packs.change(Db(), user, pack_id, body)
    return read_pack(user, pack_id)


@router.delete("/api/ai/v1/packs/{pack_id}")
def delete_pack(user: User, pack_id: Id) -> None:
    packs.delete(Db(), user, pack_id)


@router.get("/api/ai/v1/agents")
def list_agents(user: User) -> list[Agent]:
    return agents.listed(Db(), user)


@router.post("/api/ai/v1/agents")
def create_agent(user: User, body: NewAgent) -> Agent:
    return read_agent(user, agents.create(Db(), user, body))


@router.post("/api/ai/v1/agents/{agent_id}/copy")
def copy_agent(user: User, agent_id: Id, body: AgentCopy) -> Agent:
    """With its DENY and APPROVAL policies, and for an administrator its ALLOW policies too."""
    return read_agent(user, agents.copy(Db(), user, agent_id, body))


@router.get("/api/ai/v1/agents/{agent_id}")
def read_agent(user: User, agent_id: Id) -> Agent:
    return agents.one(Db(), user, agent_id)


@router.patch("/api/ai/v1/agents/{agent_id}")
def change_agent(user: User, agent_id: Id, body: AgentChange) -> Agent:
    agents.change(Db(), user, agent_id, body)
    return read_agent(user, agent_id)


@router.delete("/api/ai/v1/agents/{agent_id}")
def delete_agent(user: User, agent_id: Id) -> None:
    agents.delete(Db(), user, agent_id)


@router.get("/api/ai/v1/agents/{agent_id}/tools")
def preview_tools(user: User, agent_id: Id) -> list[dict[str, Any]]:
    """The OpenAI tools array that its next run starts with."""
    return assemble(Db(), read_agent(user, agent_id).id).definitions()


@router.get("/api/ai/v1/agents/{agent_id}/assembly")
def read_assembly(user: User, agent_id: Id, language: Language) -> AgentAssembly:
    return overview(Db(), user, agent_id, language)


def _persona(db: Db, language: Language) -> Persona:
    from casewise.insight.prompt import part

    return Persona(language=language, original=part("persona", language), override=personas.override(db, language))


@router.get("/api/ai/v1/personas")
def list_personas(admin: User) -> list[Persona]:
    return [_persona(Db(), language) for language in get_args(Language)]


@router.put("/api/ai/v1/personas/{language}")
def override_persona(admin: User, language: Language, body: NewPersona) -> Persona:
    """For new insight sessions. Existing ones keep their prompt."""
    with personas.locked(Db()) as tx:
        body.require_current(_persona(tx, language))
        personas.replace(tx, language, body.text)
        return _persona(tx, language)


@router.delete("/api/ai/v1/personas/{language}")
def restore_persona(admin: User, language: Language) -> Persona:
    return override_persona(admin, language, NewPersona(text=None))
