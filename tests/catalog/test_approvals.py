from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.catalog.desk import Catalog, Chat, decide, outcomes, results
from tests.support.analysis import Session, eventually, fence
from tests.support.client import Case, Client, ok
from tests.support.process import casewise, served
from tests.support.scripted import call, calls, delta, say

ADD = "calc__math_add"


@pytest.fixture
def chat(mine, case, calc):
    return Chat(case, mine.agent(mcpServerIds=[calc["id"]]))


@pytest.fixture
def approval(chat, model):
    model.script(call(ADD, a=1, b=2))
    return chat.run("Add").all("approval")[0]


def test_an_approved_call_runs_once_without_its_siblings_and_within_its_turn(mine, case, chat, model, calculator):
    round_ = calls((ADD, {"a": 1, "b": 2}), ("list_tables", {}))
    round_.pieces.insert(0, delta(content="Let me add."))
    model.script(round_, say("Added."))

    paused = chat.run("Add")
    (approval,) = paused.all("approval")

    assert (approval["name"], approval["input"], paused.end["status"]) == (ADD, {"a": 1, "b": 2}, "AWAITING_APPROVAL")
    assert chat.get()["approval"].items() >= approval.items()
    assert (chat.refusal()[0], calculator.calls) == (409, [])

    assert ok(decide(chat, approval)) == ok(decide(chat, approval))
    assert decide(chat, approval, False).status_code == 409
    resumed = chat.run()

    assert (resumed.text, resumed.end["messageId"]) == ("Let me add.\n\nAdded.", paused.end["messageId"])
    assert sorted(mine.log(case)) == [(ADD, "needs_approval"), (ADD, "ok"), ("list_tables", "ok")]
    assert [message["role"] for message in model.requests[1]["messages"][1:]] == ["user", "assistant", "tool", "tool"]
    assert [(m["role"], m["status"]) for m in chat.messages()] == [("assistant", "DONE"), ("user", "DONE")]
    assert [chat.get()[field] for field in ("approval", "totalTokens", "messageCount")] == [None, 220, 2]
    assert (decide(chat, approval).status_code, chat.refusal()[0], len(calculator.calls)) == (409, 409, 1)


def test_an_approval_covers_one_call(chat, model, calculator):
    model.script(calls((ADD, {"a": 1, "b": 2}), (ADD, {"a": 3, "b": 4})), call(ADD, a=1, b=2), say("Done."))
    stream, asked = chat.run("Add"), []

    for approve in (True, False, False):
        (approval,) = stream.all("approval")
        asked.append(approval["input"]["a"])
        ok(decide(chat, approval, approve))
        stream = chat.run()

    assert (asked, calculator.calls, stream.text) == ([1, 3, 1], [("math_add", 1, 2)], "Done.")
    assert [event["ok"] for event in chat.trace(stream.end["messageId"])["toolEvents"]] == [True, False, False]


def test_of_many_simultaneous_resumes_one_runs_the_call(chat, model, calculator, approval):
    ok(decide(chat, approval))
    model.script(say("Added."))

    with ThreadPoolExecutor(8) as threads:
        statuses = sorted(threads.map(lambda _: chat.client.send(chat.request()).status_code, range(8)))

    assert (statuses, len(calculator.calls)) == ([200] + [409] * 7, 1)


@pytest.mark.parametrize("approved", [False, True])
def test_an_expired_approval_runs_nothing(chat, model, calculator, approval, owner, approved):
    if approved:
        ok(decide(chat, approval))
    owner.execute("update agent_chat_session set approval_until = now()")
    model.script(say("Too late."))

    assert (chat.get()["approval"]["status"], decide(chat, approval).json()["code"]) == ("EXPIRED", "APPROVAL_EXPIRED")
    assert (outcomes(chat.run()), calculator.calls) == (["expired"], [])


