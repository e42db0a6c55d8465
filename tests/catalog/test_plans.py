import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from casewise.agent.loop import MAX_ROUNDS
from casewise.agent.plans import BadPlan, PlanReader, filled, parse
from tests.catalog.desk import Chat, decide, one_pair, outcomes
from tests.support.client import ok
from tests.support.scripted import say

ADD, SUMMARY = "calc__math_add", "stat_call_continuous_summary"


def step(name, tool, /, after=(), **arguments):
    return {"id": name, "title": f"Do {name}", "tool": tool, "input": arguments, "dependsOn": list(after)}


def plan(*steps):
    return f"```plan\n{json.dumps({'steps': steps})}\n```\n"


def statuses(shown):
    return [step["status"] for step in shown["steps"]]


def test_results_pass_between_steps_and_the_answer_comes_from_them(case, model):
    handle, chat = one_pair(case), Chat(case)
    chart = step("chart", "render_chart", rows="$detail.*.id", label="month", values=["calls"])
    detail = step("detail", "stat_call_continuous_detail", subject="$top.0.personPhone", other="$top.0.otherPhone")
    model.script(
        say("First a plan.\n" + plan(chart, detail, step("top", SUMMARY)) + "It is 99."), say("{T1.otherName}")
    )

    stream = chat.run("Chart the top pair")

    assert outcomes(stream) == ["ok"] * 3
    assert stream.all("tool_input")[1]["input"]["other"] == handle
    assert stream.all("tool_result")[2]["result"]["chart"]["series"][0]["values"] == [1, 1, 1]
    assert stream.text.split() == ["First", "a", "plan.", "李四"]
    written, told = model.requests[1]["messages"][2:]
    assert (written.keys(), told["role"], told["content"].count("The server ran")) == ({"role", "content"}, "user", 3)
    first, *_, last = stream.all("plan")
    assert (statuses(first), statuses(last)) == (["waiting", "waiting", "running"], ["done"] * 3)
    assert chat.trace(stream.end["messageId"])["plans"] == [last]


def test_small_talk_skips_the_plan_and_react_never_plans(mine, case, model):
    model.script(say("Hello, see ```plantuml``` or `"), say(plan(step("a", SUMMARY))))

    small_talk, react = Chat(case).run("Hi"), Chat(case, mine.agent(reasoningMode="react")).run("Hi")

    assert small_talk.text == "Hello, see ```plantuml``` or `"
    assert set(small_talk.names + react.names) == {"token", "done"}
    assert ["```plan" in request["messages"][0]["content"] for request in model.requests] == [True, False]


@pytest.mark.parametrize(
    ("steps", "problem"),
    [
        ([step("a", SUMMARY, after="b"), step("b", SUMMARY, others=["$a.0.id"])], "cycle"),
        ([step("a", SUMMARY, after="a")], "cycle"),
        ([step("a", SUMMARY, others="$z.*.id")], "unknown step z"),
        ([step("a", SUMMARY), step("a", SUMMARY)], "same id"),
        ([step("a", "invented")], "not one of your tools"),
        ([step(f"s{n}", SUMMARY) for n in range(9)], "at most 8"),
        ([], "at least 1"),
    ],
)
def test_an_invalid_plan_is_named_as_such(steps, problem):
    with pytest.raises(BadPlan, match=problem):
        parse(plan(*steps).removeprefix("```plan").removesuffix("```\n"), {SUMMARY})


def test_an_invalid_plan_goes_back_to_the_model_and_shares_the_limit_on_rounds(mine, case, model):
    model.script(*[say(plan(step("a", SUMMARY), step("b", SUMMARY, after="b")))] * MAX_ROUNDS, say("I give up."))

    assert Chat(case).run("Go").text == "I give up."
    complaint = model.requests[1]["messages"][-1]
    assert (complaint["role"], "cycle" in complaint["content"]) == ("user", True)
    assert ("tools" in model.requests[-1], mine.log(case)) == (False, [])


def test_a_step_is_skipped_when_what_it_needs_failed_or_found_nothing(mine, case, model):
    steps = [step("bad", SUMMARY, monthVal=0), step("next", SUMMARY, after=["bad"]), step("none", SUMMARY)]
    model.script(say(plan(*steps, step("wide", "get_call_records", others="$none.*.otherPhone"))), say("Nothing."))

    stream = Chat(case).run("Go")

    assert statuses(stream.all("plan")[-1]) == ["failed", "skipped", "done", "skipped"]
    assert model.requests[1]["messages"][-1]["content"].count("未执行") == len(mine.log(case)) == 2


def test_a_chain_of_mcp_calls_pauses_for_each_approval_and_goes_on(mine, case, model, calc, calculator):
    chat = Chat(case, mine.agent(mcpServerIds=[calc["id"]]))
    steps = [step("one", ADD, a=1, b=2), step("two", ADD, a="$one.data.result", b=10), step("aside", "list_tables")]
    model.script(say(plan(*steps)), say("Added."))

    stream = chat.run("Add")
    for _ in range(2):
        ok(decide(chat, stream.all("approval")[0]))
        stream = chat.run()

    assert calculator.calls == [("math_add", 1, 2), ("math_add", 3, 10)]
    assert (statuses(stream.all("plan")[-1]), len(chat.messages())) == (["done"] * 3, 2)
    assert '"result":13' in model.requests[1]["messages"][-1]["content"]
    assert mine.log(case).count(("list_tables", "ok")) == 1


def test_only_a_whole_string_is_a_reference():
    assert filled({"a": ["$5.00", "see $s.x", "$s.x"]}, {"s": {"x": 0}}) == {"a": ["$5.00", "see $s.x", 0]}


@given(st.lists(st.sampled_from(["`", "```", "plan", "pl", "\n", " ", "{", "x"]), max_size=12), st.integers(1, 5))
def test_how_text_is_cut_never_changes_what_is_a_plan(words, size):
    def through(pieces):
        reader = PlanReader()
        return "".join(map(reader.feed, pieces)) + reader.held, reader.plan

    text = "".join(words)
    shown, found = through(text[at : at + size] for at in range(0, len(text), size))

    assert (shown, found) == through([text])
    assert found is not None or shown == text
