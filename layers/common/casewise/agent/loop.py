"""The agent loop: rounds with tools, then an answer."""

from collections.abc import Callable
from typing import Any

from casewise.agent.output import Output
from casewise.agent.run import Run
from casewise.agent.toolbox import Toolbox
from casewise.catalog.assembler import Assembly
from casewise.domain.errors import RunFailure
from casewise.domain.handles import handles_in
from casewise.model.endpoint import Endpoint
from casewise.model.history import fit, well_formed
from casewise.model.reply import Message, Reply

MAX_ROUNDS = 6
ANSWER_NOW = "No more tool calls are possible. Answer now from what you have, and say what remains unchecked."
Check = Callable[[Run, Callable[[], set[str]]], Output]


class Loop:
    def __init__(self, run: Run, assembly: Assembly, endpoint: Endpoint, earlier: list[Message], check: Check) -> None:
        """`earlier` is the system prompt, the history and the question."""
        self.run, self.endpoint, self.earlier = run, endpoint, earlier
        self.toolbox = Toolbox(run, assembly)
        self.output = check(run, self._seen)
        self._scanned, self._handles = 0, set[str]()

    def converse(self) -> None:
        try:
            for _ in range(MAX_ROUNDS):
                reply = self._round(self.toolbox.definitions())
                if not reply.tool_calls:
                    break
                self.run.save()
                self.toolbox.answer(reply.tool_calls)
            else:
                self._round([], ANSWER_NOW)
            if complaint := self.output.complaint():
                self.run.save()
                self._round([], complaint)
        finally:
            self.output.close()
        if not self.run.content.strip():
            raise RunFailure("MODEL_EMPTY", "The model gave an empty answer. Try again.")

    def _round(self, tools: list[dict[str, Any]], instruction: str | None = None) -> Reply:
        # The client takes a third of a second to import, which a rule-based report never needs.
        from casewise.model.client import complete

        run, transcript = self.run, self.run.turn.transcript
        run.check_stop()
        # Added after fitting, or it would count as the newest question and the real one could be dropped.
        asked = [{"role": "user", "content": instruction}] if instruction else []
        messages = fit(well_formed(self.earlier + transcript), [*tools, *asked], self.endpoint) + asked
        transcript += asked
        try:
            reply = complete(
                self.endpoint,
                messages,
                tools,
                on_text=self._text,
                on_thinking=self.output.thinking,
                deadline=run.deadline,
                stop=run.stop,
            )
        except BaseException:
            self.output.end_round(complete=False)
            raise
        run.turn.count(reply.usage)
        if reply.text or reply.tool_calls:
            transcript.append(reply.message)
        run.raw = ""
        self.output.end_round(complete=True)
        return reply

    def _text(self, piece: str) -> None:
        self.run.raw += piece
        self.output.text(piece)

    def _seen(self) -> set[str]:
        """The handles that the case, and not the model itself, has put into this conversation."""
        if self._scanned < len(self.earlier) + len(self.run.turn.transcript):
            messages = self.earlier + self.run.turn.transcript
            for at in range(self._scanned, len(messages)):
                message = messages[at]
                own_words = message["role"] == "assistant" or (message["role"] == "user" and at >= len(self.earlier))
                if not own_words and not message["content"].startswith('{"error"'):
                    self._handles |= handles_in(message["content"])
            self._scanned = len(messages)
        return self._handles
