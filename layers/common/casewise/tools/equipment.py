"""Switching tool groups during a run."""

from pydantic import Field

from casewise.db.scope import CaseScope
from casewise.domain.facts import Plain
from casewise.domain.tool_groups import Group
from casewise.domain.types import Input, words
from casewise.tools.registry import RunContext, tool


class Groups(Input):
    groups: list[Group] = Field(max_length=20)


@tool(
    "base",
    words(
        "更换当前装备的工具组：call（通话）、trans（转账）、track（同时同地）、graph（关联与路"
        "径）、person（持有人与关系）、file（案卷）。基础工具始终保留。",
        "Replaces your tool groups: call, trans (transfers), track (same place and time), graph (links and "
        "paths), person (holders and relations), file (documents). Base tools stay.",
    ),
)
def reset_equipped_tools(case: CaseScope, args: Groups, run: RunContext) -> Plain:
    return Plain(data={"tools": run.equip(list(dict.fromkeys(args.groups)))})
