"""New chats. Their other routes are those that all sessions share."""

from pydantic import Field

from casewise.agent import chat
from casewise.api.routing import Router
from casewise.catalog.assembler import DEFAULT_AGENT
from casewise.db.scope import CaseScope
from casewise.domain.types import Id, Input, Model, Name

router = Router()


class NewChat(Input):
    agent_id: Id | None = Field(default=None, description="By default the built-in agent 1")
    title: Name | None = None


class ChatStarted(Model):
    session_id: Id


@router.post("/chat/sessions")
def create_chat(case: CaseScope, body: NewChat) -> ChatStarted:
    """Freezes the agent's prompt and model. Its tools are assembled anew for each run."""
    agent_id = DEFAULT_AGENT if body.agent_id is None else body.agent_id
    return ChatStarted(session_id=chat.start(case, agent_id, body.title))
