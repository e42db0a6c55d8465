"""Model cards and MCP servers. No answer holds a key."""

from casewise.api.routing import Router
from casewise.catalog import cards, mcp_servers
from casewise.catalog.card_trial import ConnectionTest, try_out
from casewise.catalog.cards import ModelCard, ModelCardChange, NewModelCard
from casewise.catalog.mcp_servers import McpServer, McpServerChange, NewMcpServer
from casewise.catalog.tool_centre import Code
from casewise.db.scope import Db
from casewise.domain.types import Id, Input, User

router = Router()


class Acceptance(Input):
    digest: str


@router.get("/api/ai/v1/model-cards")
def list_model_cards(user: User) -> list[ModelCard]:
    return cards.listed(Db(), user)


@router.post("/api/ai/v1/model-cards")
def create_model_card(admin: User, body: NewModelCard) -> ModelCard:
    return read_model_card(admin, cards.create(Db(), body))


@router.get("/api/ai/v1/model-cards/{card_id}")
def read_model_card(user: User, card_id: Id) -> ModelCard:
    return cards.one(Db(), user, card_id)


@router.patch("/api/ai/v1/model-cards/{card_id}")
def change_model_card(admin: User, card_id: Id, body: ModelCardChange) -> ModelCard:
    """A card with a key takes a new baseUrl only together with an apiKey."""
    cards.change(Db(), admin, card_id, body)
    return read_model_card(admin, card_id)


@router.delete("/api/ai/v1/model-cards/{card_id}")
def delete_model_card(admin: User, card_id: Id) -> None:
    cards.delete(Db(), card_id)


@router.post("/api/ai/v1/model-cards/{card_id}/test")
def try_model_card(admin: User, card_id: Id) -> ConnectionTest:
    return try_out(Db(), card_id)


@router.get("/api/ai/v1/mcp-servers")
def list_mcp_servers(user: User) -> list[McpServer]:
    return mcp_servers.listed(Db(), user)


@router.post("/api/ai/v1/mcp-servers")
def register_mcp_server(admin: User, body: NewMcpServer) -> McpServer:
    """Discovers its tools, and stores nothing if that fails. One that an ALLOW policy covers waits to be accepted."""
    return read_mcp_server(admin, mcp_servers.register(Db(), body))


@router.get("/api/ai/v1/mcp-servers/{server_id}")
def read_mcp_server(user: User, server_id: Id) -> McpServer:
    return mcp_servers.one(Db(), user, server_id)


@router.patch("/api/ai/v1/mcp-servers/{server_id}")
def change_mcp_server(admin: User, server_id: Id, body: McpServerChange) -> McpServer:
    """A server with a key takes a new url only together with an apiKey."""
    mcp_servers.change(Db(), admin, server_id, body)
    return read_mcp_server(admin, server_id)


@router.delete("/api/ai/v1/mcp-servers/{server_id}")
def delete_mcp_server(admin: User, server_id: Id) -> None:
    """Its tools go with it, and so do their bindings and the ALLOW policies that are about it alone."""
    mcp_servers.delete(Db(), server_id)


@router.post("/api/ai/v1/mcp-servers/{server_id}/discover")
def discover_tools(admin: User, server_id: Id) -> McpServer:
    """New and changed tools stay off until they are accepted."""
    mcp_servers.refresh(Db(), server_id)
    return read_mcp_server(admin, server_id)


@router.post("/api/ai/v1/mcp-servers/{server_id}/tools/{code}/accept")
def accept_definition(admin: User, server_id: Id, code: Code, body: Acceptance) -> McpServer:
    mcp_servers.accept(Db(), server_id, code, body.digest)
    return read_mcp_server(admin, server_id)
