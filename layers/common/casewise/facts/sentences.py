"""The server's sentence for a fact: the one that its column declares, or else its label after the row's parties."""

import re
from collections.abc import Callable, Sequence

from casewise.domain.facts import Sentence
from casewise.domain.handles import HANDLE, Party, handles_in
from casewise.domain.types import Language, words
from casewise.facts.rows import Cited, Fact, Facts, sides_of
from casewise.facts.units import FIGURES
from casewise.facts.values import render

CELL = re.compile(r"\{(\w+)\}")
COMMA, COLON, SEMICOLON = words("，", ", "), words("：", ": "), words("；", "; ")
ASIDE = words("{}（{}）", "{} ({})")
SOURCE_SIDES = words("本方", "Subject"), words("对方", "Contact")
SOME_KINDS = words("仅所选种类", "chosen kind only")
DIRECTIONS = {"out": words("仅本方发出", "outgoing only"), "in": words("仅本方收到", "incoming only")}


def name_of(party: Party) -> str | None:
    return party.name and Party(handle=party.handle, name=party.name).shown()


def labelled(party: Party) -> str:
    """The holder's name, the masked number and the handle that opens it."""
    shown = party.shown()
    return f"{name_of(party)} {shown}" if party.name and party.number else shown


class Sentences:
    """Sentences hold handles, so that a model can be given them too. `named` makes them fit for the analyst."""

    def __init__(self, facts: Facts, language: Language) -> None:
        self.facts, self.language = facts, language

    def named(self, text: str, show: Callable[[Party], str] = labelled) -> str:
        parties = self.facts.parties(handles_in(text))
        return HANDLE.sub(lambda handle: show(parties[handle[0]]) if handle[0] in parties else handle[0], text)

    def value(self, fact: Fact) -> str:
        return render(fact.value, fact.column.unit, self.language, self.facts.currency(fact))

    def filled(self, template: str, row: Cited) -> str:
        """`template` is the product's own, and names the row's cells."""
        return CELL.sub(lambda cell: self.value(row.facts[cell[1]]) if cell[1] in row.facts else "", template)

    def state(self, facts: Sequence[Fact]) -> str:
        """Facts of one row."""
        row, language = facts[0].cited, self.language
        declared = {fact: sentence.say(language) for fact in facts if (sentence := self._declared(fact))}
        said = {name for template in declared.values() for name in CELL.findall(template)}
        parts = list(dict.fromkeys(self.filled(template, row) for template in declared.values()))
        if plain := [fact for fact in facts if fact not in declared and fact.column.name not in said]:
            parts.append(self._by_label(plain))
        text, limits = SEMICOLON.say(language).join(parts), self._limits(facts[0])
        return ASIDE.say(language).format(text, limits) if limits else text

    def _declared(self, fact: Fact) -> Sentence | None:
        cells = fact.cited.row.cells
        for sentence in fact.cited.shown.sentences.get(fact.column.name, ()):
            holds = all(cells.get(name) in (label.zh, label.en) for name, label in sentence.when.items())
            if holds and all(cells.get(name) is not None for name in CELL.findall(sentence.say(self.language))):
                return sentence
        return None

    def _by_label(self, facts: list[Fact]) -> str:
        row, language = facts[0].cited, self.language
        which = []
        # The cells before a row's first figure say which row it is.
        for cell in row.facts.values():
            if cell.column.unit in FIGURES or row.shown.signal:
                break
            if (
                cell not in facts
                and cell.column.name != "currency"
                and cell.value is not None
                and cell.column.unit not in ("party", "text")
            ):
                plain = cell.column.unit != "date"
                which.append(self.value(cell) if plain else f"{cell.column.label.say(language)} {self.value(cell)}")
        stated = (f"{fact.column.label.say(language)}{COLON.say(language)}{self.value(fact)}" for fact in facts)
        return " · ".join(filter(None, [self.parties(row), *which, SEMICOLON.say(language).join(stated)]))

    def parties(self, row: Cited) -> str:
        """Each in its role."""
        roles = [(fact.column.label, self.value(fact)) for fact in row.roles]
        in_cells = handles_in(" ".join(parties for _, parties in roles))
        for label, side in zip(SOURCE_SIDES, sides_of(row.row.source), strict=True):
            if side and row.parties.issuperset(side) and in_cells.isdisjoint(side) and not row.shown.signal:
                roles.append((label, render(" ".join(side), "party", self.language)))
        said = [f"{label.say(self.language)} {parties}" for label, parties in roles]
        return COMMA.say(self.language).join(said[:1] + [role[0].lower() + role[1:] for role in said[1:]])

    def _limits(self, fact: Fact) -> str:
        """A total over a period, or of one direction, must not read as the total of all records."""
        source = fact.cited.row.source
        if source is None or source.rows or fact.cited.shown.signal:
            return ""
        limits = [DIRECTIONS[source.direction]] if source.direction else []
        limits += [SOME_KINDS] if source.nature else []
        said = [limit.say(self.language) for limit in limits]
        if source.start_date or source.end_date:
            said.insert(0, f"{source.start_date or '…'} ~ {source.end_date or '…'}")
        return COMMA.say(self.language).join(said)
