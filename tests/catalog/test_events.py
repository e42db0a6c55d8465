from typing import get_args

from jsonschema import Draft202012Validator

from casewise.agent.events import StreamEvent
from casewise.api.openapi import document
from tests.catalog.desk import Chat
from tests.catalog.test_plans import ADD, plan, step
from tests.support.analysis import Session, events_of, fence, two_contacts
from tests.support.scripted import raw, say


def test_every_event_is_sent_as_the_openapi_document_describes_it(mine, case, model, calc):
    two_contacts(case)
    model.script(
        say(fence(), thinking="Hm."),
        say(plan(step("look", "list_tables"), step("add", ADD, after=["look"], a=1, b=2))),
        raw(b"<html>"),
    )
    streams = [
        Session(case).run(),
        Chat(case, mine.agent(mcpServerIds=[calc["id"]])).run("Add"),
        Chat(case).run("Fail"),
    ]
    events = [event for stream in streams for event in stream.events]
    events += events_of(case.client.post("/insight/pulse/stream", json={}))

    described = Draft202012Validator({"$ref": "#/components/schemas/StreamEvent"} | document())
    for name, data in events:
        described.validate({"event": name, "data": data})
    assert {name for name, _ in events} == {event.tag for event in get_args(StreamEvent)}
    assert not described.is_valid({"event": "done", "data": {"text": "A token's data."}})
