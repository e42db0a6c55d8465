import copy
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casewise.domain.errors import RunFailure
from casewise.model.endpoint import Endpoint
from casewise.model.history import CUT_NOTE, NO_RESULT, estimate_tokens, fit, well_formed
from casewise.model.names import wire_name
from casewise.model.reply import Reply, ToolCall

SYSTEM = {"role": "system", "content": "You are an analyst."}
ROWS = "123456," * 150
seeded = settings(derandomize=True, deadline=None, database=None)


def user(text):
    return {"role": "user", "content": text}


def asks(*ids):
    return Reply(tool_calls=[ToolCall(call_id, "f", "{}") for call_id in ids]).message


def result(call_id, text="rows"):
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def room(tokens):
    return Endpoint("", "", "", window=tokens + 100, max_output_tokens=100)


def test_a_call_without_a_result_gets_a_truthful_one():
    mended = well_formed([asks("a", "b"), result("b"), user("Go on"), asks("a")])

    missing = result("a", NO_RESULT)
    assert mended == [asks("a", "b"), result("b"), missing, user("Go on"), asks("a"), missing]


def test_orphan_and_repeated_results_are_dropped():
    assert well_formed([result("z"), asks("a"), result("a"), result("a"), result("y")]) == [asks("a"), result("a")]


def test_digits_and_chinese_cost_more_than_letters():
    assert estimate_tokens("") == 0
    assert estimate_tokens("13800001111") >= 11
    assert estimate_tokens("连续三个月通话") >= 7
    assert estimate_tokens("who called whom most often") < 10


def test_the_oldest_result_is_cut_first_and_never_inside_a_figure():
    messages = [SYSTEM, user("1"), asks("a"), result("a", ROWS), user("2"), asks("b"), result("b", ROWS)]

    for tokens in range(1600, 1610):
        fitted = fit(messages, [], room(tokens))
        assert fitted[:3] + fitted[4:] == messages[:3] + messages[4:]
        assert fitted[3]["content"].endswith(CUT_NOTE)
        assert set(re.findall(r"\d+", fitted[3]["content"])) == {"123456"}


def test_old_turns_go_whole_before_the_current_result_is_cut():
    current = [user("2"), asks("b"), result("b", ROWS)]

    assert fit([SYSTEM, user(ROWS), asks("a"), result("a"), *current], [], room(1500)) == [SYSTEM, *current]


def test_reasoning_counts_only_if_it_is_sent():
    messages = [user("1"), Reply("Yes", thinking=ROWS).message, user("2")]

    assert fit(messages, [], room(100)) == messages


@pytest.mark.parametrize(("question", "tools"), [(ROWS, []), ("Who?", [{"description": ROWS}])])
def test_what_must_stay_and_cannot_fit_is_refused(question, tools):
    with pytest.raises(RunFailure) as caught:
        fit([SYSTEM, user(question)], tools, room(500))

    assert caught.value.code == "CONTEXT_TOO_LARGE"


@seeded
@given(st.lists(st.lists(st.integers(0, 200), max_size=3), min_size=1, max_size=5), st.integers(30, 2000))
def test_fitted_history_is_well_formed_within_the_window_and_keeps_the_question(turns, tokens):
    messages = [SYSTEM]
    for number, sizes in enumerate(turns):
        messages.append(user(f"Question {number}"))
        for size in sizes:
            messages += [asks("a", "b"), result("a", "12,通话 " * size), result("b")]
    before = copy.deepcopy(messages)

    fitted = fit(messages, [], room(tokens))

    assert messages == before
    assert well_formed(fitted) == fitted == fit(fitted, [], room(tokens))
    assert (fitted[0], fitted[1]["role"]) == (SYSTEM, "user")
    assert user(f"Question {len(turns) - 1}") in fitted
    assert sum(estimate_tokens(message["content"] or "") for message in fitted) <= tokens


@seeded
@given(st.text(max_size=100))
def test_any_tool_name_gets_a_valid_alias(name):
    alias = wire_name(name)

    assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", alias)
    assert wire_name(alias) == alias


def test_look_alike_names_keep_separate_aliases():
    names = ["a_b", "a.b", "a b", "查询", "通话", "x" * 64 + "1", "x" * 64 + "2"]

    assert wire_name("a_b") == "a_b"
    assert len(set(map(wire_name, names))) == len(names)
