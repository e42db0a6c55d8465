import subprocess
from pathlib import Path

from casewise.api.auth import local_token
from casewise.local.programs import NODE, find
from tests.support.analysis import fence, two_contacts
from tests.support.scripted import say, stall

EXAMPLE = Path(__file__).parents[2] / "examples/frontend.mjs"
ORIGIN = "https://portal.example"


def test_the_example_streams_cancels_and_rejoins(case, model, base_url):
    two_contacts(case)
    model.script(say(fence(summary="[P1] is busy.")), stall("Because of work. "))
    command = [find(NODE) / "node", EXAMPLE, base_url, local_token(case.client.user), case.id, "Why?"]

    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)

    assert done.stdout.splitlines()[0].endswith("张三 is busy.")
    assert done.stdout.splitlines()[1:] == ["done: DONE", "INTERRUPTED: Because of work. "]


def test_only_the_named_origin_may_call_from_a_browser(ann, configure):
    def allowed(origin):
        asking = {"origin": origin, "access-control-request-method": "POST"}
        responses = [
            ann.options("/insight/continuous/stream", headers=asking),
            ann.get("/me", headers={"origin": origin}),
        ]
        return [response.is_success and response.headers.get("access-control-allow-origin") for response in responses]

    assert not any(allowed(ORIGIN))
    configure(frontend_origin=ORIGIN)
    assert allowed(ORIGIN) == [ORIGIN, ORIGIN]
    assert not any(allowed("https://portal.example.org"))
