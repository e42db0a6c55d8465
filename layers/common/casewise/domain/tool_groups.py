"""The groups in which tools, and the views of model SQL, are granted."""

from typing import Literal

Group = Literal["base", "call", "trans", "track", "graph", "person", "file"]
