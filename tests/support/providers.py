"""Steps for a scripted model that refuse as real providers do, and replies in the Responses API's events."""

import json

from tests.support.scripted import DONE, Step, delta, event

NEEDS_RESPONSES = (
    "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. "
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
)
NO_EFFORT_NONE = "Unsupported value: 'reasoning_effort' does not support 'none' with this model."
NO_MAX_TOKENS = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'."
NEEDS_REASONING = "The `reasoning_content` in the thinking mode must be passed back to the API."
NEEDS_SIGNATURE = "Function call is missing a thought_signature in functionCall parts."
NEEDS_TOOLS = "The toolConfig field must be defined when using toolUse and toolResult content blocks."
REASONING = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2VjcmV0"}


def counted(text, prompt_tokens):
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 1}
    return Step([delta(content=text), delta("stop"), event({"choices": [], "usage": usage}), DONE])


def named(kind, **fields):
    return f"event: {kind}\n".encode() + event({"type": kind, **fields})


def function_call(name, call_id="call_r", **arguments):
    return {"type": "function_call", "id": "fc_1", "call_id": call_id, "name": name, "arguments": json.dumps(arguments)}


def words(text):
    content = [{"type": "output_text", "text": text}]
    return {"type": "message", "id": "msg_1", "role": "assistant", "phase": "final_answer", "content": content}


def response(*items, status="completed", **fields):
    pieces = [named("response.created", response={"status": "in_progress", "error": None})]
    for item in items:
        pieces.append(named("response.output_item.added", item={"type": item["type"], "id": item["id"]}))
        for part in item.get("content", ()):
            pieces += [named("response.output_text.delta", delta=letter) for letter in part["text"]]
        pieces.append(named("response.output_item.done", item=item))
    thought = 5 if REASONING in items else 0
    usage = {"input_tokens": 100, "output_tokens": 10, "output_tokens_details": {"reasoning_tokens": thought}}
    whole = {"status": status, "output": items, "usage": usage, **fields}
    return Step([*pieces, named(f"response.{status}", response=whole)])
