"""Separates the `<think>` block with which some models open their answer."""

_OPEN, _CLOSE = "<think>", "</think>"


class ThinkSplitter:
    """Once the answer has begun a tag is plain text, so quoting one cannot swallow the rest."""

    def __init__(self) -> None:
        self._held = ""
        self._inside = False
        self._has_thought = False
        self._answering = False

    def feed(self, piece: str, *, last: bool) -> tuple[str, str]:
        """Returns (thinking, text), holding back what may yet become a tag."""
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
