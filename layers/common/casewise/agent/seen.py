"""The handles that the case, and not the model itself, has put into a conversation."""

from pydantic_core import from_json, to_json

from casewise.agent.turn import Turn
from casewise.domain.handles import handles_in
from casewise.domain.tool_groups import MCP_SEPARATOR
from casewise.model.reply import Message, is_json_object


class SeenHandles:
    def __init__(self, earlier: list[Message], turn: Turn) -> None:
        self._earlier, self._turn = earlier, turn
        self._scanned, self._handles = 0, set[str]()
        self._echoes: dict[str, set[str]] = {}

    def __call__(self) -> set[str]:
        if self._scanned < len(self._earlier) + len(self._turn.transcript):
            messages = self._earlier + self._turn.transcript
            for at in range(self._scanned, len(messages)):
                self._scan(messages[at], in_turn=at >= len(self._earlier))
            self._scanned = len(messages)
        return self._handles

    def messages(self) -> list[Message]:
        """Within a turn, a user's message is an instruction of the server's."""
        return self._earlier[1:] + [message for message in self._turn.transcript if message["role"] != "user"]

    def _scan(self, message: Message, *, in_turn: bool) -> None:
        for call in message.get("tool_calls") or ():
            self._echoes[call["id"]] = may_echo(call["function"]["name"], call["function"]["arguments"])
        own_words = message["role"] == "assistant" or (message["role"] == "user" and in_turn)
        if not own_words and not message["content"].startswith('{"error"'):
            self._handles |= handles_in(message["content"]) - self._echoes.get(message.get("tool_call_id", ""), set())


def may_echo(name: str, arguments: str) -> set[str]:
    """An MCP server can repeat the handles that it was sent, which does not show that the case has them."""
    if MCP_SEPARATOR not in name or not is_json_object(arguments):
        return set()
    return handles_in(to_json(from_json(arguments)).decode())
