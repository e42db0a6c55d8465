"""Whether a figure in prose is a fact of the parties that its sentence names.

Prose cites nothing, so this is more lenient than the check of a clue: where a sentence can be read as true, it passes.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from casewise.agent.claims import REFERENCE, Reference
from casewise.agent.facts import Cited, Fact
from casewise.domain import measures
from casewise.domain.facts import Given
from casewise.domain.figures import as_bound
from casewise.domain.handles import HANDLE
from casewise.domain.matching import Figure, Moment, Quantity, Values
from casewise.domain.phrasing import Place, proposes_a_span

BEHIND, AHEAD = 200, 120
"""How much of a sentence is read on each side of a figure."""
MOST_NAMED = 8
SENTENCE_END = re.compile(r"[。！？!?\n]|\. |(?:(?<=[a-z]{2})|(?<=[\]})%]))\.")
_CLAUSE_END = re.compile("[，；;|]|, ")
_PARTY = re.compile(f"{HANDLE.pattern}|{REFERENCE.pattern}")
_SOMEBODY_ELSE = re.compile(
    "其[他余它次]|别的|另|平均|人均|中位|平[时常]|通常|一般|全案|本案|全部号码|所有|第[二三]|最[高多长低少短]|未知|不明|(?<![占比])比(?![例重较])"
    r"|\b(?:(?:an)?others?|next|second|third|runner|rest|remaining|average|median|mean|typical|usual|against|versus|vs"
    r"|compared|than (?:the|any|that|those)|case|overall|highest|lowest|maximum|minimum|unnamed|unknown)\b",
    re.IGNORECASE,
)
"""Beside a figure, these give it to a party that has no handle in the sentence."""
_POINTS_BACK = re.compile(
    r"[该此这其他她]|[前后两二]者|两人|双方|相比|不同|除|次于"
    r"|\b(?:its?|they|their|he|his|she|her|this|these|former|latter|unlike|compared|besides|except|apart|behind)\b",
    re.IGNORECASE,
)
_SEVERALLY = re.compile(r"各|分别|不等|\b(?:each|both|respectively|rang(?:e[sd]?|ing))\b", re.IGNORECASE)
Key = tuple[str, ...]
"""Whose rows: nobody's, one party's own, a pair's, or with ANYBODY those of all of a party's pairs."""
ANYBODY = "~"


@dataclass(frozen=True)
class Sentence:
    """The text on both sides of a figure. While it streams, it may not have `ended`."""

    before: str
    after: str
    ended: bool

    @classmethod
    def around(cls, text: str, start: int, end: int, final: bool) -> "Sentence":
        first = max(0, start - BEHIND)
        first = max([first, *(stop.end() for stop in SENTENCE_END.finditer(text, first, start))])
        stop = SENTENCE_END.search(text, end, end + AHEAD)
        after = text[end : stop.start() if stop else end + AHEAD]
        return cls(text[first:start], after, final or bool(stop) or len(after) == AHEAD)

    @property
    def clause(self) -> Place:
        return Place(_CLAUSE_END.split(self.before)[-1], "", _CLAUSE_END.split(self.after, maxsplit=1)[0])


class Attribution:
    def __init__(self, rows: dict[str, Cited], given: Given) -> None:
        self.rows, self.size = rows, len(rows)
        self._any = _values(rows.values(), given)
        self._person = {number: person for row in rows.values() for number, person in row.ties}
        self._rows: dict[Key, list[Cited]] = {(): []}
        for row in rows.values():
            for key in self._keys(row):
                self._rows.setdefault(key, []).append(row)
        self._values: dict[Key, Values[None]] = {(): _values(self._rows[()], given)}

    def is_a_fact(self, figure: Figure) -> bool:
        return self._any.bear_out(figure)

    def is_theirs(self, text: str, claim: Figure | Reference, fact: Fact | None, final: bool) -> bool | None:
        """None until enough of the sentence has come. `fact` is what a reference names."""
        if not isinstance(claim, Reference) and _is_anybodys(claim):
            return True
        holds = partial(self._holds, text, claim, fact)
        sentence = Sentence.around(text, claim.start, claim.end, final)
        earlier = self._named(sentence.before)[-MOST_NAMED:]
        if holds(_own_keys(earlier)):
            return True
        if not sentence.ended:
            return None
        clause = sentence.clause
        # A party of a later clause is often only compared with, so it can bear a figure out but not fail it.
        about = self._named(f"{clause.before} {clause.after}")[-MOST_NAMED:] or earlier
        if not about or holds(_own_keys([*earlier, *self._named(sentence.after)[:MOST_NAMED]])):
            return True
        whole = f"{sentence.before} {sentence.after}"
        one_pair = any(key in self._rows for key in combinations(sorted(about), 2)) and not _SEVERALLY.search(whole)
        if not one_pair and (holds([(party, ANYBODY) for party in about]) or _POINTS_BACK.search(sentence.before)):
            return True
        beside = f"{_PARTY.split(clause.before)[-1]} {_PARTY.split(clause.after, maxsplit=1)[0]}"
        return bool(_SOMEBODY_ELSE.search(beside)) or (isinstance(claim, Quantity) and proposes_a_span(claim, clause))

    def _keys(self, row: Cited) -> list[Key]:
        parties = sorted({self._person.get(handle, handle) for handle in row.owners | row.subjects})
        if len(parties) == 2:
            return [tuple(parties), *((party, ANYBODY) for party in parties)]
        return [(party,) for party in parties] or [()]

    def _named(self, text: str) -> list[str]:
        """A number or an account counts as the person who holds it."""
        handles = []
        for match in _PARTY.finditer(text):
            row_id, _, name = (match[3] or "").partition(".")
            if not row_id:
                handles.append(match[0])
            elif row_id in self.rows and (fact := self.rows[row_id].facts.get(name)) and fact.column.unit == "party":
                handles += str(fact.value or "").split()
        return list(dict.fromkeys(self._person.get(handle, handle) for handle in handles))

    def _holds(self, text: str, claim: Figure | Reference, fact: Fact | None, keys: list[Key]) -> bool:
        if isinstance(claim, Reference):
            return fact is not None and not set(keys).isdisjoint(self._keys(fact.cited))
        # A subject's total is over nearly any figure, so only a pair's row bears out a mere bound.
        loose = as_bound(text, claim) if isinstance(claim, Quantity) else claim
        for key in (key for key in keys if key in self._rows):
            if key not in self._values:
                self._values[key] = _values(self._rows[key], [])
            if self._values[key].bear_out(loose if len(key) == 2 else claim):
                return True
        return False


def _own_keys(named: list[str]) -> list[Key]:
    """The rows of which every party is named. More words can only add to them."""
    return [(), *((party,) for party in named), *combinations(sorted(set(named)), 2)]


def _is_anybodys(figure: Figure) -> bool:
    """A year, a month or an hour may lie inside a pair's span, and a count of people may be that of a list."""
    if isinstance(figure, Moment):
        return figure.parts[2:3] in ((), (None,))
    return figure.measure is measures.TALLY or (figure.measure is measures.ANY and 1900 < figure.low < 2100)


def _values(rows: Iterable[Cited], given: Given) -> Values[None]:
    cells = {(row.row.cells.get(column.name), column.unit) for row in rows for column in row.shown.table.columns}
    return Values((value, unit, None) for value, unit in {*cells, *given})
