"""Separates the `<think>` block with which some models open their answer."""

_OPEN, _CLOSE = "<think>", "</think>"


def closes_unopened(text: str) -> bool:
    before, closed, _ = text.partition(_CLOSE)
    return bool(closed) and _OPEN not in before


class ThinkSplitter:
    """Once the answer has begun a tag is plain text, so quoting one cannot swallow the rest."""

    def __init__(self, starts_thinking: bool = False) -> None:
        """With `starts_thinking` the opening tag may be missing, so all is held back until the closing one comes."""
        self._undecided: list[str] | None = [] if starts_thinking else None
        self._tail = ""
        self.closed_unopened = False
        self._held = ""
        self._inside = False
        self._has_thought = False
        self._answering = False

    def feed(self, piece: str, *, last: bool, thinks_apart: bool = False, cut_off: bool = False) -> tuple[str, str]:
        """Returns (thinking, text), holding back what may yet become a tag.

        `thinks_apart` says that thinking has come in a field of its own, and `cut_off` that the reply ran out of room.
        """
        if self._undecided is not None:
            self._undecided.append(piece)
            recent = self._tail + piece
            self._tail = recent[-len(_CLOSE) :]
            if not (last or thinks_apart or _CLOSE in recent or _OPEN in recent):
                return "", ""
            piece, self._undecided = "".join(self._undecided), None
            self.closed_unopened = not thinks_apart and (closes_unopened(piece) or (cut_off and _OPEN not in piece))
            self._inside = self._has_thought = self.closed_unopened
        if self._answering:
            return "", piece
        rest, self._held, thinking = self._held + piece, "", ""
        while True:
            if self._inside:
                thought, closed, rest = rest.partition(_CLOSE)
                if not closed:
                    start = thought.rfind("<")
                    if not last and start >= 0 and _CLOSE.startswith(thought[start:]):
                        thought, self._held = thought[:start], thought[start:]
                    return thinking + thought, ""
                thinking += thought
                self._inside = False
            opening = rest.lstrip()
            if opening.startswith(_OPEN):
                rest = opening[len(_OPEN) :]
                self._inside = self._has_thought = True
            elif not last and _OPEN.startswith(opening):
                self._held = rest
                return thinking, ""
            else:
                self._answering = True
                return thinking, opening if self._has_thought else rest
