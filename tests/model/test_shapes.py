"""The shapes that OpenAI-compatible servers are known to send."""

import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casewise.model.endpoint import Endpoint
from casewise.model.reply import ToolCall, Usage
from casewise.model.reply_builder import ReplyBuilder
from casewise.model.sse import values_in
from tests.support.scripted import DONE, Step, call, calls, delta, ending, event, raw, say


def part(name=None, arguments=None, **fields):
    return delta(tool_calls=[{**fields, "function": {"name": name, "arguments": arguments}}])


def build_reply(blocks):
    texts, thoughts = [], []
    builder = ReplyBuilder(Endpoint("", "", ""), texts.append, thoughts.append)
    for chunk in values_in(blocks):
        builder.feed([chunk])
    reply = builder.finish()
    assert (reply.text, reply.thinking) == ("".join(texts), "".join(thoughts))
    return reply


TWO_CALLS = {
    "no index": [part("f", '{"x"', id="a"), part("g", "{", id="b"), part(None, "}"), part(None, ":1}", id="a")],
    "all at index 0": [part("f", '{"x":1}', id="a", index=0), part("g", "{", id="b", index=0), part("", "}", index=0)],
    "first index -1": [part("f", '{"x":1}', id="a", index=-1), part("g", "{}", id="b", index=0)],
    "first index 1": [part("f", '{"x"', id="a", index=1), part("g", "{}", id="b", index=2), part("", ":1}", index=1)],
    "empty id and name": [part("f", '{"x"', id="a", index=0), part("", ":1}", id="", index=0), part("g", id="b")],
    "repeated id and name": [part("f", '{"x"', id="a", index=0), part("f", ":1}", id="a", index=0), part("g", id="b")],
    "fresh id on each part": [part("f", '{"x"', id="a", index=0), part("", ":1}", id="z", index=0), part("g", id="b")],
    "empty arguments": [part("f", '{"x":1}', id="a", index=0), part("g", "", id="b", index=1), part(index=2)],
}


@pytest.mark.parametrize("shape", TWO_CALLS)
def test_fragments_reach_their_own_call(ask, shape):
    reply = ask(raw(*TWO_CALLS[shape], ending("tool_calls")))

    assert reply.tool_calls == [ToolCall("a", "f", '{"x":1}'), ToolCall("b", "g", "{}")]


@pytest.mark.parametrize("fields", [({}, {}), ({"index": 0},) * 2, ({"index": 0, "id": "a"}, {"index": 1, "id": "a"})])
def test_calls_without_ids_of_their_own_get_them(ask, fields):
    reply = ask(raw(part("f", '{"x":1}', **fields[0]), part("f", '{"x":2}', **fields[1]), ending()))

    assert [made.arguments for made in reply.tool_calls] == ['{"x":1}', '{"x":2}']
    assert len({made.id for made in reply.tool_calls} - {""}) == 2


def test_a_name_in_two_parts_is_joined(ask):
    reply = ask(raw(part("get_", id="a", index=0), part("calls", "{}", index=0), ending()))

    assert reply.tool_calls == [ToolCall("a", "get_calls", "{}")]


def test_an_odd_id_is_replayed_unchanged_and_object_arguments_as_text(ask):
    reply = ask(raw(part("f", {"x": "王"}, id="functions.f:3", index=0), ending()))
    ask(say("ok"), messages=[reply.message])

    assert ask.server.requests[1]["messages"][0]["tool_calls"] == [
        {"id": "functions.f:3", "type": "function", "function": {"name": "f", "arguments": '{"x": "王"}'}}
    ]


@pytest.mark.parametrize("arguments", ['{"limit": 1', "[1]", '{"x": NaN}', "[" * 5000])
def test_broken_arguments_are_not_repaired_and_not_replayed(ask, arguments):
    reply = ask(calls(("f", arguments)))

    assert reply.tool_calls[0].arguments == arguments
    assert reply.message["tool_calls"][0]["function"]["arguments"] == "{}"


def test_an_invented_tool_name_is_replayed_in_a_valid_form(ask):
    reply = ask(call("look up"))

    assert reply.tool_calls[0].name == "look up"
    assert reply.message["tool_calls"][0]["function"]["name"].startswith("look_up_")


