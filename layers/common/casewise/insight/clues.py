"""Writes a clue from the facts that it cites. The evidence, subjects, links and level never come from a model."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from casewise.agent.claims import Reference, claims_in, fill
from casewise.agent.facts import Cited, Fact, Facts
from casewise.domain import measures
from casewise.domain.facts import Source
from casewise.domain.handles import HANDLE, Party, handles_in, phone_handle
from casewise.domain.placeholders import UNKNOWN_NAME_WORDS
from casewise.domain.signals import Signal, pair_text
from casewise.domain.types import LEVELS, Language, Level, words
from casewise.domain.wording import render
from casewise.insight import pins
from casewise.insight.context import Context
from casewise.insight.pins import Pins
from casewise.insight.report import ACTIONS, Action, Clue, Link, Origin, Subjects
from casewise.signals.levels import joint_level
from casewise.signals.registry import KINDS

PLAIN_TYPE = words("通联异常", "Unusual contact")
INTERPRETATION = words("模型解读：", "The model's interpretation: ")
SUGGESTION = words("模型建议，无信号支持：", "The model's suggestion, with no signal behind it: ")
ORDINARY = words(
    "长期联系在亲友、同事和业务往来中十分常见，本身不说明问题。",
    "Long-running contact is usual among family, friends and people who work together, and shows nothing by itself.",
)
NO_SOURCE = words("（宿主系统提供，无来源记录）", " (supplied by the host system; no source records)")
OPENS: dict[str, Action] = {
    "calls": "openCallRecord",
    "transfers": "openTransfers",
    "meetings": "openMeetings",
    "document": "openDocument",
}


@dataclass(eq=False)
class Proposal:
    """A clue as the rules or a model put it, with handles and `{R1.fact}` references."""

    title: str
    reason: str
    facts: list[Fact]
    next_actions: list[str] = field(default_factory=list)
    level: Level = "high"
    by_model: bool = False

    @property
    def rows(self) -> list[Cited]:
        return list(dict.fromkeys(fact.cited for fact in self.facts))

    @cached_property
    def _named(self) -> set[str]:
        """The title's parties. Where it names no pair, the reason's first other party completes one."""
        named = handles_in(self.title)
        for match in HANDLE.finditer(self.reason if self.by_model else ""):
            if any(row.is_pair and row.named_in(named) for row in self.rows):
                break
            if any(named | {match[0]} <= row.owners for row in self.rows):
                named.add(match[0])
        return named

    @cached_property
    def signals(self) -> list[Signal]:
        """A signal lends no level to a clue that is about somebody else."""
        named = self._named
        rows = [row for row in self.rows if row.shown.signal]
        rows = [row for row in rows if named <= row.parties or (named & row.parties and row.named_in(named))]
        covered = named <= set().union(*(row.parties for row in rows))
        return [row.shown.signal for row in rows if row.shown.signal] if covered else []

    @property
    def granted(self) -> Level:
        return min(self.level, joint_level(self.signals), key=LEVELS.index)

    @cached_property
    def main_row(self) -> Cited:
        """The row that gives the clue its subjects, and by which a lead is recognised."""
        if self.signals:
            strongest = by_pair(self.signals)[0][0]
            return next(row for row in self.rows if row.shown.signal is strongest)
        named = self._named
        return max(self.rows, key=lambda row: (named <= row.owners, bool(named & row.owners), row.is_pair))

    @property
    def about(self) -> set[str]:
        """Whom a reader takes a figure to be about where its sentence does not say: the subjects shown above it."""
        named, main = self._named, self.main_row
        if named <= main.owners and not any(row.is_pair and row.named_in(named) for row in self.rows):
            return named | {handle for side in _sides(main) for handle in side if handle in main.owners}
        return named


def distinct(proposals: list[Proposal]) -> list[Proposal]:
    """Without the clues that bring no other signal or figure than a stronger or fuller one on the same parties."""
    kept: list[Proposal] = []
    said: dict[frozenset[str], set[object]] = {}
    for one in sorted(proposals, key=lambda p: (-LEVELS.index(p.granted), -len(p.signals), -len(p.facts))):
        # Two subjects' calls are a row in the records of each, so the order of the sides does not count.
        earlier = said.setdefault(frozenset(handle for side in _sides(one.main_row) for handle in side), set())
        kinds = {signal.kind for signal in one.signals}
        figures = {(fact.column.name, fact.value) for fact in one.facts if fact.column.unit != "party"}
        if not earlier.issuperset(kinds or figures):
            earlier.update(kinds, figures)
            kept.append(one)
    return [one for one in proposals if one in kept]


def by_pair(signals: Iterable[Signal]) -> list[list[Signal]]:
    """One pair's signals make one clue. They come strongest first, and so do the groups."""
    groups: dict[str, list[Signal]] = {}
    for signal in signals:
        groups.setdefault(signal.pair, []).append(signal)
    return sorted(groups.values(), key=lambda group: (-LEVELS.index(joint_level(group)), -len(group)))


