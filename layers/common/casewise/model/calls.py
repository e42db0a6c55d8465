"""Puts tool calls together from their streamed fragments."""

import json
import secrets
from dataclasses import dataclass, field
from typing import Any

from casewise.domain.phrases import Phrase
from casewise.model import failures
from casewise.model.cleaning import clean_json_text, clean_text, clean_value
from casewise.model.reply import RESPONSES_FIELD, ToolCall, is_json_object

MAX_CALLS = 128
_OPAQUE = ("extra_content", "reasoning_details", RESPONSES_FIELD)


@dataclass
class _Draft:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)


class CallCollector:
    def __init__(self) -> None:
        self._drafts: list[_Draft] = []
        self._by_index: dict[int, _Draft] = {}

    def add(self, fragment: dict[str, Any]) -> int:
        """Returns the number of characters taken in."""
        function = fragment.get("function") or {}
        call_id, name = clean_text(str(fragment.get("id") or "")), clean_text(function.get("name") or "")
        arguments = function.get("arguments")
        if not isinstance(arguments, str):
            arguments = "" if arguments is None else json.dumps(clean_value(arguments), ensure_ascii=False)
        extras = opaque_fields(fragment)
        if not (call_id or name or arguments or extras):
            return 0
        index = fragment.get("index")
        draft = self._continued(index, call_id, name, arguments) or self._open()
        if index is not None:
            self._by_index[index] = draft
        draft.id = draft.id or call_id
        if name != draft.name:
            draft.name += name
        if arguments:
            draft.arguments.append(arguments)
        return len(name) + len(arguments) + merge_opaque(draft.extras, extras)

    def calls(self) -> list[ToolCall]:
        calls: dict[str, ToolCall] = {}
        for draft in self._drafts:
            # Results are matched by id, so a repeated one is as good as none.
            call_id = draft.id if draft.id and draft.id not in calls else f"call_{secrets.token_hex(12)}"
            arguments = clean_json_text("".join(draft.arguments))
            calls[call_id] = ToolCall(call_id, draft.name, arguments if arguments.strip() else "{}", draft.extras)
        return list(calls.values())

    def _continued(self, index: int | None, call_id: str, name: str, arguments: str) -> _Draft | None:
        """The call that a fragment extends, or None if it opens one."""
        latest = self._drafts[-1] if self._drafts else None
        current = latest if index is None else self._by_index.get(index)
        if current is None:
            # A fragment without a name cannot open a call if its id is already known.
            return None if name else self._known(call_id)
        if call_id and current.id and call_id != current.id:
            return self._known(call_id) or (current if arguments and not name else None)
        if not name or not current.name:
            return current
        if name != current.name:
            is_rest_of_name = current.id and not call_id and not current.arguments
            return current if is_rest_of_name else None
        starts_again = not call_id and arguments.startswith("{") and is_json_object("".join(current.arguments))
        return None if starts_again else current

    def _known(self, call_id: str) -> _Draft | None:
        return next((draft for draft in reversed(self._drafts) if call_id and draft.id == call_id), None)

    def _open(self) -> _Draft:
        if len(self._drafts) == MAX_CALLS:
            raise failures.too_large(Phrase("models.limit_tool_calls", n=MAX_CALLS))
        self._drafts.append(_Draft())
        return self._drafts[-1]


def opaque_fields(source: dict[str, Any]) -> dict[str, Any]:
    """Signatures and encrypted reasoning, which a provider wants back as it sent them."""
    return {name: clean_value(source[name]) for name in _OPAQUE if source.get(name)}


def merge_opaque(kept: dict[str, Any], new: dict[str, Any]) -> int:
    """Lists arrive in parts and are joined in order. Returns the size of what was added."""
    for name, value in new.items():
        if isinstance(value, list) and isinstance(kept.get(name), list):
            kept[name] += value
        elif isinstance(value, dict) and isinstance(kept.get(name), dict):
            merge_opaque(kept[name], value)
        else:
            kept[name] = value
    return len(json.dumps(new)) if new else 0
