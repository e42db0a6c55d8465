"""Loading one of an agent's skills."""

from collections.abc import Sequence
from typing import Protocol

from pydantic import Field

from casewise.db.redaction import redact
from casewise.db.scope import CaseScope
from casewise.domain.errors import ToolRefusal
from casewise.domain.facts import Plain
from casewise.domain.handles import Party
from casewise.domain.phrases import Phrase
from casewise.domain.types import Input, words
from casewise.tools.registry import tool


class AgentContext(Protocol):
    """The agent that calls. The model cannot set any of it."""

    @property
    def agent_id(self) -> int | None:
        """None in a manual call without an agent, which reaches everything."""

    @property
    def guests(self) -> Sequence[Party]: ...

    def usable(self) -> set[str]: ...


class SkillName(Input):
    name: str = Field(max_length=400)


@tool(
    "base",
    words(
        "读取一项技能的说明。执行技能所描述的任务之前，须先加载该技能。",
        "Gives the instructions of one of your skills. Load a skill before you do the task that it describes.",
    ),
)
def load_skill(case: CaseScope, args: SkillName, run: AgentContext) -> Plain:
    skills = case.rows(
        """
        select name, instructions, array(select code from skill_tool where skill_id = id order by code) as tools
        from skill
        where %(agent)s::bigint is null or id in (select skill_id from agent_skill_bind where agent_id = %(agent)s)
        order by name
        """,
        agent=run.agent_id,
    )
    # A model knows a skill by its redacted name.
    names = redact(case, [skill["name"] for skill in skills], run.guests)
    if args.name.strip() not in names:
        raise ToolRefusal("unknown_skill", Phrase("refusals.other_skills", names=names))
    skill, usable = skills[names.index(args.name.strip())], run.usable()
    return Plain(
        data={
            "instructions": redact(case, [skill["instructions"]], run.guests)[0],
            "tools": [code for code in skill["tools"] if code in usable],
            "unavailableTools": [code for code in skill["tools"] if code not in usable],
        }
    )
