"""The check that a model's text passes through. This one treats all of it as prose."""

from collections.abc import Callable

from casewise.agent.run import Run
from casewise.facts.prose import Conversation, Prose
from casewise.facts.rows import Cited


class Output:
    def __init__(self, run: Run, seen: Conversation, given: Callable[[], list[Cited]] = list) -> None:
        """`given` has the thresholds and filters that the prompt names outside its rows."""
        self.run = run
        self.prose = Prose(run.facts, run.language, seen, given)
        self.thoughts = Prose(run.facts, run.language, seen, given)
        self._new_round = True
        self._cited_before_pause = run.turn.citations

    def text(self, piece: str) -> None:
        self._say(self.prose.feed(piece))

    def thinking(self, piece: str) -> None:
        self.run.think(self.thoughts.feed(piece))

    def end_round(self, *, complete: bool) -> None:
        self.run.think(self.thoughts.flush())
        self._say(self.prose.flush())
        self._new_round = True
        self._cite()

    def complaint(self) -> str | None:
        """What the model must mend in one more round, if anything."""
        return None

    def close(self) -> None:
        """Called once, however the run ends."""
        self._cite()

    def continues_round(self) -> None:
        self._new_round = False

    def _cite(self) -> None:
        earlier, cited = (
            self._cited_before_pause,
            [one.model_dump(mode="json") for one in self.prose.citations.listed()],
        )
        self.run.turn.citations = earlier + [citation for citation in cited if citation not in earlier]

    def _say(self, text: str) -> None:
        if text:
            content = self.run.content
            apart = self._new_round and content and not content.endswith("\n\n")
            self._new_round = False
            self.run.say("\n\n" + text if apart else text)
