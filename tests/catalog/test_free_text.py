"""No text of a case reaches a model unless its card allows that, by any route."""

import json
import re

import pytest

from casewise.db.migrate import SQL
from casewise.domain.categories import memo_category, relation_category
from casewise.domain.tool_groups import WRITE
from casewise.tools.registry import implemented
from tests.catalog.desk import Chat, decide, outcomes, results, sent
from tests.catalog.test_library import shelf
from tests.catalog.test_plans import plan, step
from tests.support.analysis import LI, ZHANG, Session, night_calls, two_contacts
from tests.support.client import as_csv, ok, record
from tests.support.scripted import call, calls, say
from tests.tools.conftest import TRANSFER_TITLES, Desk
from tests.tools.parties import CARD_A, CARD_X

READABLE = {"canarymemo", "canarylabel", "canarypassage"}
"""What a model that reads text gets. Every other planted text is for no model."""


@pytest.fixture
def desk(ann):
    """A case with the word `canary` in every place where a person or a file can put text."""
    desk = Desk(ann.new_case("canarycase", language="en"))
    case = desk.case
    people = [["张三", ZHANG, CARD_A, "李四", "canarylabel 同学"], ["李四", LI, "", "", ""]]
    desk.add("people", as_csv(people, ["姓名", "手机号码", "银行账号", "关系人", "关系"]), "canaryfile.csv")
    two_contacts(case)
    night_calls(case, name="canaryname")
    together = [
        record(own, "13700000001", f"2024-03-{day:02} 15:00:00", cell="canarycell")
        for own in (ZHANG, LI)
        for day in range(1, 5)
    ]
    case.add_calls(together, "canaryfile-calls.csv")
    payment = [CARD_A, "张三", "2024-01-05 10:00:00", "出", "900", CARD_X, "canarypayee", "canarymemo 借款"]
    desk.add("transfers", as_csv([payment], TRANSFER_TITLES), "canaryfile-bank.csv")
    desk.add("document", "张三, director of canarypassage, met 李四.".encode(), "canaryfile-informant.txt")
    case.post("/dates", day="2024-03-11", label="canarydate")
    return desk


def every_call(desk):
    zhang, li = desk.handle("张三"), desk.handle("李四")
    needed = {
        "subject": zhang, "other": li, "source": zhang, "target": li, "parties": [zhang], "query": "director",
        "rows": ["T1"], "label": "personPhone", "values": ["pairTotalCalls"], "groups": ["call"], "name": "Skill",
        "sql": "select * from transfers, relations, people",
    }  # fmt: skip
    return [
        (code, {name: needed[name] for name in tool.input_schemas["en"].get("required", ())})
        for code, tool in sorted(implemented().items(), key=lambda item: item[0] != "stat_call_continuous_summary")
        if tool.group != WRITE
    ]


def planted(model):
    return set(re.findall("canary[a-z]*", sent(model).lower()))


@pytest.mark.parametrize("reads_text", [False, True])
def test_no_tool_gives_a_model_text_that_it_may_not_read(desk, admin, mine, model, configure, reads_text):
    configure(model_reads_text=reads_text, model_window=200_000)
    skill = admin.post("/skills", name="Skill", description="d", instructions="i")["id"]
    agent = mine.agent(allTools=True, skillIds=[skill], knowledgeBaseIds=[shelf(admin, "Law", law=b"A director")])
    first, *rest = every_call(desk)
    equip = [one for one in rest if one[0] == "reset_equipped_tools"]
    model.script(calls(first), calls(*(one for one in rest if one not in equip)), calls(*equip), say("Done."))

    stream = Chat(desk.case, agent).run("Look at everything")

    assert outcomes(stream) == ["ok"] * (1 + len(rest))
    assert planted(model) - ({"canarycell"} if reads_text else set()) == (READABLE if reads_text else set())
    assert all(text in json.dumps(stream.all("tool_result")) for text in READABLE), "the analyst sees them"


def test_a_model_gets_a_category_or_the_handles_in_place_of_a_text(desk, model):
    zhang, li = desk.handle("张三"), desk.handle("李四")
    asked = [("get_transfer_records", {}), ("get_person_relations", {"parties": [zhang]})]
    model.script(calls(*asked, ("search_documents", {"query": "director"})), say("{T1.memoCategory} {T1.memo}"))

    stream = Chat(desk.case).run("Go")

    transfer, relation, passage = (result.splitlines()[1] for result in results(model.requests[1]))
    assert (transfer[-5:], relation[-10:]) == ("|loan", "|classmate")
    assert passage.endswith(f"|{zhang} {li}")
    assert stream.text == "loan (no such figure)[?]"
    assert [event["result"]["rows"][0]["id"] for event in stream.all("tool_result")] == ["T1", "T2", "T3"]


