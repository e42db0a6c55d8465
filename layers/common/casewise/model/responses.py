"""The Responses API. Requests are translated into it and its events out of it, so all else knows one format."""

from collections.abc import Iterable, Iterator
from typing import Any

from casewise.domain.phrases import Phrase
from casewise.model import failures
from casewise.model.endpoint import Endpoint
from casewise.model.reply import RESPONSES_FIELD, Message
from casewise.model.sse import DONE

Item = dict[str, Any]
_DELTAS = {
    "response.output_text.delta": "content",
    "response.refusal.delta": "content",
    "response.reasoning_text.delta": "reasoning_content",
    "response.reasoning_summary_text.delta": "reasoning_content",
}
_ENDINGS = ("response.completed", "response.incomplete", "response.failed")
_REASONING_PARTS = ("type", "id", "summary", "content", "encrypted_content")


def body(endpoint: Endpoint, messages: list[Message], tools: list[Item], limit: int) -> Item:
    extra, encrypted = dict(endpoint.extra_body), endpoint.dialect.encrypted_reasoning
    # A card is written without knowing which API will carry it.
    if effort := extra.pop("reasoning_effort", None):
        extra.setdefault("reasoning", {"effort": effort})
    if verbosity := extra.pop("verbosity", None):
        extra.setdefault("text", {"verbosity": verbosity})
    # Left to itself this API makes schemas strict, and so every optional argument required.
    functions = [{"type": "function", **tool["function"], "strict": False} for tool in tools]
    return {
        "model": endpoint.model,
        "input": [item for message in messages for item in _items(message, encrypted)],
        **({"tools": functions} if tools else {}),
        "max_output_tokens": limit,
        "stream": True,
        # By default the provider would keep the conversation. Without that, reasoning has to travel with it.
        "store": False,
        **({"include": ["reasoning.encrypted_content"]} if encrypted else {}),
        **extra,
    }


def _items(message: Message, encrypted: bool) -> Iterator[Item]:
    if message["role"] == "tool":
        yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}
        return
    kept = message.get(RESPONSES_FIELD, {})
    yield from (item for item in kept.get("reasoning", ()) if encrypted or "encrypted_content" not in item)
    if message["content"]:
        phase = {"phase": kept["phase"]} if "phase" in kept else {}
        yield {"role": message["role"], "content": message["content"], **phase}
    for call in message.get("tool_calls") or ():
        yield {"type": "function_call", "call_id": call["id"], **call["function"]}


def as_chunks(events: Iterable[Any]) -> Iterator[Any]:
    """The events of one response, as the chunks of a chat completion."""
    reader = _Reader()
    for event in events:
        try:
            yield from [DONE] if event is DONE else reader.chunks(event)
        except (AttributeError, KeyError, TypeError):
            raise failures.malformed(Phrase("models.wrong_field_type")) from None


def _delta(**fields: Any) -> Item:
    return {"choices": [{"delta": fields}]}


class _Reader:
    def __init__(self) -> None:
        self._has_text = False
        self._items = 0

    def chunks(self, event: Item) -> Iterator[Any]:
        kind = event.get("type")
        if name := _DELTAS.get(kind or ""):
            self._has_text |= name == "content"
            yield _delta(**{name: event["delta"]})
        elif kind == "response.output_item.done":
            yield from self._item(event["item"])
        elif kind in _ENDINGS:
            yield from self._ending(event["response"], kind.removeprefix("response."))
        elif event.get("object") == "response":  # from a server that ignores `stream`
            yield from self._ending(event, event["status"])
        elif kind == "error" or event.get("error"):
            yield {"error": event.get("error") or event}

    def _item(self, item: Item) -> Iterator[Item]:
        """Calls and reasoning are taken only once they are done, when they are whole."""
        self._items += 1
        if item["type"] == "function_call":
            function = {"name": item["name"], "arguments": item["arguments"]}
            yield _delta(tool_calls=[{"index": self._items, "id": item.get("call_id"), "function": function}])
        elif item["type"] == "reasoning" and (item.get("encrypted_content") or item.get("content")):
            kept: Item = {"summary": []} | {name: item[name] for name in _REASONING_PARTS if item.get(name)}
            yield _delta(**{RESPONSES_FIELD: {"reasoning": [kept]}})
        elif item["type"] == "message":
            if item.get("phase"):
                yield _delta(**{RESPONSES_FIELD: {"phase": item["phase"]}})
            if not self._has_text:
                yield _delta(content="".join(part.get("text") or part.get("refusal") or "" for part in item["content"]))

    def _ending(self, response: Item, status: str) -> Iterator[Any]:
        if response.get("error"):
            yield {"error": response["error"]}
        for item in (response.get("output") or [])[self._items :]:
            yield from self._item(item)
        reason = "stop" if status == "completed" else (response.get("incomplete_details") or {}).get("reason") or status
        used = response.get("usage") or {}
        usage = {
            "prompt_tokens": used.get("input_tokens"),
            "completion_tokens": used.get("output_tokens"),
            "completion_tokens_details": used.get("output_tokens_details"),
        }
        yield {"choices": [{"finish_reason": reason}], "usage": usage}
        yield DONE
