import json

import pytest

from tests.support.analysis import LI, WANG, ZHANG, Session, clue, fence, two_contacts
from tests.support.client import as_csv
from tests.support.scripted import call, calls, fail, say


@pytest.fixture
def session(case, model):
    two_contacts(case)
    return Session(case)


def roles(request):
    return [message["role"] for message in request["messages"]]


def test_parallel_calls_each_get_their_result(session, model):
    model.script(
        calls(("stat_call_continuous_summary", {}), ("get_call_records", {"limit": 2})), say("{T1.pairTotalCalls}")
    )

    stream = session.run("Look")

    assert stream.names[:6] == ["tool_call", "tool_input", "tool_call", "tool_input", "tool_result", "tool_result"]
    assert [result["ok"] for result in stream.all("tool_result")] == [True, True]
    assert roles(model.requests[1]) == ["system", "user", "assistant", "tool", "tool"]
    assert stream.text == "218 次"
    assert stream.end["usage"] == {"promptTokens": 200, "completionTokens": 20, "totalTokens": 220}
    assert session.get()["totalTokens"] == 220
    traced = session.trace(stream.end["messageId"])["toolEvents"]
    assert [event["name"] for event in traced] == ["stat_call_continuous_summary", "get_call_records"]


def test_after_six_rounds_the_model_must_answer_without_tools(session, model):
    model.script(*[call("stat_call_continuous_summary") for _ in range(6)], say("Enough."))

    assert session.run("Dig").text == "Enough."
    assert ["tools" in request for request in model.requests] == [True] * 6 + [False]


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (call("drop_tables"), "unknown"),
        (calls(("get_call_records", '{"limit": 2')), "invalid_arguments"),
        (call("get_call_records", caseId="1"), "invalid_arguments"),
        (call("get_call_records", subjects=["[P999]"]), "invalid_arguments"),
    ],
)
def test_a_bad_call_goes_back_to_the_model_and_is_logged(session, model, owner, step, reason):
    model.script(step, say("I see."))

    stream = session.run("Try")

    assert stream.all("tool_result")[0]["ok"] is False
    assert json.loads(model.requests[1]["messages"][-1]["content"])["error"] == reason
    assert owner.execute("select outcome from tool_call_log").fetchall() == [{"outcome": reason}]


def test_equipping_a_group_lasts_for_the_session(session, model):
    model.script(call("reset_equipped_tools", groups=["trans"]), say("Ready."), say("Still ready."))

    session.run("Money?")
    session.run("And now?")

    first, *later = ({tool["function"]["name"] for tool in request["tools"]} for request in model.requests)
    assert "get_call_records" in first - later[0]
    assert "get_transfer_records" in later[0] - first
    assert later[0] == later[1]


def test_a_follow_up_has_the_history_and_the_frozen_prompt(session, model):
    model.script(call("stat_call_continuous_summary"), say(fence() + "[P1] is busy."), say("Yes: {T1.pairTotalCalls}."))
    first = session.run()
    session.case.add_calls([[ZHANG, "张三", "13000000000", "新人", "2024-01-01 10:00:00", 1, "主叫", ""]])

    assert session.run("真的吗？").text == "Yes: 218 次."

    assert roles(model.requests[2]) == ["system", "user", "assistant", "tool", "assistant", "user"]
    assert model.requests[2]["messages"][0] == model.requests[0]["messages"][0]
    assert model.requests[2]["messages"][-2]["content"].endswith("[P1] is busy.")
    stored = [(m["seq"], m["role"], m["messageType"], m["replyToMessageId"]) for m in session.messages()]
    assert stored == [
        (4, "assistant", "followup", first.end["messageId"]),
        (3, "user", "followup", first.end["messageId"]),
        (2, "assistant", "first_round", None),
        (1, "user", "first_round", None),
    ]
    assert session.refusal()[0] == 409


def test_a_session_keeps_its_model(session, model, configure):
    configure(model="newer")
    model.script(say("Hello."))

    session.run("Hi")

    assert model.requests[0]["model"] == "scripted"


def test_overload_before_the_first_token_is_retried(session, model):
    model.script(fail(429, {"Retry-After": "0"}), fail(503), say("At last."))

    assert session.run("Hi").end["status"] == "DONE"


def test_a_providers_failure_keeps_the_text_and_can_be_continued(session, model):
    model.script(say("[P1] often", finish="network_error"), say("calls."))

    broken = session.run("Who?")
    assert (broken.names[-1], broken.text, session.messages()[0]["status"]) == ("error", "张三 often", "INTERRUPTED")

    assert session.run().end["status"] == "DONE"
    assert model.requests[1]["messages"][-2] == {"role": "assistant", "content": "[P1] often"}


def test_an_empty_answer_is_a_failure(session, model):
    model.script(say(""))

    assert session.run("Hi").end["code"] == "MODEL_EMPTY"


def test_no_name_or_number_of_the_case_reaches_a_provider_that_reads_text(ann, model, configure):
    configure(model_reads_text=True)
    case = ann.new_case("张三受贿案")
    two_contacts(case)
    account, titles = (
        "6222020200001234567",
        ["交易卡号", "户名", "交易时间", "交易金额", "对方账号", "对方户名", "摘要"],
    )
    transfer = [account, "张三", "2024-02-01 10:00:00", "+500.00", "6217000011112222", "钱七", f"还李四 {LI}"]
    assert case.upload(as_csv([transfer], titles), "张三.csv", kind="transfers")["status"] == "DONE"
    assert case.upload(f"张三向王五({WANG})借款。".encode(), "李四笔录.txt", kind="document")["status"] == "DONE"
    supplied = [
        {
            "personName": "张三",
            "personPhone": ZHANG,
            "otherName": "孙八",
            "otherPhone": "15800001111",
            "pairContMonthCount": 3,
            "pairTotalCalls": 9,
        }
    ]
    tools = calls(
        ("get_call_records", {}),
        ("get_transfer_records", {}),
        ("search_documents", {"query": "借款"}),
        ("list_subjects", {}),
        ("get_person_profile", {"parties": ["[P1]"]}),
        ("get_call_records", {"subjects": ["[P404]"]}),
    )
    for request in ({"filters": {"personNames": ["张三"], "otherName": "李四", "otherPhone": LI}}, {"rows": supplied}):
        session = Session(case, **request)
        model.script(
            tools, say(fence(clue("", "R1.runs", reason="[P1] made 5 calls."))), say(fence()), say("Hm."), say("No.")
        )
        assert [result["ok"] for result in session.run().all("tool_result")][:4] == [True] * 4
        session.run(f"张三和李四({LI})、钱七 {account} 什么关系？" + "孙八 158-0000-1111 呢？" * ("rows" in request))
        session.run("And 王五, +86 137 5555 0002?")

    sent = b"".join(model.raw).decode() + json.dumps(model.requests, ensure_ascii=False)
    secrets = [
        "张三",
        "李四",
        "王五",
        "钱七",
        "孙八",
        ZHANG,
        LI,
        WANG,
        account,
        "6217000011112222",
        "15800001111",
        "5555",
    ]
    assert [secret for secret in secrets if secret in sent] == []
    assert "借款" in sent
