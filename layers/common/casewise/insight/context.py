"""What an analysis looked at. It is pinned when the session is made."""

from pydantic import Field

from casewise.db.scope import Keyed
from casewise.db.sessions import THIS, SessionRef
from casewise.domain.contacts import Filters
from casewise.domain.facts import Given, Unit
from casewise.domain.types import Model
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
    thresholds: dict[str, PinnedThreshold]
    pins: Pins

    def given(self) -> Given:
        filters = self.filters
        dates = [day.isoformat() for day in (filters.start_date, filters.end_date) if day]
        return [
            (filters.month_val, "months"),
            *((threshold.value, threshold.unit) for threshold in self.thresholds.values() if threshold.in_prompt),
            *((day, "date") for day in dates),
        ]


def pinned(ref: SessionRef) -> Context:
    (row,) = ref.rows(Keyed(f"select context::text from {ref.store.session} where {THIS}"))
    return Context.model_validate_json(row["context"])
