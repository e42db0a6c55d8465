"""Stays and journeys, as detectors read them."""

from datetime import datetime
from typing import NamedTuple

from casewise.analysis.funds.ledger import bounds
from casewise.db.scope import CaseScope
from casewise.domain.precision import WHOLE_DAY
from casewise.domain.types import Period


class Stay(NamedTuple):
    """Times are on the case's wall clock. Of one that is `day_only`, only the date means anything."""

    start: datetime
    row: tuple[int, int, int]
    start_day_only: bool
    end: datetime | None
    end_day_only: bool
    person: int
    place: int
    city: str | None
    room: str | None
    origin: str | None
    is_journey: bool


def load_stays(case: CaseScope, period: Period) -> list[Stay]:
    """Those that overlap the period, oldest first, each with the person that its guest is known to be."""
    rows = case.rows(
        """
        select started_at at time zone %(zone)s as start, grain = %(day)s as start_day_only,
               ended_at at time zone %(zone)s as "end", end_grain is not distinct from %(day)s as end_day_only,
               (select person_no from person where case_id = %(case_id)s and no = own) as person,
               other as place, city, room, origin, num_nonnulls(origin, service) > 0 as is_journey,
               import_no, sheet, row_no
        from stay where case_id = %(case_id)s and started_at < %(end)s and coalesce(ended_at, started_at) >= %(start)s
        order by started_at, import_no, sheet, row_no
        """,
        zone=case.timezone,
        day=WHOLE_DAY,
        **bounds(case, period),
    )
    return [Stay(row=(row.pop("import_no"), row.pop("sheet"), row.pop("row_no")), **row) for row in rows]
