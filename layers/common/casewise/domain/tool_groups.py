"""The groups in which tools, and the views of model SQL, are granted."""

from typing import Literal

Group = Literal["base", "call", "trans", "track", "graph", "person", "file", "write"]
WRITE: Group = "write"
"""The tools that change a case. They are granted only when asked for, and always need an approval."""
MCP_SEPARATOR = "__"
"""Stands between the server's code and the tool's name in the code of a tool from an MCP server."""
