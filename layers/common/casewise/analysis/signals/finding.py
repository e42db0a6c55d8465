"""What a detector reports, and how that becomes a signal with its words."""

from dataclasses import dataclass, field

from casewise.analysis.signals.ledger import Ledger
from casewise.analysis.signals.texts import COLUMNS, TIES, WORDINGS
from casewise.domain.facts import Row, Source, Value
from casewise.domain.handles import phone_handle
from casewise.domain.months import first_day, last_day, month_text
from casewise.domain.signals import Signal, SignalKind
from casewise.domain.types import LEVELS, Language, Level

Cells = dict[str, tuple[Value, Source | None]]


@dataclass
class Finding:
    kind: SignalKind
    level: Level
    strength: float
    owns: list[int]
    others: list[int]
    evidence: Cells
    context: Cells = field(default_factory=dict)
    """Cells that the texts use, and that make no evidence line."""
    variant: str = ""
    tie: str | None = None

    def signal(self, language: Language) -> Signal:
        wording = WORDINGS[self.kind, self.variant]
        figures = self.evidence | self.context
        source = next(iter(figures.values()))[1]
        cells: dict[str, Value] = {
            "personPhone": " ".join(map(phone_handle, self.owns)),
            "otherPhone": " ".join(map(phone_handle, self.others)),
        } | {name: value for name, (value, _) in figures.items()}
        return Signal(
            kind=self.kind,
            level=LEVELS[max(LEVELS.index(self.level) - bool(self.tie), 0)],
            strength=round(float(self.strength), 3),
            owns=self.owns,
            others=self.others,
            columns=[COLUMNS[name] for name in cells],
            row=Row(
                cells=cells,
                source=source,
                cell_sources={name: own for name, (_, own) in figures.items() if own is not source},
            ),
            evidence=list(self.evidence),
            type=wording.type.say(language),
            title=wording.title.say(language),
            reason=wording.reason.say(language),
            innocent=wording.innocent.say(language),
            checks=[check.say(language) for check in wording.checks],
            tie=TIES[self.tie].say(language) if self.tie else None,
        )


def about_pair(
    ledger: Ledger, pair: int, kind: SignalKind, level: Level, strength: float, evidence: Cells, variant: str = ""
) -> Finding:
    owns, others = ledger.phones(ledger.own[pair]), ledger.phones(ledger.other[pair])
    return Finding(kind, level, strength, owns, others, evidence, variant=variant)


def graded(high: object, medium: object) -> Level:
    return "high" if high and medium else "medium" if medium else "low"


def percent(part: float, whole: float) -> float:
    return round(100 * float(part) / max(float(whole), 1), 1)


def run_cells(ledger: Ledger, pair: int) -> Cells:
    """A pair's longest run of months."""
    runs, period = ledger.runs, ledger.period
    first, last = int(runs.first[pair]), int(runs.last[pair])
    start, end = first_day(first), last_day(last)
    source = ledger.pair_source(
        pair, start_date=max(start, period.start_date or start), end_date=min(end, period.end_date or end)
    )
    return {
        "runMonths": (int(runs.months[pair]), source),
        "runCalls": (int(runs.calls[pair]), source),
        "runStart": (month_text(first), ledger.pair_source(pair, months=[month_text(first)])),
        "runEnd": (month_text(last), ledger.pair_source(pair, months=[month_text(last)])),
    }


def with_run(finding: Finding, run: Cells) -> Finding:
    """Puts the run's length and calls before the other evidence, and its ends at the texts' disposal."""
    finding.evidence = {name: run[name] for name in ("runMonths", "runCalls")} | finding.evidence
    finding.context |= {name: run[name] for name in ("runStart", "runEnd")}
    return finding
