from functools import cache

import agents
from agents.extensions.memory.sqlalchemy_session import SQLAlchemySession
from openai import AsyncOpenAI
from sqlalchemy.ext.asyncio import create_async_engine

from bench.contenders import common


def start():
    engine = create_async_engine(common.DATABASE.replace("://", "+asyncpg://"), connect_args={"ssl": False})
    agent = agents.Agent(
        name="analyst",
        instructions=common.INSTRUCTIONS,
        model=agents.OpenAIChatCompletionsModel("scripted", AsyncOpenAI(base_url=common.PROVIDER)),
        tools=[*map(agents.function_tool, common.tools(awaitable=True))],
    )
    # Kept between turns, which spares it compiling its statements again.
    memory = cache(lambda session: SQLAlchemySession(session, engine=engine, create_tables=common.FIRST_START))

    async def turn(session, question, write):
        async for event in agents.Runner.run_streamed(agent, question, session=memory(session)).stream_events():
            if getattr(getattr(event, "data", None), "type", None) == "response.output_text.delta" and event.data.delta:
                write(common.token(event.data.delta))

    return common.blocking(turn)
