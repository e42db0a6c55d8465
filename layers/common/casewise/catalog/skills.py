"""Skills: named instructions, which a model loads when it needs them. A skill grants no tool."""

from typing import Annotated

from pydantic import Field, StringConstraints

from casewise.catalog import rows
from casewise.catalog.tool_centre import Codes, require_codes
from casewise.db.scope import Db
from casewise.domain.edits import Edit
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, Input, Model, Name

TAKEN = Phrase("catalog.skill_name_taken")
Brief = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Instructions = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]


class Skill(Model):
    id: Id
    name: str
    description: str
    instructions: str
    tool_names: list[str]


class NewSkill(Input):
    name: Name
    description: Brief = Field(description="When to use it. This much stands in the prompt")
    instructions: Instructions
    tool_names: Codes = Field(default=[])


class SkillChange(Edit):
    name: Name | None = None
    description: Brief | None = None
    instructions: Instructions | None = None
    tool_names: Codes | None = None


def listed(db: Db, ids: list[int] | None = None) -> list[Skill]:
    return db.models(
        Skill,
        """
        select *, array(select code from skill_tool where skill_id = id order by code) as tool_names from skill
        where %(ids)s::bigint[] is null or id = any(%(ids)s::bigint[]) order by name
        """,
        ids=ids,
    )


def one(db: Db, skill_id: int) -> Skill:
    return rows.only(listed(db, [skill_id]), "skill")


def _use(tx: Db, skill_id: int, codes: list[str]) -> None:
    require_codes(tx, codes, one(tx, skill_id).tool_names)
    rows.bind(tx, "skill_tool", "skill_id", skill_id, codes)


def create(db: Db, new: NewSkill) -> int:
    with rows.unique(TAKEN), db.transaction() as tx:
        skill_id = rows.insert(tx, "skill", new.model_dump(by_alias=False, exclude={"tool_names"}))
        _use(tx, skill_id, new.tool_names)
        return skill_id


def change(db: Db, skill_id: int, edit: SkillChange) -> None:
    values = rows.given(edit)
    with rows.unique(TAKEN), db.transaction() as tx:
        rows.locked(tx, "skill", skill_id, "skill")
        edit.require_current(one(tx, skill_id))
        if "tool_names" in values:
            _use(tx, skill_id, values.pop("tool_names"))
        rows.update(tx, "skill", skill_id, values)
