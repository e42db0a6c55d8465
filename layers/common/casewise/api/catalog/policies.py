"""Policies, and why a tool is allowed or denied."""

from casewise.api.routing import Router
from casewise.catalog import agents, policies, rows, tool_centre
from casewise.catalog.policies import NewPolicy, Policy, PolicyChange, PolicySubject, ToolDecision
from casewise.catalog.tool_centre import Code
from casewise.db.scope import Db
from casewise.domain.types import Id, Input, User

router = Router()


class ForAgent(Input):
    agent_id: Id | None = None


@router.get("/api/ai/v1/policies")
def list_policies(user: User, query: ForAgent) -> list[Policy]:
    """With agentId, that agent's and the global ones. Only administrators see those of other users' agents."""
    found = policies.listed(Db(), user)
    return [policy for policy in found if query.agent_id is None or policy.agent_id in (None, query.agent_id)]


@router.get("/api/ai/v1/policy-subjects")
def list_policy_subjects(admin: User) -> list[PolicySubject]:
    """Every agent that a policy can be written for."""
    return policies.subjects(Db())


@router.post("/api/ai/v1/policies")
def create_policy(admin: User, body: NewPolicy) -> Policy:
    return policies.one(Db(), admin, policies.create(Db(), body))


@router.patch("/api/ai/v1/policies/{policy_id}")
def change_policy(admin: User, policy_id: Id, body: PolicyChange) -> Policy:
    policies.change(Db(), admin, policy_id, body)
    return policies.one(Db(), admin, policy_id)


@router.delete("/api/ai/v1/policies/{policy_id}")
def delete_policy(admin: User, policy_id: Id) -> None:
    rows.delete(Db(), "tool_policy", policy_id, "policy")


@router.get("/api/ai/v1/tools/{code}/decision")
def explain_decision(user: User, code: Code, query: ForAgent) -> ToolDecision:
    """Why this tool would run, wait for approval or be refused."""
    if user.admin:
        policies.require_agent(Db(), query.agent_id)
    elif query.agent_id is not None:
        agents.one(Db(), user, query.agent_id)
    return policies.decision(tool_centre.standing(Db(), code, query.agent_id))
