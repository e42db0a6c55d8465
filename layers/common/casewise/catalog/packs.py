"""Packs of tools. Everybody sees the built-in ones, and only its creator sees any other."""

from casewise.catalog import rows
from casewise.catalog.rows import VISIBLE, Description
from casewise.catalog.tool_centre import Codes, require_codes
from casewise.db.scope import Db
from casewise.domain.edits import Edit
from casewise.domain.errors import Forbidden
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, Input, Model, Name, User

TAKEN = Phrase("catalog.pack_name_taken")


class Pack(Model):
    id: Id
    name: str
    description: str
    builtin: bool
    tool_names: list[str]


class NewPack(Input):
    name: Name
    description: Description = ""
    tool_names: Codes


class PackChange(Edit):
    name: Name | None = None
    description: Description | None = None
    tool_names: Codes | None = None


def listed(db: Db, user: User, pack_id: int | None = None) -> list[Pack]:
    return db.models(
        Pack,
        f"""
        select id, name, description, owner_id is null as builtin,
               array(select code from agent_tool_pack_item where pack_id = id order by code collate "C") as tool_names
        from agent_tool_pack where {VISIBLE} and id = coalesce(%(id)s, id)
        order by case when owner_id is null then id end, name
        """,
        user=user.id,
        id=pack_id,
    )


def one(db: Db, user: User, pack_id: int) -> Pack:
    return rows.only(listed(db, user, pack_id), "pack")


def _own(db: Db, user: User, pack_id: int) -> Pack:
    if (pack := one(db, user, pack_id)).builtin:
        raise Forbidden(Phrase("catalog.built_in_pack"))
    return pack


def _fill(tx: Db, pack_id: int, codes: list[str], kept: list[str]) -> None:
    require_codes(tx, codes, kept, business_only=True)
    rows.bind(tx, "agent_tool_pack_item", "pack_id", pack_id, codes)


def create(db: Db, user: User, new: NewPack) -> int:
    values = {"owner_id": user.id, "name": new.name, "description": new.description}
    with rows.unique(TAKEN), db.transaction() as tx:
        pack_id = rows.insert(tx, "agent_tool_pack", values)
        _fill(tx, pack_id, new.tool_names, [])
        return pack_id


def change(db: Db, user: User, pack_id: int, edit: PackChange) -> None:
    values = rows.given(edit)
    with rows.unique(TAKEN), db.transaction() as tx:
        rows.locked(tx, "agent_tool_pack", _own(tx, user, pack_id).id, "pack")
        edit.require_current(pack := one(tx, user, pack_id))
        if "tool_names" in values:
            _fill(tx, pack_id, values.pop("tool_names"), pack.tool_names)
        rows.update(tx, "agent_tool_pack", pack_id, values)


def delete(db: Db, user: User, pack_id: int) -> None:
    """Its bindings go with it."""
    rows.delete(db, "agent_tool_pack", _own(db, user, pack_id).id, "pack")
