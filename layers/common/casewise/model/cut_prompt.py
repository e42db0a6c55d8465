"""Notices that a server dropped part of a prompt without saying so, as Ollama does. Only its count shows it."""

from collections.abc import Callable
from typing import Any

from casewise.model.cleaning import as_json, as_utf8
from casewise.model.history import fewest_tokens
from casewise.model.reply import Message

_SMALLEST_WINDOW = 2000
"""A lower count is no window's size. It comes from a gateway that makes counts up, or leaves out what it had cached."""
_PADDING = "\n" + "0, " * 64


def was_cut(
    counted: int, messages: list[Message], tools: list[dict[str, Any]], count: Callable[[list[Message]], int]
) -> bool:
    """`counted` is the server's size of the prompt, and `count` asks it for the size of another."""
    if counted < _SMALLEST_WINDOW:
        return False
    text = as_utf8("".join(message["content"] or "" for message in messages))
    # Some providers rewrite the tools' JSON in a far shorter notation.
    if counted < fewest_tokens(text) + fewest_tokens(as_json(tools)) // 2:
        return True
    # A small cut hides among the differences between tokenizers, but leaves a count that is just a window's size.
    # That can also be chance, in which case a longer prompt gets a higher count.
    if abs(counted - round(counted / 2048) * 2048) <= 4:
        first, *others = messages
        return 0 < count([first | {"content": first["content"] + _PADDING}, *others]) <= counted
    return False
