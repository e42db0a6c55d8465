"""Storylines: the signals that concern the same people, ranked by how many independent things agree."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from casewise.domain.signals import Signal
from casewise.domain.types import LEVELS, Level
from casewise.signals.declaration import Shape, Thing
from casewise.signals.households import Households
from casewise.signals.levels import joint_level, things_in
from casewise.signals.registry import KINDS

Who = Callable[[list[str]], frozenset[str]]
WEIGHTS: dict[Level, int] = {"low": 1, "medium": 3, "high": 9}


@dataclass(eq=False)
class Storyline:
    households: frozenset[str]
    shared: list[Signal]
    """Those between its households. Only these can agree with each other."""
    private: list[Signal] = field(default_factory=list)
    """Those of one household alone, such as a second number."""
    level: Level = "low"

    @property
    def signals(self) -> list[Signal]:
        return sorted(self.shared + self.private, key=lambda s: (-LEVELS.index(s.level), -s.strength))

    @property
    def things(self) -> list[Thing]:
        return things_in(self.signals)

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(signal.kind for signal in self.signals))

    @property
    def opening(self) -> Signal:
        """The signal that tells it best: the money's way, where there is one, as that names the source."""
        telling = list(filter(_is_substantial, self.signals)) or self.signals
        money = [signal for signal in telling if KINDS[signal.kind].thing is Thing.MONEY]
        return max(money, key=lambda s: (LEVELS.index(s.level), len(s.parties)), default=telling[0])

    @property
    def parties(self) -> list[str]:
        """The opening signal's first, in the order of its chain.

        A hub that only joined it brings no others along: an official's secretary is no party to his dealings.
        """
        has_own_people = any(map(_leads, self.signals))
        named = (
            signal.sides[1] if has_own_people and KINDS[signal.kind].shape is Shape.HUB else _handles(signal)
            for signal in (self.opening, *self.signals)
        )
        return list(dict.fromkeys(handle for handles in named for handle in handles))

    def rank(self) -> tuple[int, int, int, float]:
        """Each kind counts once, so that many faint signals of one kind do not outweigh two kinds."""
        signals = self.signals
        weight = sum({signal.kind: WEIGHTS[signal.level] for signal in reversed(signals) if not signal.tie}.values())
        return LEVELS.index(self.level), len(things_in(signals, "medium")), weight, signals[0].strength


def _handles(signal: Signal) -> list[str]:
    return [party.handle for party in signal.parties]


def _is_substantial(signal: Signal) -> bool:
    return signal.level != "low" and not signal.tie


class _Grouping:
    """Signals belong together if they share two households. One is not enough: everybody has other acquaintances."""

    def __init__(self, signals: list[Signal], who: Who) -> None:
        self.lines: dict[Storyline, None] = {}
        self._of: dict[str, list[Storyline]] = {}
        people_of = [(signal, who(_handles(signal))) for signal in signals]
        # Wider signals go first, so that the pairs among their people find them.
        for signal, people in sorted(people_of, key=lambda entry: (not _leads(entry[0]), -len(entry[1]))):
            if len(people) < 2:
                continue
            # A hub's subjects all know each other, so it belongs only where the hub itself does.
            centre = who(list(signal.sides[1])) if KINDS[signal.kind].shape is Shape.HUB else people
            near = [line for line in self._around(centre) if len(line.households & people) > 1]
            if _leads(signal):
                self._merge(Storyline(people, [signal]), near)
            elif near:
                near[0].shared.append(signal)
            else:
                self._add(Storyline(centre, [signal]))
        for signal, people in people_of:
            if len(people) < 2:
                self._add_private(signal, people)

    def _around(self, people: frozenset[str]) -> list[Storyline]:
        found = dict.fromkeys(line for one in sorted(people) for line in self._of.get(one, ()))
        return [line for line in found if line in self.lines]

    def _add(self, line: Storyline) -> None:
        self.lines[line] = None
        for one in line.households:
            self._of.setdefault(one, []).append(line)

    def _merge(self, line: Storyline, near: list[Storyline]) -> None:
        while near:
            for part in near:
                del self.lines[part]
                line = Storyline(line.households | part.households, part.shared + line.shared)
            near = [part for part in self._around(line.households) if len(part.households & line.households) > 1]
        self._add(line)

    def _add_private(self, signal: Signal, people: frozenset[str]) -> None:
        """Family life that a declared tie explains is kept out of other people's stories."""
        belongs = not signal.tie or KINDS[signal.kind].shape is Shape.SUCCESSION
        theirs = [
            line for line in self._around(people) if not line.shared or (belongs and any(map(_leads, line.shared)))
        ]
        if theirs:
            max(theirs, key=lambda line: (LEVELS.index(joint_level(line.shared)), line.rank())).private.append(signal)
        else:
            self._add(Storyline(people, [], [signal]))


def _leads(signal: Signal) -> bool:
    """Whether it brings its people into a storyline. Any other signal only joins one that has them."""
    return _is_substantial(signal) and KINDS[signal.kind].shape is not Shape.HUB


def _level(line: Storyline, households: Households) -> Level:
    """Agreement that rests on equal names alone is at most medium, as they may be two people's."""
    certain = _Grouping(line.shared, partial(households.of, certain=True)).lines
    levels = [joint_level(one.shared) for one in certain]
    levels.append("low" if joint_level(line.shared) == "low" else "medium")
    return max([*levels, *(signal.level for signal in line.signals)], key=LEVELS.index)


def storylines(signals: list[Signal], households: Households) -> list[Storyline]:
    """Strongest first."""
    lines = list(_Grouping(signals, households.of).lines)
    for line in lines:
        line.level = _level(line, households)
    return sorted(lines, key=Storyline.rank, reverse=True)
