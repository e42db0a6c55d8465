"""Times turns of one contender: `python -m bench.contenders NAME`. Reads [session, question] lines.

A contender is a module with `start() -> turn`, where `turn(session, question, write)` loads the session from
PostgreSQL, runs the agent, stores the messages and writes each piece of text as a server-sent event.
"""

import importlib
import json
import os
import sys
import time


def measure(turn, session, question, wire):
    frames, first = [], []

    def write(frame):
        os.write(wire, frame)
        frames.append(frame)
        if not first and frame.startswith(b"event: token"):
            first.append(time.monotonic())

    began, cpu = time.monotonic(), time.process_time()
    turn(session, question, write)
    cpu = time.process_time() - cpu
    text = "".join(json.loads(f.partition(b"data: ")[2])["text"] for f in frames if f.startswith(b"event: token"))
    return {"cpu": cpu, "began": began, "first": first[0], "text": text}


if __name__ == "__main__":
    turn = importlib.import_module(f"bench.contenders.{sys.argv[1]}").start()
    wire = os.open(os.devnull, os.O_WRONLY)
    for line in sys.stdin:
        print("result", json.dumps(measure(turn, *json.loads(line), wire)), flush=True)
    os._exit(0)
