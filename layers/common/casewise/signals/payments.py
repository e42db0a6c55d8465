"""Transfers as payments from one account to another, each counted once."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from casewise.analysis.tables import MOST_IN_SOURCE
from casewise.db.scope import CaseScope, Record
from casewise.domain.facts import Source
from casewise.domain.precision import WHOLE_DAY
from casewise.domain.types import Period

# Thresholds are in the case's own currency, and a refund is nobody's gift.
IN_PERIOD = """
    case_id = %(case_id)s and uncounted_in is null and currency = '' and nature is null
    and booked_at >= %(start)s and booked_at < %(end)s
"""


class Payment(NamedTuple):
    at: datetime  # On the case's wall clock
    place: tuple[int, int, int]
    payer: int
    payee: int
    amount: Decimal
    day_only: bool

    def follows(self, earlier: "Payment", wait: timedelta) -> bool:
        """Whether this is known to come after the other, and no later than `wait`."""
        if self.day_only or earlier.day_only:
            return timedelta() < self.at.date() - earlier.at.date() <= wait
        return timedelta() <= self.at - earlier.at <= wait


def bounds(case: CaseScope, period: Period) -> dict[str, Any]:
    """The parameters of IN_PERIOD."""
    return {
        "start": datetime.combine(period.start_date or date(1900, 1, 1), time(), case.zone),
        "end": datetime.combine(period.end_date or date(9998, 12, 31), time(), case.zone) + timedelta(days=1),
    }


def load_payments(case: CaseScope, period: Period, accounts: list[int] | None = None) -> list[Payment]:
    """Those to or from these accounts, or all of them, oldest first."""
    touching = "" if accounts is None else "and (own = any(%(accounts)s::int[]) or other = any(%(accounts)s::int[]))"
    records = case.rows(
        "select booked_at at time zone %(zone)s as booked_at, grain, import_no, sheet, row_no, own, other, amount"
        f" from transfer where {IN_PERIOD} {touching}",
        accounts=accounts,
        zone=case.timezone,
        **bounds(case, period),
    )
    return sorted(_once(records))


def _once(records: list[Record]) -> list[Payment]:
    """A payment is on both parties' statements, often at different times. The fuller statement speaks for both."""
    sides: dict[tuple[int, int, Decimal], tuple[list[Payment], list[Payment]]] = defaultdict(lambda: ([], []))
    for r in records:
        payer, payee = (r["other"], r["own"]) if r["amount"] > 0 else (r["own"], r["other"])
        place = r["import_no"], r["sheet"], r["row_no"]
        payment = Payment(r["booked_at"], place, payer, payee, abs(r["amount"]), r["grain"] == WHOLE_DAY)
        if payment.amount:
            sides[payer, payee, payment.amount][r["amount"] < 0].append(payment)
    fuller = (max(both, key=lambda side: (len(side), sum(not p.day_only for p in side))) for both in sides.values())
    return [payment for side in fuller for payment in side]


def total_of(payments: list[Payment]) -> Decimal:
    return sum((payment.amount for payment in payments), Decimal())


def source_of(payments: list[Payment]) -> Source | None:
    return Source(records="transfers", rows=[p.place for p in payments]) if len(payments) <= MOST_IN_SOURCE else None
