"""The streaming runtime loop, started through the built wrapper, against a fake Runtime API."""

import base64
import json
import threading
from contextlib import ExitStack

import pytest

from tests.aws.emulator import launch, running
from tests.aws.runtime_api import PATIENCE, RuntimeApi
from tests.aws.stack import Stack
from tests.support.scripted import Step, delta, ending

HANDLER = """
earlier = []

def handler(event, context, begin):
    if event.get("fail") == "early":
        raise KeyError("13800000001")
    if event.get("silent"):
        return
    write = begin(event.get("status", 200), {"x-left": str(context.get_remaining_time_in_millis())})
    for late in earlier:
        try:
            late(b"for the last caller")
        except OSError:
            write(b"refused;")
    earlier[:] = [write] * event.get("keep", 0)
    for piece in event.get("pieces", []):
        write(piece.encode())
    if event.get("fail") == "late":
        raise KeyError("13800000001")
"""


@pytest.fixture
def start(tmp_path):
    with ExitStack() as exits:

        def started(variables=None, source=HANDLER):
            """The built function with these variables, or else a handler of this source."""
            api, task = exits.enter_context(RuntimeApi()), None
            if variables is None:
                wrapper = Stack().function("stream")["Environment"]["Variables"]["AWS_LAMBDA_EXEC_WRAPPER"]
                variables, task = {"AWS_LAMBDA_EXEC_WRAPPER": wrapper}, tmp_path
                (task / "app.py").write_text(source)
            command, options = launch("stream", variables | api.variables, task)
            api.process = exits.enter_context(running(command, tmp_path / "log", **options))
            return api

        yield started


def test_frames_arrive_while_the_model_is_still_answering(stage, start):
    samples = stage.samples()
    samples.fill()
    seen, finished = threading.Event(), threading.Event()

    def pieces():
        yield delta(content="The two are in touch every month. " * 5)
        seen.wait(PATIENCE)
        finished.set()
        yield delta(content="That is all.")
        yield ending()

    stage.model.script(Step(pieces()))
    response = start(stage.variables("stream")).invoke(samples.event("stream-first-round"))

    assert response.path == "/invocation/request-1/response"
    assert response.headers["Lambda-Runtime-Function-Response-Mode"] == "streaming"
    assert response.headers["Content-Type"] == "application/vnd.awslambda.http-integration-response"
    prelude = response.prelude()
    assert prelude["statusCode"] == 200
    assert prelude["headers"]["content-type"].startswith("text/event-stream")
    while b"event: token" not in response.next():
        pass
    assert not finished.is_set()
    seen.set()
    assert response.rest().count(b"event: done") == 1
    assert response.trailers == {}


def test_a_bad_token_gets_a_plain_401(stage, start):
    samples = stage.samples()
    samples.values |= {"TOKEN": "nonsense", "CASE": "1", "SESSION": "1"}

    response = start(stage.variables("stream")).invoke(samples.event("stream-first-round"))

    assert response.prelude()["statusCode"] == 401
    assert json.loads(response.rest())["code"] == "UNAUTHORIZED"


def test_an_error_after_the_first_frame_is_sent_as_trailers_without_its_text(start, tmp_path):
    response = start().invoke({"pieces": ["one"], "fail": "late"})

    assert response.prelude()["statusCode"] == 200
    assert response.rest() == b"one"
    assert response.headers["Trailer"].split(", ") == list(response.trailers)
    assert response.trailers["Lambda-Runtime-Function-Error-Type"] == "Runtime.KeyError"
    body = base64.b64decode(response.trailers["Lambda-Runtime-Function-Error-Body"]).decode()
    assert json.loads(body)["errorType"] == "Runtime.KeyError"
    assert "13800000001" not in body + (tmp_path / "log").read_text()


@pytest.mark.parametrize("event", [{"fail": "early"}, {"silent": True}])
def test_a_handler_that_never_begins_is_reported_and_the_next_is_served(start, event):
    api = start()

    failed = api.invoke(event)

    assert (failed.path, failed.headers["Lambda-Runtime-Invocation-Id"]) == ("/invocation/request-1/error", "attempt-1")
    assert json.loads(failed.rest())["errorType"].startswith("Runtime.")
    assert api.invoke({"status": 409}).prelude()["statusCode"] == 409


def test_a_body_is_never_empty_and_an_empty_write_does_not_end_it(start):
    api = start()
    for pieces, body in [([], b"\n"), (["", "一", "", "two"], "一two".encode())]:
        response = api.invoke({"pieces": pieces})
        response.prelude()

        assert response.rest() == body


def test_the_handler_knows_its_deadline_and_the_invocation_id_is_echoed(start):
    response = start().invoke({}, seconds=100)

    assert 60_000 < int(response.prelude()["headers"]["x-left"]) <= 100_000
    assert response.headers["Lambda-Runtime-Invocation-Id"] == "attempt-1"


def test_a_refused_response_does_not_stop_the_loop(start):
    api = start()
    api.status = 410
    api.invoke({}).rest()

    assert api.invoke({}).prelude()["statusCode"] == 200


def test_a_late_write_cannot_reach_the_next_caller(start):
    api = start()
    api.invoke({"keep": 1}).rest()

    response = api.invoke({"pieces": ["mine"]})
    response.prelude()

    assert response.rest() == b"refused;mine"


def test_a_failed_start_is_reported(start):
    api = start(source="import absent")

    posted = api.posted()

    assert (posted.path, json.loads(posted.rest())["errorType"]) == ("/init/error", "Runtime.ModuleNotFoundError")
    assert api.process.wait(PATIENCE) == 1
