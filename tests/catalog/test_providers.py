"""A card needs only a URL, a key and a name, and its test finds what a run would."""

import json

import pytest

from casewise.model.history import estimate_tokens
from tests.catalog.desk import Chat, names
from tests.support import providers
from tests.support.providers import REASONING, counted, function_call, response, words
from tests.support.scripted import call, fail, say


@pytest.fixture
def card(admin, model):
    return "/model-cards/" + admin.post("/model-cards", name="Own", baseUrl=model.url, model="m", isDefault=True)["id"]


def test_what_one_run_learned_is_stored_for_the_next_and_only_for_that_model(mine, case, model, owner):
    refusal = fail(400, message=providers.NEEDS_RESPONSES)
    model.script(refusal, response(REASONING, function_call("list_tables")), response(words("One")))
    model.script(response(words("Two")), say("Three"), say("Four"))
    chat = Chat(case)

    texts = [chat.run("Hi").text, chat.run("Again").text, Chat(case, mine.agent(modelCode="other")).run("Hi").text]
    owner.execute("delete from model_dialect")

    assert [*texts, chat.run("More").text] == ["One", "Two", "Three", "Four"]
    assert [path.endswith("/responses") for path in model.paths] == [False, True, True, True, False, False]
    assert REASONING in model.requests[3]["input"]


def test_a_cards_test_runs_a_tool_round_at_full_size_and_runs_profit_from_it(admin, case, model, card):
    refusal = fail(400, message=providers.NEEDS_REASONING)
    model.script(call("get_test_word"), refusal, say("lantern", thinking="Hm"), say("A", thinking="Hm"), say("B"))

    tested, chat = admin.post(f"{card}/test"), Chat(case)
    chat.run("Hi")
    chat.run("Again")

    first, _, last = model.requests[:3]
    assert (tested["ok"], tested["code"]) == (True, "OK")
    assert 18_000 < estimate_tokens(json.dumps(first)) < 28_000
    assert {"get_test_word", "execute_sql"} <= names(first["tools"])
    assert [message["role"] for message in last["messages"][1:]] == ["user", "assistant", "user", "assistant", "tool"]
    assert model.requests[-1]["messages"][-2]["reasoning_content"] == "Hm"


def test_a_cards_test_reports_an_empty_reply_a_cut_prompt_and_a_tool_left_uncalled(admin, model, card):
    model.script(say(" "), call("get_test_word"), say(""), counted("OK", 4096), say("OK"), call("x"), say("OK"))

    tests = [admin.post(f"{card}/test") for _ in range(4)]
    admin.patch(card, window=2048, maxOutputTokens=1024)
    tests.append(admin.post(f"{card}/test"))

    assert [(test["ok"], test["code"]) for test in tests] == [
        *[(False, "MODEL_EMPTY")] * 2,
        (False, "PROMPT_CUT"),
        (True, "NO_TOOL_CALL"),
        (True, "OK"),
    ]


def test_a_card_adds_fields_that_only_administrators_see(admin, mine, case, model, card):
    extra = {"temperature": 0, "chat_template_kwargs": {"enable_thinking": False}}
    model.script(say("A"))

    assert admin.patch(card, extraBody=extra, expected={"extraBody": {}})["extraBody"] == extra
    for bad in ({"messages": []}, {"store": True}, {"a": "x" * 5000}, {"a": "\0"}, [1]):
        assert admin.refusal("PATCH", card, extraBody=bad)[0] == 400
    Chat(case).run("Hi")

    assert extra.items() <= model.requests[0].items()
    assert mine.get(card)["extraBody"] is None


def test_a_qwen_models_thinking_is_kept_from_its_very_first_answer(mine, case, model):
    model.script(say("Let me see.\n</think>\n\nNobody."))

    assert Chat(case, mine.agent(modelCode="Qwen/Qwen3.5-27B")).run("Who?").text == "Nobody."


def test_the_default_model_takes_extra_fields_too(case, model, configure):
    configure(model_extra_body='{"seed": 7}')
    model.script(say("A"))

    Chat(case).run("Hi")

    assert model.requests[0]["seed"] == 7
