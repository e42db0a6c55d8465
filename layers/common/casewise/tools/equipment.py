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
        "更换当前装备的工具组：trans 是资金，track 是行踪，person 是人员、时间线、信号和线索。",
        "Replaces your tool groups: trans is money, track places, person people, timeline, signals and leads.",
    ),
)
def reset_equipped_tools(case: CaseScope, args: Groups, run: RunContext) -> Plain:
    return Plain(data={"tools": run.equip(list(dict.fromkeys(args.groups)))})
