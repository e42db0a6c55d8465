import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import psycopg
import pytest

from casewise.agent.lease import Lease
from casewise.api.streaming import stream
from casewise.local.gateway import LocalContext, url_event
from tests.support.analysis import Session, Stream, eventually, fence, two_contacts
from tests.support.client import Case, ok
from tests.support.process import served
from tests.support.scripted import Step, say, stall


@pytest.fixture
def session(case, model):
    two_contacts(case)
    return Session(case)


def last(session):
    return tuple(session.messages()[0][field] for field in ("role", "status", "content"))


def test_of_twenty_simultaneous_streams_one_runs(session, model):
    model.script(stall("Working."))

    with ThreadPoolExecutor(20) as threads:
        responses = list(threads.map(lambda _: session.client.send(session.request(), stream=True), range(20)))
    eventually(lambda: model.requests)
    session.cancel()
    for response in responses:
        response.read()

    assert sorted(response.status_code for response in responses) == [200] + [409] * 19
    assert [message["seq"] for message in session.messages()] == [2, 1]


@pytest.mark.parametrize(
    "step", [stall("So far, [P1]. "), Step(status=None, then="stall")], ids=["mid-answer", "silent"]
)
def test_cancel_closes_the_providers_connection_within_two_seconds(session, model, step):
    model.script(step)
    with session.open() as events:
        before = [next(events)] if step.pieces else []
        eventually(lambda: model.requests)

        assert session.cancel() == {"cancelled": True}
        assert model.closed.wait(2)

        stopped = Stream(chain(before, events))
    assert stopped.end["status"] == "INTERRUPTED"
    assert last(session) == ("assistant", "INTERRUPTED", "So far, 张三. " if step.pieces else "")
    assert (session.get()["status"], session.cancel()) == ("ACTIVE", {"cancelled": False})


def test_a_cancel_between_runs_does_not_stop_the_next(session, model):
    session.cancel()
    model.script(say("word " * 12, chunk=5, pace=0.1))

    assert session.run("Go").end["status"] == "DONE"


def test_half_a_fence_is_neither_shown_nor_saved(session, model):
    model.script(stall('```insight\n{"summary": "999 calls'), say(fence()))
    with session.open() as events:
        eventually(lambda: model.requests)
        time.sleep(0.1)
        session.cancel()
        assert Stream(events).text == ""

    continued = session.run()

    assert continued.report["author"] == "model"
    assert session.messages()[0]["messageType"] == "first_round"


def test_a_run_whose_browser_left_finishes_and_shows_its_progress(session, model):
    model.script(say("word " * 20, chunk=5, pace=0.1))
    with session.open() as events:
        next(events)

    progress = eventually(lambda: (detail := session.get())["partial"] and detail)
    eventually(lambda: session.get()["status"] == "ACTIVE")

    assert (progress["status"], progress["partial"][:5]) == ("STREAMING", "word ")
    assert last(session) == ("assistant", "DONE", "word " * 20)


def test_a_run_ends_cleanly_before_lambdas_time_is_up(session, model):
    model.script(stall("Still going. "))
    request, frames, context = session.request(), [], LocalContext(seconds=4)

    stream(
        url_event("POST", request.url.path, dict(request.headers), request.content), context, lambda *_: frames.append
    )

    assert context.get_remaining_time_in_millis() > 0
    assert frames[-1].startswith(b"event: done")
    assert last(session) == ("assistant", "INTERRUPTED", "Still going. ")


def test_a_run_that_lost_its_lease_writes_nothing(session, model, owner):
    model.script(stall("Frozen here. "), say("A new answer."))
    with session.open("First") as events:
        first = next(events)
        eventually(lambda: session.get()["partial"])

        def taken_over():
            owner.execute(
                "update agent_insight_session set lease_until = now() - interval '1 s' where status = 'STREAMING'"
            )
            return session.get()["status"] == "ACTIVE"

        eventually(taken_over)
        session.run("Second")

        assert Stream([first, *events]).end["code"] == "LEASE_LOST"
    assert [(m["content"], m["status"]) for m in session.messages()] == [
        ("A new answer.", "DONE"),
        ("Second", "DONE"),
        ("Frozen here. ", "INTERRUPTED"),
        ("First", "DONE"),
    ]


def test_after_a_kill_the_session_frees_itself_and_keeps_the_text(model, tmp_path):
    data = tmp_path / "a folder with spaces"
    model.script(stall("Before the crash. "), say("After it."))
    with served(data, CASEWISE_LEASE_SECONDS="2") as first, first.client() as client:
        case = client.new_case()
        session = Session(case)
        with session.open() as events:
            next(events)
            eventually(lambda: session.get()["partial"])
            first.kill()

    with served(data) as second, second.client() as client:
        session.client, session.case = client, Case(client, case.id)
        eventually(lambda: session.get()["status"] == "ACTIVE")

        assert last(session) == ("assistant", "INTERRUPTED", "Before the crash. ")
        assert session.run().text == "After it."


def test_deleting_a_running_session_ends_its_stream(session, model):
    model.script(stall("Working. "))
    with session.open() as events:
        first = next(events)
        assert session.change(archived=True).status_code == 409
        ok(session.client.delete(session.path, params={"caseId": session.case.id}))

        assert Stream([first, *events]).end["code"] == "LEASE_LOST"


@pytest.fixture
def outage(superuser_url, database):
    name = psycopg.conninfo.conninfo_to_dict(database)["dbname"]

    def set_down(down):
        with psycopg.connect(superuser_url, autocommit=True) as admin:
            admin.execute(f"alter database {name} allow_connections {not down}")
            admin.execute("select pg_terminate_backend(pid, 2000) from pg_stat_activity where datname = %s", [name])

    return set_down


def test_with_the_database_down_the_answer_is_503(session, outage):
    outage(True)

    assert session.refusal() == (503, {"code": "DATABASE_UNAVAILABLE", "message": "The database cannot be reached."})
    assert session.client.get("/cases").status_code == 503

    outage(False)
    assert session.messages() == []


def test_a_report_that_cannot_be_stored_is_not_shown(session, model, outage, monkeypatch):
    monkeypatch.setattr("casewise.agent.lease.OUTAGE_SECONDS", 0.1)
    model.script(lambda _: outage(True) or say(fence()))

    with session.open() as events:
        failed = Stream(events)

    assert (failed.names, failed.end["code"]) == (["error"], "DATABASE_UNAVAILABLE")


def test_a_run_outlives_its_connections(session, model, outage):
    model.script(lambda _: outage(False) or say(fence()))

    assert session.run().end["status"] == "DONE"


@pytest.mark.parametrize("write", ["save", "finish"])
def test_a_run_keeps_its_lease_while_a_write_waits_for_a_connection(session, model, configure, monkeypatch, write):
    configure(lease_seconds=1)
    prompt = getattr(Lease, write)

    def late(*arguments):
        time.sleep(1.5)
        assert session.get()["status"] == "STREAMING"
        prompt(*arguments)

    monkeypatch.setattr(Lease, write, late)
    model.script(say(fence()))

    assert session.run().end.get("status") == "DONE"


def test_only_what_the_server_wrote_for_the_user_is_marked_as_injected(session, model):
    model.script(say(fence()), say("So far", finish="length"), say("Done."))

    for message in (None, "Write the insight fence again", None):
        session.run(message)

    assert [message["injected"] for message in session.messages()][::-1] == [True, False, False, False, True, False]
