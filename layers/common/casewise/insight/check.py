"""The report check: what a model wrote must be borne out by the rows that it cites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from casewise.agent.claims import REFERENCE, Named, Reference, claims_in, fill
from casewise.agent.facts import Cited, Fact, Facts
from casewise.domain.facts import Unit, Value
from casewise.domain.handles import HANDLE, handles_in
from casewise.domain.types import LEVELS, Language, Level
from casewise.insight.clues import Proposal, with_baselines

CLAUSE = re.compile(r"(?:[^，；。！？;!?\n,.]|[,.](?! ))+")
SENTENCE_END = re.compile(r"[。！？!?\n]|\. ")
MOST_CLUES, MOST_FACTS, LONGEST_TEXT = 20, 24, 2000
Given = Sequence[tuple[Value, Unit]]


@dataclass
class Verdict:
    summary: str | None = None
    passed: list[Proposal] = field(default_factory=list)
    failed: int = 0
    problems: list[str] = field(default_factory=list)
    next_steps: list[dict[str, Any]] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)


def parse(body: str) -> dict[str, Any] | None:
    """A valid fence holds a JSON object with a list of clues."""
    try:
        draft = from_json(body, allow_inf_nan=False)
    except ValueError:
        return None
    return draft if isinstance(draft, dict) and isinstance(draft.get("clues"), list) else None


def text_of(value: Any) -> str:
    return value.replace("\0", "").strip() if isinstance(value, str) else ""


def _texts(value: Any) -> list[str]:
    return [text for item in (value if isinstance(value, list) else [value]) if (text := text_of(item))]


class Checker:
    def __init__(self, facts: Facts, given: Given, language: Language) -> None:
        self.facts, self.given, self.language = facts, given, language

    def judge(self, draft: dict[str, Any]) -> Verdict:
        verdict = Verdict(caveats=_texts(draft.get("caveats"))[:6])
        steps = draft.get("nextSteps")
        for step in (steps if isinstance(steps, list) else [])[:6]:
            verdict.next_steps.append(step if isinstance(step, dict) else {"title": step})
        for number, clue in enumerate(draft["clues"][:MOST_CLUES], 1):
            proposal, problems = self._clue(clue if isinstance(clue, dict) else {})
            verdict.problems += [f"Clue {number}: {problem}" for problem in dict.fromkeys(problems)]
            if problems:
                verdict.failed += 1
            else:
                verdict.passed.append(proposal)
        summary = text_of(draft.get("summary"))
        every = [fact for row in self.facts.rows.values() for fact in row.facts.values()]
        problems = list(self._problems(summary, every, set(), [*self.given, (len(draft["clues"]), "count")]))
        verdict.problems += [f"Summary: {problem}" for problem in dict.fromkeys(problems)]
        verdict.summary = None if problems else summary
        return verdict

    def _clue(self, clue: dict[str, Any]) -> tuple[Proposal, list[str]]:
        title, reason, actions = (
            text_of(clue.get("title")),
            text_of(clue.get("reason")),
            _texts(clue.get("nextActions")),
        )
        texts = [title, reason, *actions[:4]]
        names = [name.strip("{} ") for name in _texts(clue.get("evidence"))]
        names += [match[1] for text in texts for match in REFERENCE.finditer(text)]
        found = {name: self.facts.fact(name) for name in names}
        problems = [f"`{name[:60]}` is not the name of a fact." for name, fact in found.items() if fact is None]
        cited = with_baselines([fact for fact in found.values() if fact])
        if not title:
            problems.append("It has no title.")
        if all(fact.column.unit == "party" or fact.value is None for fact in cited):
            problems.append("It cites no figure as evidence.")
        if len(found) > MOST_FACTS:
            problems.append(f"It cites more than {MOST_FACTS} facts.")
        for text in texts:
            problems += self._problems(text, cited, handles_in(title), self.given)
        level: Level = next((level for level in LEVELS if level == text_of(clue.get("level")).lower()), "low")
        return Proposal(title, reason, cited, actions[:4], level, by_model=True), problems

    def _problems(self, text: str, cited: list[Fact], about: set[str], given: Given) -> Iterator[str]:
        if len(text) > LONGEST_TEXT:
            yield f"A text is longer than {LONGEST_TEXT} characters."
            return
        parties = set().union(*(row.parties for row in {fact.cited for fact in cited}))
        for claim in claims_in(text):
            said = text[claim.start : claim.end]
            if isinstance(claim, Named):
                if claim.handle not in parties:
                    yield f"{said} is in no cited row."
                continue
            if isinstance(claim, Reference):
                fact = self.facts.fact(claim.name)
                if fact is None or fact.value is None or fill(text, claim, fact, self.language) is None:
                    yield f"{said} is not a fact with a value, or is given the wrong unit."
                    continue
                matching = [fact]
            elif any(claim.agrees(value, unit) for value, unit in given) and not _counts_for_a_party(
                text, claim.start, claim.end
            ):
                continue
            else:
                matching = [fact for fact in cited if claim.agrees(fact.value, fact.column.unit)]
            named, nearest = _subject_of(text, claim.start, about)
            if not matching:
                yield f"“{said}” matches no cited fact in value and unit."
            elif not any(_belongs(fact.cited, named, nearest) for fact in matching):
                yield f"“{said}” is a figure of other parties than those that its sentence is about."


def _counts_for_a_party(text: str, start: int, end: int) -> bool:
    """The filter's "at least 2 months" is no licence to say that a pair's contact lasted 2 months."""
    bounded = re.search(r"(?:至少|不少于|≥|>=|at least|minimum of|threshold of) ?$", text[:start], re.IGNORECASE)
    open_ended = re.match(r" ?(?:及?以上|or (?:more|longer))", text[end:])
    return bool(
        re.search("月|month", text[start:end]) and not (bounded or open_ended or re.search("[年日]", text[start:end]))
    )


def _subject_of(text: str, at: int, about: set[str]) -> tuple[set[str], str | None]:
    """Whom the figure at this place speaks of, and the handle just before it.

    That is the handles of its clause, else of an earlier clause of its sentence, else of the clue's title.
    """
    sentence = max((match.end() for match in SENTENCE_END.finditer(text, 0, at)), default=0)
    for clause in reversed([clause for clause in CLAUSE.finditer(text, sentence) if clause.start() <= at]):
        if named := handles_in(clause[0]):
            before = [match[0] for match in HANDLE.finditer(text, clause.start(), min(at, clause.end()))]
            nearest = before[-1] if before and clause.end() > at else None
            return (about if named < about and len(about) == 2 else named), nearest
    return about, None


def _belongs(row: Cited, named: set[str], nearest: str | None) -> bool:
    """A sentence that names others too must name the row's own parties, and one of them last before the figure."""
    if not row.parties or named <= row.parties:
        return True
    return row.named_in(named) and (nearest is None or nearest in row.parties)
