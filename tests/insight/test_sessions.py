import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from casewise.db import messages
from casewise.db.messages import Draft
from casewise.db.sessions import INSIGHT, SessionRef
from tests.support.analysis import LI, ZHANG, Session, clue, fence, two_contacts
from tests.support.client import ok, record
from tests.support.scripted import say

SESSIONS = "/insight/continuous/sessions"
HOSTED = {"personName": "外甲", "personPhone": "15000000001", "otherName": "外乙", "otherPhone": "15000000002"}


def listed(case, **query):
    return [row["id"] for row in ok(case.client.get(SESSIONS, params={"caseId": case.id, **query}))["records"]]


def test_the_context_says_how_much_was_given(case, configure):
    two_contacts(case)
    configure(top_n=1)

    session = Session(case, filters={"monthVal": 3})

    context = session.created["context"]
    assert (context["total"], context["provided"], context["topN"], context["filters"]["monthVal"]) == (2, 1, 1, 3)
    assert session.get()["context"] == context
    assert Session(case, topN=5).created["context"]["provided"] == 2


def test_the_same_analysis_is_recognised_until_filters_or_data_change(case):
    two_contacts(case)
    first = Session(case)

    assert first.created["existingSessionId"] is None
    assert Session(case, reuse=True).id == first.id
    again = Session(case, filters={})
    assert again.created["existingSessionId"] == first.id != again.id
    assert Session(case, filters={"monthVal": 3}).created["existingSessionId"] is None
    case.add_calls([record(ZHANG, LI, "2024-01-01 12:00:00")])
    assert Session(case).created["existingSessionId"] is None


@pytest.mark.parametrize(("language", "opening"), [("zh", "你是协助办案"), ("en", "You are a senior analyst")])
def test_the_prompt_is_frozen_with_its_data_last_and_never_returned(ann, owner, language, opening):
    case = ann.new_case(language=language)
    two_contacts(case)
    session = Session(case)
    stream = session.run()

    prompt = owner.execute("select sys_prompt from agent_insight_session").fetchone()["sys_prompt"]

    assert prompt.startswith(opening)
    assert prompt.index("```insight") < prompt.index("reset_equipped_tools") < prompt.index("|11|218|2024-01|2024-11|")
    answers = [session.created, session.get(), session.messages(), session.trace(stream.end["messageId"])]
    assert opening not in str(answers)


def test_the_quota_holds_under_a_race(case, configure):
    configure(max_sessions_per_case=5)

    with ThreadPoolExecutor(12) as threads:
        responses = list(threads.map(lambda _: case.client.post(SESSIONS, json={"caseId": case.id}), range(12)))

    assert sorted(response.status_code for response in responses) == [200] * 5 + [409] * 7
    assert len(listed(case)) == 5


def test_concurrent_writers_give_gapless_seq_and_paging_neither_repeats_nor_skips(case, owner):
    session = Session(case)
    ref = SessionRef(case.scope, INSIGHT, int(session.id))

    def write(writer):
        for n in range(5):
            ref.case.batch(messages.append(ref, Draft("user", f"{writer}.{n}", "followup", [])))

    with ThreadPoolExecutor(32) as threads:
        list(threads.map(write, range(32)))

    pages = [session.get("/messages", page=page, limit=7) for page in range(1, 25)]
    found = [message for page in pages for message in page["records"]]
    assert [message["seq"] for message in found] == list(range(160, 0, -1))
    assert len({message["content"] for message in found}) == 160 == session.get()["messageCount"]
    assert (pages[0]["total"], pages[0]["pages"], session.get("/messages")["size"]) == (160, 23, 20)

    ok(case.client.delete(session.path, params={"caseId": case.id}))
    for table in ("agent_insight_message", "agent_insight_fact"):
        assert owner.execute(f"select count(*) from {table}").fetchone()["count"] == 0


def test_lists_never_read_the_large_columns(case, owner, template):
    session = Session(case)
    session.run()
    role = template[1].app_url.split("user=")[1].split()[0]
    large = {"context", "sys_prompt", "tool_events", "output_json", "transcript"}
    for table in ("agent_insight_session", "agent_insight_message"):
        columns = {column.name for column in owner.execute(f"select * from {table} limit 0").description}
        owner.execute(f"revoke select on {table} from {role}")
        owner.execute(f"grant select ({', '.join(columns - large)}) on {table} to {role}")

    assert listed(case) == [session.id]
    assert len(session.messages()) == 2


def test_rename_pin_archive_and_star(case):
    old, new = Session(case), Session(case)
    message = new.run().end["messageId"]
    assert listed(case) == [new.id, old.id]

    assert ok(old.change(title="Kept", pinned=True))["title"] == "Kept"
    assert ok(new.change(archived=True))["status"] == "ARCHIVED"
    ok(case.client.patch(f"/insight/continuous/messages/{message}", json={"caseId": case.id, "starred": True}))

    assert (listed(case), listed(case, archived=False)) == ([old.id, new.id], [old.id])
    assert new.refusal("More?")[1]["code"] == "ARCHIVED"
    assert [message["starred"] for message in new.messages()] == [True, False]
    assert ok(new.change(archived=False))["status"] == "ACTIVE"


def test_supplied_rows_are_ranked_and_labelled_as_having_no_source(case, model):
    rows = [HOSTED | {"pairContMonthCount": months, "pairTotalCalls": 9, "anything": "else"} for months in (3, 8, 5)]
    session = Session(case, rows=rows, topN=2)
    model.script(say(fence(clue("[P900000002] 联系 {R1.pairContMonthCount}", level="high"))))

    (found,) = session.run().report["clues"]

    assert (session.created["context"]["total"], session.created["context"]["provided"]) == (3, 2)
    assert (found["level"], found["sources"][0]["source"]) == ("low", None)
    assert "外甲" in found["evidence"][0]
    assert "8 个月" in found["evidence"][0]
    assert found["subjects"]["otherName"] == "外乙"
    assert found["evidence"][0].endswith("无来源记录）")
    assert case.pairs(monthVal=1) == []


def test_one_pair_can_be_analysed_alone_and_by_month(case, owner):
    two_contacts(case)

    session = Session(case, scope="PAIR", filters={"personNames": ["张三"], "otherPhone": LI})

    assert (session.get()["scope"], session.created["context"]["total"]) == ("PAIR", 1)
    assert session.get()["title"] == "单对研判 · 张三 – 李四"
    assert (listed(case, scope="PAIR"), listed(case, scope="BATCH")) == ([session.id], [])
    assert re.search(r"D11\|.*2024-11", owner.execute("table agent_insight_session").fetchone()["sys_prompt"])


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"scope": "ALL"}, "scope"),
        ({"scope": "PAIR"}, "scope"),
        ({"topN": 0}, "topN"),
        ({"filters": {"monthVal": "x"}}, "filters.monthVal"),
        ({"rows": [{"pairTotalCalls": 1}]}, "rows.0.pairContMonthCount"),
        ({"caseId": None}, "caseId"),
    ],
)
def test_a_bad_request_names_the_field(case, body, field):
    response = case.client.post(SESSIONS, json={"caseId": case.id} | body)

    assert (response.status_code, response.json()["message"].partition(":")[0]) == (400, field)
