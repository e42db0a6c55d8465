"""An edit made on values that have changed since is refused."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.catalog.desk import Chat

ROWS = {
    "agents": ({"code": "a", "name": "A"}, "description"),
    "packs": ({"name": "A", "toolNames": []}, "description"),
    "skills": ({"name": "A", "description": "When", "instructions": "How"}, "instructions"),
    "knowledge-bases": ({"name": "A"}, "name"),
    "model-cards": ({"name": "A", "baseUrl": "http://127.0.0.1:1/v1", "model": "m"}, "model"),
    "policies": ({"tool": "zero_*", "effect": "DENY"}, "tool"),
}


@pytest.fixture(params=[*ROWS, "mcp-servers", "tools"])
def row(request, admin):
    """The path of something that can be edited, one of its fields, and that field's value."""
    kind, field = request.param, "description"
    if kind == "tools":
        return "/tools/find_paths", field, admin.get("/tools/find_paths")[field]
    if kind == "mcp-servers":
        stored = request.getfixturevalue("calc")
    else:
        body, field = ROWS[kind]
        stored = admin.post(f"/{kind}", **body)
    return f"/{kind}/{stored['id']}", field, stored[field]


def test_of_edits_made_on_one_value_exactly_one_is_stored_and_may_be_repeated(admin, row):
    path, field, read = row

    def edit(value):
        return admin.send("PATCH", path, **{field: value}, expected={field: read})

    with ThreadPoolExecutor() as threads:
        answers = sorted(threads.map(edit, ["one_*", "two_*", "three_*"]), key=lambda answer: answer.status_code)

    assert [answer.status_code for answer in answers] == [200, 409, 409]
    assert answers[1].json()["code"] == "EDIT_CONFLICT"
    assert edit(answers[0].json()[field]).json() == answers[0].json()
    assert admin.refusal("PATCH", path, expected={"misspelt": 1})[0] == 400


def test_an_edit_of_another_field_is_no_conflict_and_neither_is_the_order_of_a_list(mine):
    path = f"/agents/{mine.agent()}"
    mine.patch(path, packIds=["2", "1"])

    assert not mine.patch(path, description="New", expected={"description": ""})["allTools"]
    assert mine.refusal("PATCH", path, allTools=True, skillIds=[], expected={"packIds": []})[0] == 409
    assert mine.patch(path, packIds=["1"], expected={"packIds": ["2", "1"]})["packIds"] == ["1"]


def test_a_persona_written_meanwhile_is_neither_replaced_nor_restored(admin):
    def put(text, read):
        return admin.send("PUT", "/personas/en", text=text, expected={"override": read}).status_code

    assert [put("One", None), put("Two", None), put(None, "Earlier"), put(None, "One")] == [200, 409, 409, 200]
    assert [persona["override"] for persona in admin.get("/personas")] == [None, None]


def test_a_case_or_a_session_that_was_renamed_meanwhile_keeps_that_name(case):
    chat = Chat(case)
    for path, field in ((case.path, "name"), (chat.path, "title")):
        read = case.client.get(path, params={"caseId": case.id}).json()[field]
        bodies = [{"caseId": case.id, field: name, "expected": {field: read}} for name in ("First", "Second")]

        assert [case.client.patch(path, json=body).status_code for body in bodies] == [200, 409]
        assert case.client.get(path, params={"caseId": case.id}).json()[field] == "First"
