"""What every peer is given: ten tools that answer from memory, and one row of storage for each session."""

import asyncio
import json
import os

DATABASE, PROVIDER = os.environ["BENCH_DATABASE"], os.environ["OPENAI_BASE_URL"]
FIRST_START = bool(os.environ.get("BENCH_FIRST_START"))
INSTRUCTIONS = "You analyse call records."
ROWS = json.dumps([{"number": f"139{n:08}", "calls": 90 - n} for n in range(8)])


def token(text):
    return b"event: token\ndata: %s\n\n" % json.dumps({"text": text}).encode()


def tools(*, awaitable):
    """Each framework gets the kind of function that it runs without a thread."""
    made = []
    for number in range(10):

        def lookup(limit: int = 20, subject: str = "") -> str:
            return ROWS

        async def lookup_async(limit: int = 20, subject: str = "") -> str:
            return ROWS

        function = lookup_async if awaitable else lookup
        function.__name__ = function.__qualname__ = f"lookup_{number}"
        function.__doc__ = f"Reads table {number} of the case."
        made.append(function)
    return made


def blocking(turn):
    runner = asyncio.Runner()
    return lambda *arguments: runner.run(turn(*arguments))


def storage():
    import psycopg

    connection = psycopg.connect(DATABASE, autocommit=True)
    if FIRST_START:
        connection.execute("create table kept (session text, no serial, body text, primary key (session, no))")
    return connection
