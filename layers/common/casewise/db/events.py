"""A case's events: dated happenings such as tenders, each with the days around it that matter."""

from datetime import date, timedelta
from typing import Annotated

from pydantic import AfterValidator, Field

from casewise.db.scope import CaseScope
from casewise.domain.errors import Conflict, NotFound
from casewise.domain.phrases import Phrase
from casewise.domain.types import Day, Id, Input, Model, new_id, not_blank

DAYS_BEFORE, DAYS_AFTER, MOST_DAYS = 7, 3, 365
LONGEST_LABEL = 500
Label = Annotated[str, Field(max_length=LONGEST_LABEL), AfterValidator(not_blank)]
Days = Annotated[int, Field(ge=0, le=MOST_DAYS)]
SELECT = """
    select id, day, label, days_before, days_after, by_hand, array(
        select filename from import_file f where f.case_id = e.case_id
        and f.no in (select import_no from event_claim c where (c.case_id, c.event) = (e.case_id, e.id)) order by no
    ) as files
    from event e where case_id = %(case_id)s
"""


class NewEvent(Input):
    day: Day
    label: Label
    days_before: Days = DAYS_BEFORE
    days_after: Days = DAYS_AFTER


class Event(Model):
    id: Id
    day: date
    label: str
    days_before: int
    days_after: int
    by_hand: bool = Field(description="An analyst added or edited it, so undoing an import leaves it")
    files: list[str] = Field(description="The imported files that list it")

    @property
    def first_day(self) -> date:
        return self.day - timedelta(self.days_before)

    @property
    def last_day(self) -> date:
        return self.day + timedelta(self.days_after)


def of_case(case: CaseScope) -> list[Event]:
    """Oldest first. Several may share a day, and their windows may overlap."""
    return case.models(Event, f"{SELECT} order by day, label")


def read(case: CaseScope, event_id: int) -> Event:
    found = case.models(Event, f"{SELECT} and id = %(id)s", id=event_id)
    if not found:
        raise NotFound(Phrase("events.no_such_event"))
    return found[0]


def add(tx: CaseScope, event: NewEvent) -> Event:
    """A day and a label name one event. Adding it again changes only the days that are given."""
    event_id = tx.value(
        """
        insert into event values (%(case_id)s, %(id)s, %(day)s, %(label)s, %(days_before)s, %(days_after)s, true)
        on conflict (case_id, day, label) do update set by_hand = true,
            days_before = case when 'days_before' = any(%(given)s) then excluded.days_before else event.days_before end,
            days_after = case when 'days_after' = any(%(given)s) then excluded.days_after else event.days_after end
        returning id
        """,
        **dict(event),
        id=new_id(),
        given=list(event.model_fields_set),
    )
    tx.audit("date.add", day=event.day.isoformat(), label=event.label)
    return read(tx, event_id)


def change(tx: CaseScope, event: Event) -> Event:
    old, new = (one.model_dump(mode="json", by_alias=False) for one in (read(tx, event.id), event))
    named = "case_id = %(case_id)s and day = %(day)s and label = %(label)s"
    if tx.rows(f"select 1 from event where {named} and id <> %(id)s", **dict(event)):
        raise Conflict(Phrase("events.exists", day=str(event.day)))
    tx.rows(
        """
        update event set day = %(day)s, label = %(label)s, days_before = %(days_before)s, days_after = %(days_after)s,
            by_hand = true
        where case_id = %(case_id)s and id = %(id)s
        """,
        **dict(event),
    )
    changes = {name: [old[name], new[name]] for name in NewEvent.model_fields}
    tx.audit("date.change", day=event.day.isoformat(), changes=changes)
    return read(tx, event.id)


def remove(tx: CaseScope, event_id: int) -> None:
    for row in tx.rows("delete from event where case_id = %(case_id)s and id = %(id)s returning *", id=event_id):
        tx.audit("date.remove", day=row["day"].isoformat(), label=row["label"])
