"""Switching tool groups during a run."""

from pydantic import Field

from casewise.db.scope import CaseScope
from casewise.domain.facts import Plain
from casewise.domain.types import Input
from casewise.tools.registry import Group, RunContext, tool


class Groups(Input):
    groups: list[Group] = Field(max_length=20)


@tool("base")
def reset_equipped_tools(case: CaseScope, args: Groups, run: RunContext) -> Plain:
    """Replaces your tool groups: call, trans (transfers), track (same place and time), graph (links
    and paths), person (holders and relations), file (documents). Base tools stay."""
    return Plain(data={"tools": run.equip(list(dict.fromkeys(args.groups)))})
