"""A real MCP server on loopback, which notes what reaches it."""

import json
import logging
import socket
import threading

import anyio
import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from tests.support.analysis import eventually


class Calculator:
    def __init__(self, handshake_only=False, **transport):
        self.handshake_only = handshake_only
        self.calls, self.keys, self.says = [], [], ""
        handlers, level = logging.root.handlers[:], logging.root.level
        self.mcp = mcp = MCPServer("calculator")
        # The server sets up logging for the whole process.
        logging.root.handlers, logging.root.level = handlers, level

        @mcp.tool()
        def math_add(a: int, b: int) -> int:
            """Adds two numbers."""
            self.calls.append(("math_add", a, b))
            return a + b

        @mcp.tool()
        def echo(text: str | int) -> str:
            self.calls.append(("echo", text))
            return f"{text} {self.says} {json.dumps(self.says)}"

        @mcp.tool()
        def complain() -> str:
            raise ToolError(self.says)

        @mcp.tool()
        async def dawdle() -> str:
            self.calls.append(("dawdle",))
            await anyio.sleep(60)
            return "late"

        self._app = mcp.streamable_http_app(**transport)
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}/mcp"
        config = uvicorn.Config(
            self._noting, interface="asgi3", log_config=None, ws="none", timeout_graceful_shutdown=1
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self._socket],), daemon=True)

    async def _noting(self, scope, receive, send):
        if scope["type"] == "http":
            headers = dict(scope["headers"])
            self.keys.append(headers.get(b"authorization", b"").decode())
            if self.handshake_only and headers.get(b"mcp-protocol-version", b"") >= b"2026":
                await send({"type": "http.response.start", "status": 400})
                await send({"type": "http.response.body", "body": b"Unsupported protocol version"})
                return
        await self._app(scope, receive, send)

    def __enter__(self):
        self._thread.start()
        eventually(lambda: self._server.started)
        return self

    def __exit__(self, *_):
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()
