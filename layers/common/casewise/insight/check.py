"""The report check: what a model wrote must be borne out by the rows that it cites."""

import re
from dataclasses import dataclass, field
from typing import Any

from casewise.agent.claims import DOUBT, REFERENCE, Named
from casewise.agent.facts import Facts
from casewise.domain.facts import Given
from casewise.domain.types import LEVELS, Language, Level
from casewise.insight.cited_facts import CitedFacts
from casewise.insight.clues import Proposal, distinct, with_baselines
from casewise.insight.report import MAX_CLUES

MOST_CLUES, MOST_FACTS, LONGEST_TEXT = 20, 24, 2000
TOO_LONG = f"A text is longer than {LONGEST_TEXT} characters."
LEVEL_WORDS: dict[str, Level] = {"高": "high", "中": "medium", **{level: level for level in LEVELS}}
LOOSE_HANDLE = re.compile(r"(?:[\[［【] ?|(?<![A-Za-z0-9{]))([PNA][0-9]{1,9})(?: ?[\]］】]|(?![A-Za-z0-9]|\.\w))")
DOUBLED_BRACES = re.compile(r"\{(\{[A-Z][0-9]{1,9}\.\w{1,40}\})\}")
COUNT_OF_CLUES = re.compile(r"([0-9]{1,2})(?: ?[条个项][^，。；0-9]{0,8}线索| (?:[a-z-]+ ){0,2}(?:clue|lead)s?\b)")


@dataclass
class Verdict:
    summary: str | None = None
    passed: list[Proposal] = field(default_factory=list)
    failed: int = 0
    problems: list[str] = field(default_factory=list)
    next_steps: list[dict[str, Any]] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)


def text_of(value: Any) -> str:
    return value.replace("\0", "").strip() if isinstance(value, str) else ""


def _texts(value: Any) -> list[str]:
    return [text for item in (value if isinstance(value, list) else [value]) if (text := text_of(item))]


class Checker:
    def __init__(self, facts: Facts, given: Given, language: Language) -> None:
        self.facts, self.given, self.language = facts, given, language

    def judge(self, draft: dict[str, Any]) -> Verdict:
        verdict = Verdict()
        for number, clue in enumerate(draft["clues"][:MOST_CLUES], 1):
            proposal, problems = self._clue(clue if isinstance(clue, dict) else {})
            verdict.problems += [f"Clue {number}: {problem}" for problem in dict.fromkeys(problems)]
            if problems:
                verdict.failed += 1
            else:
                verdict.passed.append(proposal)
        verdict.passed = distinct(verdict.passed)
        # The summary, the steps and the caveats cite nothing, so any fact of the right parties bears them out.
        every = [fact for row in self.facts.rows.values() for fact in row.facts.values()]
        cited_facts = CitedFacts(self.facts, every, self.given, self.language)
        summary = self._plain(draft.get("summary"))
        shown = str(min(len(verdict.passed), MAX_CLUES))
        uncounted = COUNT_OF_CLUES.sub(lambda count: "" if count[1] == shown else count[0], summary)
        faults = cited_facts.faults(uncounted, set())
        problems = [TOO_LONG] if len(summary) > LONGEST_TEXT else [text for _, text in faults]
        verdict.problems += [f"Summary: {problem}" for problem in dict.fromkeys(problems)]
        verdict.summary = None if problems else summary
        verdict.caveats = [self._marked(cited_facts, caveat) for caveat in _texts(draft.get("caveats"))[:6]]
        steps = draft.get("nextSteps")
        for item in (steps if isinstance(steps, list) else [])[:6]:
            step = item if isinstance(item, dict) else {"title": item}
            marked = {key: self._marked(cited_facts, step.get(key), action=True) for key in ("title", "purpose")}
            verdict.next_steps.append(step | marked)
        return verdict

    def _plain(self, value: Any, *, loose: bool = True) -> str:
        """With each party as a handle, however the model named it. In an action, a loose P1 may be a priority."""

        def party(match: re.Match[str]) -> str:
            fact = self.facts.fact(match[1])
            return str(fact.value) if fact and fact.column.unit == "party" and fact.value else match[0]

        text = REFERENCE.sub(party, DOUBLED_BRACES.sub(r"\1", text_of(value)))
        return LOOSE_HANDLE.sub(r"[\1]", text) if loose else text

    def _marked(self, cited_facts: CitedFacts, value: Any, *, action: bool = False) -> str:
        text = self._plain(text_of(value)[:LONGEST_TEXT], loose=not action)[:LONGEST_TEXT]
        faults = cited_facts.faults(text, set(), action=action)
        ends = sorted(claim.end for claim, _ in faults if not isinstance(claim, Named))
        return DOUBT.join(text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))

    def _clue(self, clue: dict[str, Any]) -> tuple[Proposal, list[str]]:
        texts = [text_of(clue.get("title")), text_of(clue.get("reason")), *_texts(clue.get("nextActions"))[:4]]
        title, reason = map(self._plain, texts[:2])
        actions = [self._plain(text, loose=False) for text in texts[2:]]
        names = [name.strip("{} ") for name in _texts(clue.get("evidence"))]
        names += [match[1] for text in texts for match in REFERENCE.finditer(text)]
        found = {name: self.facts.fact(name) for name in names}
        problems = [f"`{name[:60]}` is not the name of a fact." for name, fact in found.items() if fact is None]
        cited = with_baselines([fact for fact in found.values() if fact])
        if not title:
            problems.append("It has no title.")
        if all(fact.column.unit == "party" or fact.value is None for fact in cited):
            problems.append("It cites no figure as evidence.")
        level: Level = LEVEL_WORDS.get(text_of(clue.get("level")).lower(), "low")
        proposal = Proposal(title, reason, cited, actions, level, by_model=True)
        if len(found) > MOST_FACTS:
            return proposal, [*problems, f"It cites more than {MOST_FACTS} facts."]
        if max(map(len, [title, reason, *actions])) > LONGEST_TEXT:
            return proposal, [*problems, TOO_LONG]
        cited_facts = CitedFacts(self.facts, cited, self.given, self.language)
        about = proposal.about if cited else set()
        for at, text in enumerate([title, reason, *actions]):
            problems += [problem for _, problem in cited_facts.faults(text, about, action=at > 1)]
        return proposal, problems