def signal_parties(signal: Signal) -> list[str]:
    """The party that it centres on comes last."""
    return [handle for side in signal.sides for handle in side]


def with_baselines(facts: list[Fact]) -> list[Fact]:
    """A signal is never cited without the baseline that it was measured against."""
    rows = dict.fromkeys(fact.cited for fact in facts)
    baselines = [row.facts[name] for row in rows if row.shown.signal for name in row.shown.signal.evidence]
    return list(dict.fromkeys([*facts, *baselines]))


def labelled(party: Party) -> str:
    return f"{_name(party)} {party.shown()}" if party.name and party.number else party.shown()


def _name(party: Party) -> str | None:
    return party.name and Party(handle=party.handle, name=party.name).shown()


class Writer:
    def __init__(self, facts: Facts, context: Context, language: Language) -> None:
        self.facts, self.context, self.language = facts, context, language

    def text(self, template: str, *, names: bool = False) -> str:
        """Fills in a text that has passed the check. With `names`, a number is shown behind its holder's name."""
        pieces, done = [], 0
        for claim in claims_in(template):
            if isinstance(claim, Reference) and claim.start >= done and (fact := self.facts.fact(claim.name)):
                plain = (render(fact.value, fact.column.unit, self.language), claim.end)
                written, after = fill(template, claim, fact, self.language) or plain
                pieces += [template[done : claim.start], written]
                done = after
        filled = "".join([*pieces, template[done:]])
        parties = self.facts.parties(handles_in(filled))
        shown = {handle: labelled(party) if names else party.shown() for handle, party in parties.items()}
        return HANDLE.sub(lambda match: shown.get(match[0], match[0]), filled)

    def clue(self, proposal: Proposal) -> Clue:
        language, rows = self.language, proposal.rows
        signals, main_row = proposal.signals, proposal.main_row
        strongest = by_pair(signals)[0] if signals else []
        reason = self.text(proposal.reason)
        if proposal.by_model:
            reason = (INTERPRETATION if signals else SUGGESTION).say(language) + reason
        several = len({repr(_sides(row)) for row in rows}) > 1
        lines: dict[str, Fact] = {}
        for fact in proposal.facts:
            if fact.column.unit != "party":
                lines.setdefault(self._evidence(fact, several), fact)
        caveats = [(row, text) for row in rows if (s := row.shown.signal) for text in (s.tie, s.innocent) if text]
        actions = [self.text(action) for action in proposal.next_actions]
        actions = actions or [
            self.text(of_row(row, check)) for row in rows if (s := row.shown.signal) for check in s.checks
        ]
        return Clue(
            id="",
            level=proposal.granted,
            type=strongest[0].type if strongest else PLAIN_TYPE.say(language),
            title=self.text(proposal.title, names=not proposal.by_model),
            subjects=self._subjects(main_row),
            evidence=list(lines),
            sources=[Origin(fact=f.name, source=self._pinned(f.cited, f.column.name)) for f in lines.values()],
            reason=reason,
            innocent=self.joined(self.text(of_row(row, text)) for row, text in caveats) or ORDINARY.say(language),
            next_actions=list(dict.fromkeys(actions))[:4],
            links=self._links([main_row, *rows]),
            suggestion=not signals,
            kinds=sorted({signal.kind for signal in strongest}),
            pair=strongest[0].pair if strongest else _pair_of(main_row),
            parties=self._parties(main_row),
            imports=[],
            pins=self._pins(proposal),
        )

    def _parties(self, row: Cited) -> list[str]:
        """Each session numbers its guests anew, so a guest is recognised by number and name instead."""
        guests = {guest.handle: pins.digest(guest.number, guest.name) for guest in self.facts.guests}
        handles = signal_parties(signal) if (signal := row.shown.signal) else [h for side in _sides(row) for h in side]
        return [guests.get(handle, handle) for handle in handles]

    def _pins(self, proposal: Proposal) -> Pins:
        """Parties that only a tool brought up are pinned as they are now."""
        handles, then = (
            set[str]().union(*(pins.without_holders(row.owners) for row in proposal.rows)),
            self.context.pins,
        )
        known = then.about(handles)
        if later := handles - then.identities.keys():
            now = pins.current(self.facts.ref.case, handles)
            known.identities = now.identities | known.identities
            known.same_person += [pair for pair in now.same_person if not later.isdisjoint(pair)]
            known.related += [pair for pair in now.related if not later.isdisjoint(pair)]
        used = pins.thresholds_of({signal.kind for signal in proposal.signals})
        sources = [fact.cited.row.source_of(fact.column.name) for fact in proposal.facts]
        days = {day for source in sources if source for day in source.dates}
        on_marked_days = any(KINDS[signal.kind].rests_on_events for signal in proposal.signals)
        known.thresholds = {name: value for name, value in then.thresholds.items() if name in used}
        known.dates = [day for day in then.dates if on_marked_days and day in days]
        return known

    def joined(self, sentences: Iterable[str]) -> str:
        return ("" if self.language == "zh" else " ").join(dict.fromkeys(sentences))

    def _pinned(self, row: Cited, cell: str) -> Source | None:
        source = row.row.source_of(cell)
        if source and source.through is None:
            return source.model_copy(update={"through": self.context.through})
        return source

    def _evidence(self, fact: Fact, several: bool) -> str:
        row, column = fact.cited, fact.column
        value = render(fact.value, column.unit, self.language)
        colon = "：" if self.language == "zh" else ": "
        line = f"{column.label.say(self.language)}{colon}{value}"
        # The cells before a row's first figure say which row it is.
        which = []
        for heading in row.shown.table.columns:
            if heading.unit in measures.ANY and heading.unit != "hour":
                break
            cell = row.row.cells.get(heading.name)
            if heading is not column and cell is not None and heading.unit not in ("party", "text"):
                which.append(render(cell, heading.unit, self.language))
        if several:
            which.insert(0, " ↔ ".join(" ".join(side) for side in _sides(row) if side))
        supplied = self.context.supplied and row.row.id.startswith("R")
        text = " · ".join([*filter(None, which), line])
        parties = self.facts.parties(handles_in(text))
        text = HANDLE.sub(lambda match: labelled(parties[match[0]]) if match[0] in parties else match[0], text)
        return text + NO_SOURCE.say(self.language) if supplied else text

    def _subjects(self, row: Cited) -> Subjects:
        owns, others = _sides(row)
        parties = self.facts.parties([*owns, *others, *row.parties])
        comma = "、" if self.language == "zh" else ", "

        def names(side: list[str], cell: str) -> list[str | None]:
            stated = parties.get(str(row.row.cells.get(cell)))
            return [_name(stated or parties[handle]) for handle in side]

        own = [name or parties[handle].shown() for name, handle in zip(names(owns, "personName"), owns, strict=True)]
        return Subjects(
            own=comma.join(own),
            other_name=comma.join(name or UNKNOWN_NAME_WORDS.say(self.language) for name in names(others, "otherName")),
            other_phone=comma.join(parties[handle].shown() for handle in others if handle[1] != "P"),
        )

    def _links(self, rows: list[Cited]) -> list[Link]:
        links: dict[Action, Source] = {}
        for row in rows:
            for source in filter(None, (self._pinned(row, cell) for cell in ("", *row.row.cell_sources))):
                links.setdefault(OPENS[source.records], source)
        if calls := links.get("openCallRecord"):
            whole = Source(**calls.model_dump(by_alias=False, include={"owns", "others", "start_date", "end_date"}))
            links |= {"openHeatmap": whole, "openGraph": whole}
        return [Link(label=ACTIONS[act].say(self.language), action=act, params=params) for act, params in links.items()]


def of_row(row: Cited, text: str) -> str:
    """A signal's texts name its cells without the row."""
    return text.replace("{", f"{{{row.row.id}.")


def _sides(row: Cited) -> tuple[list[str], list[str]]:
    if signal := row.shown.signal:
        return list(signal.sides[0]), list(signal.sides[1])
    cells = [str(row.row.cells.get(c.name) or "") for c in row.shown.table.columns if c.unit == "party"]
    sides = [cell.split() for cell in cells if cell and cell[1] != "P"] or [cell.split() for cell in cells if cell]
    if not sides and (source := row.row.source) and source.records in ("calls", "meetings"):
        sides = [list(map(phone_handle, side[:10])) for side in (source.owns, source.others)]
    return sides[0] if sides else [], [handle for side in sides[1:] for handle in side]


def _pair_of(row: Cited) -> str:
    """In the form of `Signal.pair`."""
    owns, others = _sides(row)
    return pair_text((tuple(owns), tuple(others)))
