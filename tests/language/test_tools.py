"""Tools' descriptions and refusals in both languages."""

import pytest

from tests.support.analysis import Session, two_contacts
from tests.support.client import ok
from tests.support.scripted import call, say

TOOLS = "/api/ai/v1/tools"
CHINESE = {"accept-language": "zh"}
SUMMARY = "stat_call_continuous_summary"


@pytest.fixture
def admin(sign_in):
    return sign_in("root", admin=True)


def descriptions(schema):
    if isinstance(schema, dict):
        own = [schema["description"]] if isinstance(schema.get("description"), str) else []
        return own + [text for inner in schema.values() for text in descriptions(inner)]
    return []


def test_every_tool_and_argument_is_described_in_the_readers_language(admin):
    english, chinese = (ok(admin.get(TOOLS, headers=headers)) for headers in ({}, CHINESE))

    for one, other in zip(english, chinese, strict=True):
        assert len(descriptions(one)) == len(descriptions(other)) > 0
        assert all(map(str.isascii, descriptions(one))), one
        assert not any(map(str.isascii, descriptions(other))), other


def test_the_preview_is_what_a_provider_gets_whoever_reads_it(admin):
    english, chinese = (admin.get("/api/ai/v1/tool-pool", headers=headers).text for headers in ({}, CHINESE))

    assert english == chinese
    assert english.isascii()


def test_saving_the_chinese_as_it_stands_is_no_rewording(admin):
    tool = ok(admin.get(f"{TOOLS}/{SUMMARY}", headers=CHINESE))
    same = {name: tool[name] for name in ("description", "inputSchema")}

    assert ok(admin.patch(f"{TOOLS}/{SUMMARY}", json=same | {"expected": same}, headers=CHINESE)) == tool
    ok(admin.patch(f"{TOOLS}/{SUMMARY}", json={"description": "排出关系对。"}, headers=CHINESE))
    assert ok(admin.get(f"{TOOLS}/{SUMMARY}"))["description"] == "排出关系对。"


def test_a_manual_call_is_refused_in_the_readers_language(ann, case):
    body = {"caseId": case.id, "input": {"monthVal": 0}}

    english, chinese = (ok(ann.post(f"{TOOLS}/{SUMMARY}/execute", json=body, headers=h)) for h in ({}, CHINESE))

    assert english["result"]["message"] == "monthVal: Input should be greater than or equal to 1"
    assert chinese["result"] == {"error": "invalid_arguments", "message": "monthVal：不能小于 1"}


@pytest.mark.parametrize(("language", "said"), [("zh", "没有这个工具。"), ("en", "There is no such tool.")])
def test_a_model_is_refused_in_the_language_of_its_case(ann, model, language, said):
    two_contacts(case := ann.new_case(language=language))
    model.script(call("no_such_tool"), say("It is unavailable."))

    Session(case).run("Look")

    assert said in model.requests[1]["messages"][-1]["content"]
