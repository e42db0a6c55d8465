"""The check that a model's text passes through. This one treats all of it as prose."""

from collections.abc import Callable

from casewise.agent.prose import Prose
from casewise.agent.run import Run
from casewise.domain.facts import Given


class Output:
    def __init__(self, run: Run, seen: Callable[[], set[str]], given: Callable[[], Given] = list) -> None:
        """`seen` gives the handles that the model has been shown, and `given` the figures outside its prompt's rows."""
        self.run = run
        self.prose = Prose(run.facts, run.language, seen, given)
        self.thoughts = Prose(run.facts, run.language, seen, given)
        self._new_round = True

    def text(self, piece: str) -> None:
        self._say(self.prose.feed(piece))

    def thinking(self, piece: str) -> None:
        self.run.think(self.thoughts.feed(piece))

    def end_round(self, *, complete: bool) -> None:
        self.run.think(self.thoughts.flush())
        self._say(self.prose.flush())
        self._new_round = True

    def complaint(self) -> str | None:
        """What the model must mend in one more round, if anything."""
        return None

    def close(self) -> None:
        """Called once, however the run ends."""

    def continues_round(self) -> None:
        self._new_round = False

    def _say(self, text: str) -> None:
        if text:
            content = self.run.content
            apart = self._new_round and content and not content.endswith("\n\n")
            self._new_round = False
            self.run.say("\n\n" + text if apart else text)