def test_a_policy_written_after_the_approval_still_stops_the_call(admin, chat, model, calculator, approval):
    ok(decide(chat, approval))
    admin.policy(ADD, "DENY")
    model.script(say("Denied."))

    assert (outcomes(chat.run()), calculator.calls) == (["denied"], [])


def test_a_new_question_abandons_the_call_and_says_so(chat, model, calculator, approval):
    ok(decide(chat, approval))
    model.script(say("Fine."))

    chat.run("Never mind")

    assert "未执行" in results(model.requests[-1])[0]
    assert [message["status"] for message in chat.messages()] == ["DONE", "DONE", "INTERRUPTED", "DONE"]
    assert (decide(chat, approval).status_code, chat.get()["approval"], calculator.calls) == (409, None, [])


def test_only_a_member_decides_and_only_in_its_session(case, chat, approval, sign_in):
    assert decide(Chat(case), approval).status_code == 404
    chat.client = sign_in("root", admin=True)
    assert decide(chat, approval).status_code == 403


def test_an_insight_run_pauses_too_and_then_writes_its_report(admin, case, model):
    admin.policy("get_call_records", "APPROVAL", "2")
    session = Session(case)
    model.script(call("get_call_records"), say(fence()))

    ok(decide(session, session.run().all("approval")[0]))
    resumed = session.run()

    assert (outcomes(resumed), resumed.report["author"]) == (["ok"], "model")
    assert [(m["messageType"], m["contentType"]) for m in session.messages()] == [
        ("first_round", "insight"),
        ("first_round", "text"),
    ]


def test_an_approval_survives_a_restart_and_a_crash_leaves_its_outcome_unknown(model, calculator, tmp_path):
    model.script(call("calc__dawdle"), say("I cannot tell."))
    with served(tmp_path) as first, first.client() as client:
        token = casewise("token", "--data", tmp_path, "--user", "root", "--admin").stdout.strip()
        with Client(first.url, "root", token=token) as root:
            server = Catalog(root).post("/mcp-servers", code="calc", url=calculator.url)
        case = client.new_case(language="en")
        chat = Chat(case, Catalog(client).agent(mcpServerIds=[server["id"]]))
        (approval,) = chat.run("Go").all("approval")

    with served(tmp_path, CASEWISE_LEASE_SECONDS="2") as second, second.client() as chat.client:
        ok(decide(chat, approval))
        with chat.open():
            eventually(lambda: calculator.calls)
            second.kill()

    with served(tmp_path) as third, third.client() as chat.client:
        eventually(lambda: chat.get()["status"] == "ACTIVE")
        answer, _ = chat.messages()

        assert (answer["status"], "Whether it ran is unknown" in answer["content"]) == ("INTERRUPTED", True)
        assert chat.trace(answer["id"])["toolEvents"][0]["result"]["error"] == "outcome_unknown"
        assert Catalog(chat.client).log(Case(chat.client, case.id))[-1] == ("calc__dawdle", "outcome_unknown")
        assert chat.run().text == "I cannot tell."
    assert "may or may not have run" in results(model.requests[-1])[0]
    assert calculator.calls == [("dawdle",)]


def test_an_answer_keeps_who_decided_and_each_call_counts_once_in_the_rates(admin, mine, case, chat, model):
    model.script(calls((ADD, {"a": 1, "b": 2}), (ADD, {"a": 3, "b": 4})), say("Done."))
    (first,) = chat.run("Add").all("approval")
    ok(decide(chat, first))
    (second,) = chat.run().all("approval")
    ok(decide(chat, second, False))
    chat.run()

    decided = [(one["name"], one["status"], one["decidedBy"]) for one in chat.messages()[0]["approvals"]]
    assert decided == [(ADD, "APPROVED", "ann"), (ADD, "REJECTED", "ann")]
    for (rate,) in (mine.get("/tool-rates", caseId=case.id), admin.get("/tool-rates/all")):
        assert [rate[name] for name in ("calls", "succeeded", "refused", "successRate")] == [2, 1, 1, 1]
