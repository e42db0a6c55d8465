"""A model's prose on its way to the analyst: handles restored, references printed, and each figure cited or marked."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Protocol

from casewise.domain.handles import HANDLE, Party, handles_in
from casewise.domain.types import Language
from casewise.facts import units
from casewise.facts.arithmetic import ROWS
from casewise.facts.background import Background
from casewise.facts.citations import Citations
from casewise.facts.figures import Figure, Moment, Quantity, figures_in
from casewise.facts.matching import Ownership
from casewise.facts.references import REFERENCE, printed
from casewise.facts.rows import Cited, Fact, Facts
from casewise.facts.sentences import Sentences
from casewise.facts.splitting import Splitter, sentences_in
from casewise.facts.values import DOUBT
from casewise.model.reply import Message

_MARKUP = re.compile(r"[\\`*_<\[\]~|&]")
_OWN_ITEMS = re.compile(
    r"[0-9] ?(?:[条个项][^，。；0-9]{0,6}(?:线索|建议|方面|步骤)|(?:[a-z-]+ ){0,2}(?:clue|lead|step)s?\b)"
)


def _in_markdown(party: Party) -> str:
    name, handle, _ = party.shown().partition(f" {party.handle}")
    return (name if party.number else _MARKUP.sub(r"\\\g<0>", " ".join(name.split()))) + handle


class Conversation(Protocol):
    def __call__(self) -> set[str]:
        """The handles that the model has been shown."""

    def messages(self) -> list[Message]:
        """Without the server's own instructions."""


class Prose:
    """Takes text in pieces. From its first figure on, a sentence is held until it ends, as its parties may follow."""

    def __init__(
        self, facts: Facts, language: Language, seen: Conversation, given: Callable[[], Sequence[Cited]] = list
    ) -> None:
        """`given` has the thresholds and filters that the prompt names outside its rows."""
        self.facts, self.language, self.seen, self.given = facts, language, seen, given
        self.citations = Citations(Sentences(facts, language))
        self._splitter = Splitter()
        self._named: set[str] = set()
        """A sentence that names nobody is about the parties of the last one that did."""
        self._used: set[Cited] = set()
        self._known: tuple[object, Ownership, Background] | None = None

    def feed(self, piece: str) -> str:
        ended, plain = self._splitter.feed(piece)
        return self.restored("".join(self._check(*sentence) for sentence in ended) + plain)

    def flush(self) -> str:
        return self.restored(self._check(*self._splitter.flush()))

    def checked(self, text: str, allowed: Callable[[str, Figure], bool] | None = None) -> str:
        """A text by itself, still with its handles. `allowed` picks the figures that claim nothing."""
        named, self._named = self._named, set()
        written = "".join(self._check(sentence, 0, allowed) for sentence in sentences_in(text))
        self._named = named
        return written

    def whole(self, text: str) -> str:
        """A text by itself that is not Markdown."""
        return self.restored(self.checked(text), markdown=False)

    def without_guesses(self, text: str) -> str:
        """A handle that the model was never shown is a guess, and must not put a real name into its sentence."""
        known = self.facts.parties(handles & self.seen()) if (handles := handles_in(text)) else {}
        return HANDLE.sub(lambda handle: handle[0] if handle[0] in known else f"({handle[0][1:-1]}){DOUBT}", text)

    def restored(self, text: str, *, markdown: bool = True) -> str:
        if "[" not in text:
            return text
        return self.citations.sentences.named(self.without_guesses(text), _in_markdown if markdown else Party.shown)

    def _check(self, sentence: str, start: int, allowed: Callable[[str, Figure], bool] | None = None) -> str:
        """What stands before `start` has been released, and holds no figure."""
        in_table = sentence.lstrip().startswith("|") or " | " in sentence
        changes, named, typed = [], handles_in(sentence), sentence
        for reference in REFERENCE.finditer(sentence, start):
            value = printed(reference, self.facts, self.language)
            changes.append((reference.start(), value.end, value.text))
            typed = typed[: reference.start()].ljust(value.end, "_") + typed[value.end :]
            named |= handles_in(value.text)
            self.citations.add(value.facts, value.working, in_table=in_table)
            self._used.update(fact.cited for fact in value.facts)
        self._named = named or self._named
        found = figures_in(typed) if start < len(sentence) else ()
        figures = [figure for figure in found if figure.start >= start and not (allowed and allowed(typed, figure))]
        changes += [(figure.end, figure.end, DOUBT) for figure in self._cite(typed, figures, in_table)]
        pieces = []
        for first, end, text in sorted(changes):
            pieces += [sentence[start:first], text]
            start = max(start, end)
        return "".join([*pieces, sentence[start:]])

    def _cite(self, sentence: str, figures: list[Figure], in_table: bool) -> list[Figure]:
        """Gives those that nothing bears out."""
        if not figures:
            return []
        ownership, background = self._knowledge()
        people, unmatched = ownership.people(self._named), []
        candidates = [list(ownership.facts_of(people).matching(figure)) for figure in figures]
        figures_in_row = Counter(row for facts in candidates for row in {fact.cited for fact in facts})

        def fit(fact: Fact) -> tuple[object, ...]:
            return figures_in_row[fact.cited], ownership.named_in(fact.cited, people), fact.cited in self._used

        for figure, facts in zip(figures, candidates, strict=True):
            query, best = background.query_of(figure), max(facts, key=fit, default=None)
            counted = max(ownership.tallies_of(people).matching(figure), key=self._among_used, default=[])
            # Among many rows, some equal a figure by chance. A count of rows that the answer has cited outranks a row
            # that it has not, and a query outranks a row with parties who are not named.
            if self._among_used(counted) and not (best and best.cited in self._used):
                self._cite_count(counted, in_table)
            elif best and not (query and ownership.named_in(best.cited, people)[1]):
                self.citations.add((best,), in_table=in_table)
                self._used.add(best.cited)
            elif query:
                self.citations.add_query(query)
            elif counted:
                self._cite_count(counted, in_table)
            elif not (background.mentions(figure) or self._is_plain(sentence, figure, people)):
                unmatched.append(figure)
        return unmatched

    def _among_used(self, rows: list[Cited]) -> int:
        return len(self._used.intersection(rows))

    def _cite_count(self, rows: list[Cited], in_table: bool) -> None:
        facts = tuple(fact for row in rows for fact in row.stated[:1])
        self.citations.add(facts, f"{ROWS.say(self.language)} = {len(rows)}", in_table=in_table)

    def _is_plain(self, sentence: str, figure: Figure, people: frozenset[str]) -> bool:
        """A year of the records, or a count of what the answer itself lists."""
        if isinstance(figure, Quantity):
            if figure.measure is units.TALLY or figure.measure is units.THINGS:
                listed = figure.measure is units.TALLY and figure.low <= len(people) <= figure.high
                return listed or bool(_OWN_ITEMS.match(sentence, figure.start))
            written = sentence[figure.start : figure.end]
            figure = Moment(0, 0, (int(written) if re.fullmatch("[0-9]{4}", written) else 0,))
        return len(figure.parts) == 1 and any(self._knowledge()[0].facts_of(frozenset()).matching(figure))

    def _knowledge(self) -> tuple[Ownership, Background]:
        messages = self.seen.messages()
        if self._known is None or self._known[0] != (len(self.facts.rows), len(messages)):
            rows = list(self.facts.rows.values())
            self._known = (len(rows), len(messages)), Ownership([*rows, *self.given()]), Background(messages, rows)
        return self._known[1:]
