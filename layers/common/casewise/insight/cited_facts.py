"""The facts that a text rests on, and the claims in it that they do not bear out."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from casewise.agent.claims import Named, Reference, claims_in, fill
from casewise.agent.facts import Cited, Fact, Facts
from casewise.domain.facts import Given
from casewise.domain.handles import HANDLE, handles_in
from casewise.domain.matching import Figure, Values
from casewise.domain.measures import TALLY
from casewise.domain.phrasing import Place, proposes_a_span, states_a_rule
from casewise.domain.types import Language
from casewise.insight.meaning import misread

CLAUSE_END = re.compile(r"[，；。！？;!?\n]|[,.] ")
MOST_FIGURES = 40
"""In one text. Each may have to be tried against every fact of the session."""
WIDER = r"话单|覆盖|全案|本案|[整总]体|所有联系人|本方|对象|\b(?:records|cover|overall|case|subject|all contacts)"


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    named: set[str]
    about: set[str]
    """Its own handles, else those of an earlier clause of its sentence, else those of the clue."""


class CitedFacts:
    def __init__(self, facts: Facts, cited: list[Fact], given: Given, language: Language) -> None:
        self.facts, self.language = facts, language
        self.rows = list(dict.fromkeys(fact.cited for fact in cited))
        self.parties = set[str]().union(*(row.parties for row in self.rows))
        self.owners: dict[str, list[Cited]] = {}
        for row in self.rows:
            for handle in row.owners:
                self.owners.setdefault(handle, []).append(row)
        # The evidence line of a row by month, or of one record, says which one it is.
        keys = [row.facts[name] for row in self.rows for name in ("month", "hour", "time") if name in row.facts]
        self.values = Values((fact.value, fact.column.unit, fact) for fact in [*cited, *keys])
        self.given = Values((value, unit, None) for value, unit in given)

    def faults(
        self, text: str, about: set[str], *, action: bool = False
    ) -> Iterator[tuple[Named | Reference | Figure, str]]:
        """`about` is whom the text speaks of where it does not say."""
        clauses = self._clauses(text, about)
        starts = [clause.start for clause in clauses]
        found: list[tuple[Reference | Figure, Clause, list[Fact]]] = []
        for claim in claims_in(text):
            if isinstance(claim, Named):
                if claim.handle not in self.parties:
                    yield claim, f"{claim.handle} is in no cited row."
            elif len(found) < MOST_FIGURES:
                found.append((claim, clauses[bisect_right(starts, claim.start) - 1], self._matching(text, claim)))
            else:
                yield claim, f"A text has more than {MOST_FIGURES} figures."
        for at, (claim, clause, matching) in enumerate(found):
            said = text[claim.start : claim.end]
            place = Place(text[clause.start : claim.start][-120:], said, text[claim.end : clause.end][:120])
            if isinstance(claim, Reference):
                if not matching:
                    yield claim, f"{said} is not a fact with a value, or is given the wrong unit."
                    continue
            elif (self.given.bear_out(claim) and states_a_rule(claim, place)) or (
                action and proposes_a_span(claim, place)
            ):
                continue
            nearest = HANDLE.findall(place.before)[-1:]
            last = "[{}{}]".format(*nearest[0]) if nearest else None
            own = [fact for fact in matching if _belongs(fact, clause, last, place)]
            near = [other for other in found[max(0, at - 1) : at + 2] if other[1] is clause and other[0] is not claim]
            beside = [fact for _, _, facts in near for fact in facts if own and fact.cited is own[0].cited]
            if not matching:
                yield claim, f"“{said}” matches no cited fact in value and unit."
            elif not own:
                yield claim, f"“{said}” is a figure of other parties than those that its sentence is about."
            elif all(misread(fact, place, beside) for fact in own):
                yield claim, f"“{said}” is {own[0].name} ({own[0].column.label.en}), and its sentence says otherwise."

    def _matching(self, text: str, claim: Reference | Figure) -> list[Fact]:
        if not isinstance(claim, Reference):
            return list(self.values.matching(claim))
        fact = self.facts.fact(claim.name)
        return [fact] if fact and fact.value is not None and fill(text, claim, fact, self.language) else []

    def _rows_of(self, handles: set[str]) -> Iterator[Cited]:
        rows = min((self.owners.get(handle, []) for handle in handles), key=len, default=self.rows)
        return (row for row in rows if handles <= row.owners)

    def _clauses(self, text: str, about: set[str]) -> list[Clause]:
        # Under a heading about one pair, "[P1] made 218 calls" still speaks of that pair.
        one_pair = any(row.is_pair for row in self._rows_of(about))
        clauses, start, current = [], 0, about
        for end in [*CLAUSE_END.finditer(text), None]:
            stop = end.start() if end else len(text)
            if named := handles_in(text[start:stop]):
                same = one_pair and any(self._rows_of(about | named))
                current = about | named if same else named
            clauses.append(Clause(start, stop, named, current))
            if end:
                start, current = end.end(), current if end[0][0] in "，,；;" else about
        return clauses


def _belongs(fact: Fact, clause: Clause, nearest: str | None, place: Place) -> bool:
    """A sentence that names others too must name the row's own parties, and one of them last before the figure."""
    row = fact.cited
    if clause.about <= row.owners or (not row.owners and fact.column.unit in TALLY):
        return True
    if not row.is_pair:
        # A total of one subject, or of the case, must not pass for a pair's.
        alone = clause.named and clause.named <= row.owners
        return bool(alone or (place.has(WIDER) and (nearest in (None, *row.owners) or not row.owners)))
    return row.named_in(clause.about) and (nearest is None or nearest in row.owners)