def test_stop_on_every_chunk_is_read_to_the_end(ask):
    reply = ask(raw(delta("stop", content="a"), delta("stop", content="b"), part("f", "{}", id="c"), ending("stop")))

    assert (reply.text, reply.tool_calls) == ("ab", [ToolCall("c", "f", "{}")])


def test_stop_on_every_chunk_does_not_hide_a_lost_connection(ask):
    assert ask.failure(Step([delta("stop", content="a")], then="drop")).code == "MODEL_ENDED_EARLY"


def test_a_connection_lost_after_the_closing_chunk_loses_nothing(ask):
    assert ask(Step([delta(content="a"), delta("stop")], then="drop")).text == "a"


@pytest.mark.parametrize(
    ("reason", "code"),
    [("network_error", "MODEL_UNFINISHED"), ("sensitive", "MODEL_FILTERED"), ("length", "MODEL_OUTPUT_LIMIT")],
)
def test_a_bad_finish_reason_fails_and_keeps_the_partial_text(ask, reason, code):
    assert ask.failure(raw(delta(content="So far"), delta(reason), ending("stop"))).code == code
    assert ask.text == "So far"


def test_chunks_without_content_are_tolerated(ask):
    empties = [event({"choices": []}), event({"choices": [{"index": 0}]}), event({"choices": [{"delta": None}]})]

    reply = ask(raw(*empties, b"data:\n\n: ping\n\nevent: x\n", delta(content=None), delta(content="a"), ending()))

    assert reply.text == "a"


def test_the_last_usage_wins_wherever_it_stands(ask):
    early = event({"choices": [], "usage": {"prompt_tokens": 5, "completion_tokens": 1, "total_tokens": 6}})
    last = {"finish_reason": "stop", "usage": {"prompt_tokens": 5, "completion_tokens": 3}}

    assert ask(raw(early, event({"choices": [last], "usage": None}), DONE)).usage == Usage(5, 3, 8)
    assert ask(raw(early, ending())).usage + Usage(1, 1, 2) == Usage(101, 11, 112)


@pytest.mark.parametrize("names", [["reasoning_content"], ["reasoning"], ["reasoning_content", "reasoning"]])
def test_either_reasoning_field_is_thinking(ask, names):
    reply = ask(raw(delta(**dict.fromkeys(names, "Hm")), delta(content="Yes"), ending()))

    assert (ask.thoughts, reply.message) == (["Hm"], {"role": "assistant", "content": "Yes", names[0]: "Hm"})


@pytest.mark.parametrize(("replay", "sent"), [(True, ["Hm", ""]), (False, [None, None])])
def test_the_model_card_decides_whether_reasoning_is_sent_back(ask, replay, sent):
    stored = [ask(say("Yes", thinking="Hm")).message, ask(call("f")).message]

    ask(say("ok"), messages=stored, replay_reasoning=replay)

    assert [message.get("reasoning_content") for message in ask.server.requests[-1]["messages"]] == sent
    assert stored[0]["reasoning_content"] == "Hm"


def test_opaque_fields_are_replayed_untouched(ask):
    signature = {"google": {"thought_signature": "c2ln"}}
    details = [{"type": "reasoning.text", "text": "a"}, {"type": "reasoning.encrypted", "data": "b"}]
    pieces = [delta(reasoning_details=[detail]) for detail in details]
    reply = ask(raw(*pieces, delta(extra_content=signature), part("f", id="a", extra_content=signature), ending()))

    ask(say("ok"), messages=[json.loads(json.dumps(reply.message))])

    sent = ask.server.requests[1]["messages"][0]
    assert sent["reasoning_details"] == details
    assert sent["extra_content"] == sent["tool_calls"][0]["extra_content"] == signature


@pytest.mark.parametrize(
    ("content", "thinking", "text"),
    [
        ("\n<think>a < b</th</think>\n\nYes", "a < b</th", "Yes"),
        ("The memo says <think> twice", "", "The memo says <think> twice"),
        ("<thin", "", "<thin"),
        ("  <b>", "", "  <b>"),
        ("<think>never closed</", "never closed</", ""),
    ],
)
def test_an_opening_think_block_is_thinking_however_it_is_split(content, thinking, text):
    for size in range(1, len(content) + 1):
        reply = build_reply(say(content, chunk=size).pieces)
        assert (reply.thinking, reply.text) == (thinking, text)