def test_a_prompt_holds_nothing_that_people_wrote(desk, model, configure):
    configure(model="")
    by_rules = Session(desk.case)
    lead = {"caseId": desk.case.id, "messageId": by_rules.run().end["messageId"], "clueId": "C1"}
    ok(desk.case.client.post("/insight/leads", json=lead | {"status": "explained", "note": "canarynote"}))
    ok(by_rules.change(title="canarytitle"))
    configure(model="scripted", model_reads_text=True)
    model.script(*[say("Seen.")] * 4)
    supplied = {"personName": "canaryguest", "otherPhone": "canaryid", "pairContMonthCount": 2, "pairTotalCalls": 3}

    by_rules.run("Why?")
    Session(desk.case).run()
    Session(desk.case, scope="PAIR", filters={"otherName": "canaryname"}).run()
    Session(desk.case, rows=[supplied]).run("Who is canaryguest?")

    assert planted(model) == set()


@pytest.mark.parametrize("reads_text", [False, True])
def test_a_plan_cannot_pass_text_on(desk, model, configure, reads_text):
    configure(model_reads_text=reads_text)
    passed_on = [step(name, "search_table_schema", query=f"$a.0.{name}") for name in ("text", "file")]
    model.script(say(plan(step("a", "search_documents", query="director"), *passed_on)), say("Done."))

    assert outcomes(Chat(desk.case).run("Go")) == ["ok", "skipped", "skipped"]
    assert planted(model) == ({"canarypassage"} if reads_text else set())


def test_answers_that_saw_text_leave_the_history_while_the_switch_is_off(desk, model, configure):
    configure(model_reads_text=True)
    model.script(say("Hello."), call("get_transfer_records"), say("It says canaryquote."), say("Again canaryquote."))
    chat = Chat(desk.case)
    for question in ("Hi", "What does the memo say?", "What?"):
        chat.run(question)

    for reads_text, expected in [(False, set()), (True, {"canarymemo", "canaryquote"})]:
        configure(model_reads_text=reads_text)
        model.requests.clear()
        model.script(say("Fine."))
        chat.run("And now?")
        assert ("Hello." in sent(model), planted(model)) == (True, expected)
    assert "It says canaryquote." in [message["content"] for message in chat.messages()]


@pytest.mark.parametrize(
    ("tool", "reads_text", "kept"),
    [
        (("list_subjects", {}), False, True),
        (("get_transfer_records", {}), False, False),
        (("get_transfer_records", {}), True, True),
        (("search_documents", {"query": "director"}), True, False),
    ],
)
def test_the_upgrade_finds_the_stored_answers_that_saw_text(desk, owner, model, configure, tool, reads_text, kept):
    model.script(say("Hello."), calls(tool), say("First."), say("Second."), say("Third."))
    chat = Chat(desk.case)
    for question in ("Hi", "Look", "And?"):
        chat.run(question)
    (marking,) = re.findall(r"do \$\$.*end \$\$;", (SQL / "012_free_text.sql").read_text(encoding="utf-8"), re.DOTALL)
    owner.execute(marking)
    configure(model_reads_text=reads_text)
    model.requests.clear()

    chat.run("Go on")

    assert [answer in sent(model) for answer in ("Hello.", "First.", "Second.")] == [True, kept, kept]


def test_a_card_reads_text_only_once_an_administrator_says_so(desk, admin, mine, model):
    card = admin.post("/model-cards", name="Ours", baseUrl=model.url, model="m")
    chat = Chat(desk.case, mine.agent(modelCardId=card["id"]))
    model.script(*[call("get_transfer_records"), say("Seen.")] * 2)

    chat.run("Look")
    assert (card["readsText"], planted(model)) == (False, set())
    assert mine.refusal("PATCH", f"/model-cards/{card['id']}", readsText=True)[0] == 403

    assert admin.patch(f"/model-cards/{card['id']}", readsText=True)["readsText"]
    chat.run("Look again")
    assert planted(model) == {"canarymemo"}


def test_a_manual_call_shows_the_text_and_what_a_model_would_get(desk, mine):
    answer = mine.execute(desk.case, "get_transfer_records")

    assert answer["result"]["rows"][0]["cells"]["memo"] == "canarymemo 借款"
    assert "canary" not in answer["text"]


def test_a_paused_answer_that_saw_text_does_not_resume_once_the_switch_is_off(desk, mine, calc, model, configure):
    configure(model_reads_text=True)
    model.script(call("get_transfer_records"), call("calc__math_add", a=1, b=2), say("Fine."))
    chat = Chat(desk.case, mine.agent(allTools=True, mcpServerIds=[calc["id"]]))
    ok(decide(chat, chat.run("Go").all("approval")[0]))
    configure(model_reads_text=False)
    model.requests.clear()

    assert chat.refusal()[1]["code"] == "TEXT_WITHDRAWN"
    assert (chat.run("Start again").text, planted(model)) == ("Fine.", set())


@pytest.mark.parametrize(
    ("categorise", "text", "category"),
    [
        (memo_category, "代发1月工资", "wage"),
        (memo_category, "ＡＴＭ取現", "cash"),
        (memo_category, "归还借款", "repayment"),
        (memo_category, "Loan to Cashmore Ltd", "loan"),
        (memo_category, "Cashmore Ltd, West Garden 3", "other"),
        (relation_category, "妻子", "spouse"),
        (relation_category, "妻弟", "relative"),
        (relation_category, "Brother-in-law", "relative"),
        (relation_category, "ex-wife", "former spouse"),
        (relation_category, "妻子的司机", "other"),
    ],
)
def test_a_text_has_a_category(categorise, text, category):
    assert categorise(text).en == category
