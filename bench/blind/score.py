"""Compares a case's signals and storylines with the truth, and sums up many cases."""

from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from bench.blind.case import Truth
from bench.blind.plot import Thread
from bench.rig import print_table

LEVELS = ["low", "medium", "high"]
Finding = dict[str, Any]


def names(finding: Finding, identifiers: list[str]) -> bool:
    """Whether a signal or storyline has that party. A masked number fits as a pattern."""
    shown = [party.get(key) for party in finding["parties"] for key in ("name", "number")]
    return any(fnmatchcase(identifier, text) for text in shown if text for identifier in identifiers)


@dataclass
class Outcome:
    truth: Truth
    signals: list[Finding]
    storylines: list[Finding]
    import_faults: list[str]

    def level_of(self, thread: Thread) -> str | None:
        """The level at which the thread was found, if all of it was."""
        ranks = []
        for parties in thread.wanted:
            fitting = [s for s in self.signals if s["kind"] == thread.kind and all(names(s, p) for p in parties)]
            if not fitting:
                return None
            ranks.append(max(LEVELS.index(signal["level"]) for signal in fitting))
        return LEVELS[min(ranks)]

    def true_story_is_first(self) -> bool:
        """The first storyline names both sides of the bribery, and rests on at least one of its threads."""
        if not self.storylines:
            return False
        first, truth = self.storylines[0], self.truth
        both_sides = all(any(names(first, person) for person in side) for side in (truth.takers, truth.givers))
        return both_sides and any(thread.kind in first["kinds"] and self.level_of(thread) for thread in truth.threads)

    def bystanders_in_first(self) -> int:
        return sum(names(first, person) for first in self.storylines[:1] for person in self.truth.bystanders)

    def false_highs(self) -> list[Finding]:
        """In a guilty case, those that name a bystander or nobody of the bribery.

        The true storyline, with a bystander beside its giver, is counted apart.
        """
        truth = self.truth
        highs = [finding for finding in self.signals + self.storylines if finding["level"] == "high"]
        if not truth.guilty:
            return highs
        return [
            finding
            for finding in highs
            if not any(names(finding, person) for person in truth.takers + truth.givers)
            or (
                any(names(finding, person) for person in truth.bystanders)
                and ("kind" in finding or not any(names(finding, person) for person in truth.givers))
            )
        ]

    def describe(self, finding: Finding) -> str:
        roles = {name: role for role, name in self.truth.roles.items()}
        parties = [roles.get(p.get("name")) or p.get("name") or p.get("number") or "?" for p in finding["parties"]]
        return f"{finding['level']} {finding.get('kind') or finding['kinds']}: {', '.join(parties)}"

    def faults(self) -> list[str]:
        lines = [f"import: {fault}" for fault in self.import_faults]
        lines += [f"missed {t.name}: {t.story}" for t in self.truth.threads if not self.level_of(t)]
        if self.truth.guilty and not self.true_story_is_first():
            lines.append(f"first storyline: {self.describe(self.storylines[0]) if self.storylines else 'none'}")
        return lines + [f"false {self.describe(finding)}" for finding in self.false_highs()]


def print_summary(outcomes: list[Outcome]) -> None:
    guilty = [outcome for outcome in outcomes if outcome.truth.guilty]
    innocent = [outcome for outcome in outcomes if not outcome.truth.guilty]
    levels: dict[str, list[str | None]] = {}
    for outcome in guilty:
        for thread in outcome.truth.threads:
            levels.setdefault(thread.name, []).append(outcome.level_of(thread))
    groups = [*sorted(levels.items()), ("all", [level for its in levels.values() for level in its])]
    rows = [
        (name, len(its), len(its) - its.count(None), its.count("medium") + its.count("high")) for name, its in groups
    ]
    print_table(["Thread", "In the files", "Found", "At medium or high"], rows)
    print_table(
        ["Cases", "Count", "Of"],
        [
            ("Guilty, true storyline first", sum(o.true_story_is_first() for o in guilty), len(guilty)),
            (
                "Guilty, a bystander in the first storyline",
                sum(o.bystanders_in_first() > 0 for o in guilty),
                len(guilty),
            ),
            ("Guilty, a false high storyline or signal", sum(bool(o.false_highs()) for o in guilty), len(guilty)),
            ("Innocent, a high storyline or signal", sum(bool(o.false_highs()) for o in innocent), len(innocent)),
        ],
    )
    mediums = Counter(s["kind"] for outcome in innocent for s in outcome.signals if s["level"] == "medium")
    print_table(["Medium signals in innocent cases", "Count"], mediums.most_common())
