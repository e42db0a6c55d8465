import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from casewise.infra.logs import logger
from tests.catalog.desk import Chat, names
from tests.support.analysis import Session
from tests.support.scripted import ScriptedModel, call, fail, say

KEY = "sk-very-secret"


@pytest.fixture
def other():
    with ScriptedModel() as scripted:
        yield scripted
        assert not scripted.unused


@pytest.fixture
def card(admin, other):
    return admin.post("/model-cards", name="Other", baseUrl=other.url, model="other-1", apiKey=KEY)["id"]


def stored_keys(tmp_path):
    return [path.read_text() for path in (tmp_path / "data" / "keys").glob("catalog*")]


def test_an_agent_uses_its_card_else_its_model_code_else_the_default(admin, mine, case, model, other, card):
    admin.patch(f"/model-cards/{card}", maxTokensField="max_completion_tokens", maxOutputTokens=99)
    agents = [mine.agent("a", modelCardId=card, modelCode="unused"), mine.agent("b", modelCode="small"), "1"]
    other.script(say("A"))
    model.script(say("B"), say("C"))

    assert [Chat(case, agent).run("Hi").text for agent in agents] == ["A", "B", "C"]
    assert [request["model"] for request in other.requests + model.requests] == ["other-1", "small", "scripted"]
    assert other.requests[0]["max_completion_tokens"] == 99


def test_a_session_keeps_its_model_when_the_default_changes(admin, mine, case, model, other, card):
    old = Chat(case)
    admin.patch(f"/model-cards/{card}", isDefault=True)
    new, insight, coded = Chat(case), Session(case), Chat(case, mine.agent(modelCode="small"))
    admin.patch(f"/model-cards/{card}", model="other-2")
    admin.post("/model-cards", name="Newest", baseUrl=model.url, model="newest", isDefault=True)
    model.script(say("Old"))
    other.script(say("New"), say("New"), say("New"))

    for session in (old, new, insight, coded):
        session.run("Hi")

    assert [request["model"] for request in model.requests + other.requests] == ["scripted", *["other-1"] * 2, "small"]
    assert [card["isDefault"] for card in mine.get("/model-cards")] == [True, False]


def test_a_session_made_without_a_model_keeps_the_first_that_it_gets(admin, case, other, card):
    chat = Chat(case)
    assert chat.refusal("Hi")[1]["code"] == "NO_MODEL"
    other.script(say("One"), say("Two"))

    admin.patch(f"/model-cards/{card}", isDefault=True)
    chat.run("Hi")
    admin.patch(f"/model-cards/{card}", isDefault=False)

    assert chat.run("Hi").text == "Two"


def test_a_broken_card_is_an_error_and_never_a_fallback(admin, mine, case, model, other, card, configure, tmp_path):
    agent = mine.agent(modelCardId=card)
    chat = Chat(case, agent)

    def problem():
        status, body = chat.refusal("Hi")
        assert (status, body["code"]) == (409, "MODEL_CARD_BROKEN")
        return body["message"]

    other.script(fail(401))
    assert chat.run("Hi").end["code"] == "MODEL_AUTH"
    next((tmp_path / "data" / "keys").glob("catalog*")).unlink()
    assert "key" in problem()
    configure(private_hosts="")
    assert "URL" in problem()
    admin.patch(f"/model-cards/{card}", enabled=False)
    assert "disabled" in problem()
    assert admin.refusal("DELETE", f"/model-cards/{card}")[0] == 409
    mine.patch(f"/agents/{agent}", modelCardId=None)
    admin.delete(f"/model-cards/{card}")
    assert "deleted" in problem()
    assert model.requests == []


def test_two_agents_at_once_never_mix_models_keys_prompts_or_tools(admin, mine, case, model, other, card):
    second = admin.post("/model-cards", name="Second", baseUrl=model.url, model="second", apiKey="sk-second")["id"]
    sides = [(other, card, "other-1", KEY, "find_paths"), (model, second, "second", "sk-second", "list_subjects")]
    together = threading.Barrier(2, timeout=30)

    def in_step(step):
        return lambda _: (together.wait(), step)[1]

    chats = []
    for provider, card_id, name, _, tool in sides:
        chats.append(Chat(case, mine.agent(name, modelCardId=card_id, systemPrompt=f"I am {name}.", toolNames=[tool])))
        provider.script(in_step(call("list_tables")), in_step(say(tool)))

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda chat: chat.run("Go").text, chats)) == ["find_paths", "list_subjects"]

    for provider, _, name, key, tool in sides:
        assert [headers["Authorization"] for headers in provider.headers] == [f"Bearer {key}"] * 2
        for request in provider.requests:
            assert (request["model"], request["messages"][0]["content"].split("\n")[0]) == (name, f"I am {name}.")
            assert names(request["tools"]) & {"find_paths", "list_subjects"} == {tool}


def test_a_stored_key_is_never_sent_to_a_changed_url(admin, model, card, tmp_path):
    status, message = admin.refusal("PATCH", f"/model-cards/{card}", baseUrl=model.url)
    assert (status, message.startswith("apiKey")) == (400, True)
    assert admin.refusal("POST", "/model-cards", name="Other", baseUrl=model.url, model="m", apiKey="sk-lost")[0] == 409
    assert stored_keys(tmp_path) == [KEY]

    assert admin.patch(f"/model-cards/{card}", baseUrl=model.url, apiKey="")["hasKey"] is False
    model.script(say("OK"))

    assert admin.post(f"/model-cards/{card}/test")["ok"]
    assert KEY not in str(model.headers[0])
    assert stored_keys(tmp_path) == []


def test_no_response_row_or_log_holds_a_key(admin, mine, case, other, card, calculator, owner, caplog):
    caplog.set_level(logging.INFO)
    logging.getLogger(logger().name).addHandler(caplog.handler)
    calculator.says = f"Your key is {KEY}"
    server = admin.post("/mcp-servers", code="calc", url=calculator.url, apiKey=KEY)
    admin.policy("*", "ALLOW")
    agent = mine.agent(modelCardId=card, mcpServerIds=[server["id"]])
    other.script(fail(400, message=f"Bad {KEY}"), call("calc__complain"), fail(400, message=f"Bad {KEY}"))
    new = {"name": "N", "model": "m", "baseUrl": other.url}

    answers = [
        test := admin.post(f"/model-cards/{card}/test"),
        Chat(case, agent).run("Hi").events,
        mine.execute(case, "calc__echo", text="x"),
        *map(admin.get, ("/model-cards", "/mcp-servers")),
        mine.get(f"/agents/{agent}/assembly"),
        admin.refusal("POST", "/model-cards", **new, apiKey=f"{KEY}\né"),
        admin.refusal("POST", "/model-cards", **new | {"baseUrl": f"http://me:{KEY}@127.0.0.1:9"}),
        [owner.execute(f"select * from {table}").fetchall() for table in ("model_card", "mcp_server", "tool_call_log")],
    ]

    logging.getLogger(logger().name).removeHandler(caplog.handler)
    assert (test["ok"], test["code"], set(calculator.keys)) == (False, "MODEL_REJECTED", {f"Bearer {KEY}"})
    ours = [vars(record) for record in caplog.records if not record.name.startswith("mcp.server")]
    assert ours
    assert KEY not in str([answers, ours])
    assert (mine.get("/model-cards")[0]["baseUrl"], mine.get("/mcp-servers")[0]["url"]) == (None, None)
