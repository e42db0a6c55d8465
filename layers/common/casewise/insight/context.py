"""What an analysis looked at. It is pinned when the session is made."""

from pydantic import Field

from casewise.db.scope import Keyed
from casewise.db.sessions import THIS, SessionRef
from casewise.domain.contacts import Filters
from casewise.domain.facts import Row, Table, Unit, Value, column
from casewise.domain.types import Level, Model
from casewise.facts.rows import Cited, Shown
from casewise.insight.pins import Pins


class Coverage(Model):
    subject: str = Field(description="Name and masked number")
    party: str
    months: str = Field(description="The months with any record, as in `2024-01 ~ 2024-06, 2024-08`")


class PinnedImport(Model):
    no: int
    kind: str
    filename: str
    sha256: str | None
    timezone: str
    rows_read: int
    stored: int
    duplicates: int
    rejected: int


class PinnedThreshold(Model):
    value: int
    unit: Unit
    label: str
    in_prompt: bool


class PinnedStoryline(Model):
    level: Level
    title: str = Field(description="In handles")
    kinds: list[str]
    rows: list[str] = Field(description="The ids of its signals, the one that tells it best first")


class Context(Model):
    filters: Filters
    total: int = Field(description="Pairs that match the filters")
    provided: int = Field(description="Pairs that the analysis was given")
    top_n: int
    supplied: bool = Field(description="A host system supplied the rows, so no records stand behind them")
    found: int = Field(description="Pairs with a signal, dismissed ones left out")
    dismissed: int
    timezone: str
    subjects: int
    coverage: list[Coverage]
    through: int = Field(description="The last import that counted")
    imports: list[PinnedImport]
    missing: list[str] = Field(default=[], description="The files that were sent and are not counted, masked")
    thresholds: dict[str, PinnedThreshold]
    pins: Pins
    storylines: list[PinnedStoryline] = Field(default=[], description="The strongest")

    def given(self) -> list[Cited]:
        """The filters and thresholds that the prompt names, so that an answer which quotes one cites it as such."""
        filters = self.filters
        named: list[tuple[Value, Unit, str, str]] = [
            (filters.month_val, "months", "筛选条件：最短连续月数", "Filter: shortest run"),
            (str(filters.start_date or "") or None, "date", "筛选条件：起始日期", "Filter: from"),
            (str(filters.end_date or "") or None, "date", "筛选条件：截止日期", "Filter: until"),
        ]
        limits = (limit for limit in self.thresholds.values() if limit.in_prompt)
        named += [(limit.value, limit.unit, f"阈值（{limit.label}）", f"Threshold ({limit.label})") for limit in limits]
        rows = []
        for number, (value, unit, zh, en) in enumerate(named, 1):
            row = Row(id=f"G{number}", cells={"value": value})
            rows.append(Cited(Shown(table=Table(columns=[column("value", unit, zh, en)], rows=[row], total=1)), row))
        return rows


def pinned(ref: SessionRef) -> Context:
    (row,) = ref.rows(Keyed(f"select context::text from {ref.store.session} where {THIS}"))
    return Context.model_validate_json(row["context"])
