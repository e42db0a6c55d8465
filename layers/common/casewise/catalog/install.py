"""Registers the tools that this release implements, leaving administrators' edits alone."""

from casewise.db.connection import connect
from casewise.tools.registry import Tool

BUILT_IN_PACKS = {"call": 1, "trans": 2, "track": 3, "graph": 4, "person": 5, "file": 6}


def install(owner_url: str, tools: dict[str, Tool]) -> None:
    with connect(owner_url) as connection, connection.transaction():
        connection.execute("lock table agent_tool_pack_item in share row exclusive mode")
        # A tool that has moved to another group must not stay granted through its former group's pack.
        built_in = list(BUILT_IN_PACKS.values())
        connection.execute(
            "delete from agent_tool_pack_item where pack_id = any(%s) and code = any(%s)",
            [built_in, list(tools)],
        )
        connection.execute("update agent_tool set declared = null where code <> all(%s)", [list(tools)])
        for tool in tools.values():
            connection.execute(
                "insert into agent_tool (code, tool_group, declared) values (%s, %s, %s)"
                " on conflict (code) do update set tool_group = excluded.tool_group, declared = excluded.declared",
                [tool.code, tool.group, tool.declared],
            )
            if pack := BUILT_IN_PACKS.get(tool.group):
                connection.execute(
                    "insert into agent_tool_pack_item values (%s, %s) on conflict do nothing", [pack, tool.code]
                )
