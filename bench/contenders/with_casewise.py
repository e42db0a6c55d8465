"""The stream function's own handler, loaded as its runtime loads it and given Function URL events."""

import json
import os
import time

from casewise.api.runtime import Invocation, load


def start():
    handler = load("functions.stream.app.handler")
    headers = {"authorization": f"Bearer {os.environ['BENCH_TOKEN']}"}

    def turn(session, question, write):
        body = json.dumps({"caseId": os.environ["BENCH_CASE"], "sessionId": session, "message": question})
        request = {"rawPath": "/insight/continuous/stream", "requestContext": {"http": {"method": "POST"}}}
        context = Invocation("bench", int(time.time() + 600) * 1000)
        handler(request | {"headers": headers, "body": body}, context, lambda *_: write)

    return turn
