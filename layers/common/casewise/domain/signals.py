"""A signal is a pattern that code found in the records, with all that a clue needs to say about it."""

from typing import Literal

from pydantic import Field

from casewise.domain.facts import Column, Row
from casewise.domain.types import LEVELS, Level, Model

SignalKind = Literal[
    "night", "sparse", "one_way", "star", "unknown_party", "sudden_stop", "sensitive_date", "number_swap",
    "money_link", "co_location",
]  # fmt: skip
ENTANGLED = (
    {"one_way", "unknown_party"},  # a courier or a seller
    {"sparse", "sensitive_date"},  # a duty call
    {"sudden_stop", "unknown_party"},  # a tradesman whose job is done
    {"sudden_stop", "number_swap"},
)
"""Kinds that one ordinary cause produces together, so that their agreement adds nothing."""


class Signal(Model):
    """Texts are in the case's language. They hold handles, and figures only as `{cellName}`."""

    kind: SignalKind
    level: Level
    strength: float = Field(description="Orders signals of one level; higher is stronger")
    owns: list[int] = Field(description="The subjects' phones")
    others: list[int] = Field(description="The phones on the other side")
    columns: list[Column]
    row: Row
    evidence: list[str] = Field(description="The cells that make the evidence lines, baseline included")
    type: str = Field(description="The trade's term, such as 攻守同盟")
    title: str = Field(description="What was observed, never what it might mean")
    reason: str
    innocent: str
    checks: list[str]
    tie: str | None = Field(default=None, description="Says which declared tie lowered the level")

    @property
    def pair(self) -> str:
        """Signals with the same value make one clue, and a lead is recognised by it."""
        return ",".join(map(str, sorted(self.owns))) + ">" + ",".join(map(str, sorted(self.others)))


def joint_level(signals: list[Signal]) -> Level:
    """The level that signals support together. Two independent kinds that agree on one pair raise it by a step.

    A weak signal raises nothing above medium, and neither does one that a declared tie explains.
    """
    best = max((LEVELS.index(signal.level) for signal in signals), default=0)
    for floor in (0, 1):
        kinds: dict[str, set[str]] = {}
        for signal in signals:
            if LEVELS.index(signal.level) >= floor and not signal.tie:
                kinds.setdefault(signal.pair, set()).add(signal.kind)
        if any(len(agreeing) > 1 and agreeing not in ENTANGLED for agreeing in kinds.values()):
            best = max(best, floor + 1)
    return LEVELS[best]
