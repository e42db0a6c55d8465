import psycopg
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.postgres import PostgresSaver
from psycopg.rows import dict_row

from bench.contenders import common


def start():
    checkpoints = PostgresSaver(
        psycopg.connect(common.DATABASE, autocommit=True, row_factory=dict_row, prepare_threshold=0)
    )
    if common.FIRST_START:
        checkpoints.setup()
    model = ChatOpenAI(model="scripted", base_url=common.PROVIDER)
    graph = create_agent(
        model, common.tools(awaitable=False), system_prompt=common.INSTRUCTIONS, checkpointer=checkpoints
    )

    def turn(session, question, write):
        # One checkpoint at the end is its cheapest way to store a turn.
        thread = {"configurable": {"thread_id": session}}
        for chunk, origin in graph.stream(
            {"messages": [("user", question)]}, thread, stream_mode="messages", durability="exit"
        ):
            if chunk.content and origin["langgraph_node"] == "model":
                write(common.token(chunk.content))

    return turn
