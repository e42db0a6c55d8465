"""The level that several signals support together."""

from casewise.domain.signals import Signal
from casewise.domain.types import LEVELS, Level
from casewise.signals.registry import KINDS


def _independent(kinds: set[str]) -> bool:
    if len(kinds) != 2:
        return len(kinds) > 2
    return not any(kinds.intersection(KINDS[kind].same_cause_as) for kind in kinds)


def joint_level(signals: list[Signal]) -> Level:
    """Two independent kinds that agree on one pair raise the level by a step.

    A weak signal raises nothing above medium, and one that a declared tie explains raises nothing at all.
    """
    best = max((LEVELS.index(signal.level) for signal in signals), default=0)
    for floor in (0, 1):
        kinds: dict[str, set[str]] = {}
        for signal in signals:
            if LEVELS.index(signal.level) >= floor and not signal.tie:
                kinds.setdefault(signal.pair, set()).add(signal.kind)
        if any(map(_independent, kinds.values())):
            best = max(best, floor + 1)
    return LEVELS[best]
