"""Adds the tools about storylines and leads to the registry, which lies below this layer and cannot name them."""

from casewise.insight import tools
from casewise.tools import registry


def offer_tools() -> None:
    """Whatever runs or installs tools calls this first. It imports none of them yet."""
    registry.look_in(tools)


def every_tool() -> dict[str, registry.Tool]:
    offer_tools()
    return registry.implemented()