def test_content_in_parts_is_read(ask):
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}, {"type": "text", "text": "Yes"}]

    reply = ask(raw(delta(content=parts), ending()))

    assert (reply.thinking, reply.text) == ("Hm", "Yes")


@pytest.mark.parametrize(
    "error",
    [
        event({"error": {"message": "out of memory"}}),
        event({"object": "error", "message": "out of memory"}),
        event({"choices": [{"error": {"message": "out of memory"}}]}),
        b'error: {"code": 500, "message": "out of memory"}\n\n',
        b'{\n "error": "out of memory"\n}',
    ],
)
def test_an_error_inside_http_200_fails_and_keeps_the_partial_text(ask, error):
    failure = ask.failure(raw(delta(content="a") + delta(content="b") + error))

    assert (failure.code, ask.text) == ("MODEL_ERROR", "ab")
    assert "out of memory" in str(failure)


@pytest.mark.parametrize("end", [b"", DONE, b'data: {"choices": [{"del'])
def test_no_finish_reason_is_a_failure(ask, end):
    assert ask.failure(raw(delta(content="a"), end)).code == "MODEL_ENDED_EARLY"


@pytest.mark.parametrize(
    "body",
    [b"<html>Sign in</html>", b"data: {oops\n\n" + ending(), event([1]), delta(content=5), delta(tool_calls=[1])],
)
def test_a_reply_in_another_format_is_named_as_such(ask, body):
    assert ask.failure(raw(body)).code == "MODEL_BAD_REPLY"


def test_a_last_event_needs_no_blank_line_and_a_cut_one_after_the_close_loses_nothing(ask):
    assert ask(raw(delta(content="a"), delta("stop").rstrip())).text == "a"
    assert ask(raw(delta(content="b"), delta("stop"), b'data: {"usage": {"pro')).text == "b"


def test_a_server_that_ignores_streaming_is_understood(ask):
    whole = {"choices": [{"message": {"content": "Yes"}, "finish_reason": "stop"}]}

    assert ask(raw(json.dumps(whole, indent=1).encode())).text == ask.text == "Yes"


@settings(derandomize=True, deadline=None, database=None)
@given(st.sampled_from([b"\n", b"\r\n", b"\r"]), st.lists(st.integers(0, 250)))
def test_lines_end_at_cr_and_lf_only_wherever_the_reads_fall(line_end, cuts):
    text = "王\u2028芳\u0085😀"
    body = f'\ufeffdata:{{"choices":\ndata: [{{"delta":{{"content":"{text}"}}}}]}}\n\n'.encode() + ending()
    body = body.replace(b"\n", line_end)

    assert build_reply(body[a:b] for a, b in itertools.pairwise([0, *sorted(set(cuts)), None])).text == text


def test_nul_and_lone_surrogates_are_replaced_and_split_pairs_joined():
    pieces = [delta(content=piece, reasoning=piece) for piece in ("1\x002\udc00", "\ud83d", "\ude00", "\ud83d")]
    arguments = r'{"a": "\u0000\ud800", "b": "\\u0000\ud83d\ude00"}'

    reply = build_reply([*pieces, part("f\x00", arguments, id="a", extra_content={"k": "\x00"}), ending()])

    assert reply.text == reply.thinking == "1\ufffd2\ufffd😀\ufffd"
    assert json.loads(reply.tool_calls[0].arguments) == {"a": "\ufffd\ufffd", "b": "\\u0000😀"}
    assert (reply.tool_calls[0].name, reply.tool_calls[0].extras) == ("f\ufffd", {"extra_content": {"k": "\ufffd"}})


@pytest.mark.parametrize(
    "pieces",
    [
        itertools.repeat(delta(content="x" * 10_000)),
        itertools.repeat(part("f", "x" * 10_000, index=0)),
        itertools.repeat(b"x" * 100_000),
        (part("f", id=str(n), index=n) for n in itertools.count()),
        [b"data: " + b"[" * 100_000 + b"\n\n"],
        [part("f", json.loads("[" * 50 + "]" * 50))],
    ],
    ids=["text", "arguments", "line", "calls", "nested event", "nested arguments"],
)
def test_a_reply_past_a_limit_is_refused(ask, pieces):
    assert ask.failure(Step(pieces)).code == "MODEL_REPLY_TOO_LARGE"
