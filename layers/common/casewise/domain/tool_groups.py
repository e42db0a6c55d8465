"""The groups in which tools, and the views of model SQL, are granted."""

from typing import Literal

Group = Literal["base", "call", "trans", "track", "graph", "person", "file", "write"]
WRITE: Group = "write"
"""The tools that change a case. They are granted only when asked for, and always need an approval."""
