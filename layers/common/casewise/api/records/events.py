"""A case's events. `/dates` is the short way to the same list: a day and a label."""

from casewise.api.routing import Router
from casewise.db import events
from casewise.db.events import Days, Event, Label, NewEvent
from casewise.db.scope import CaseScope
from casewise.domain.edits import Edit
from casewise.domain.types import Day, Id, Model
from casewise.imports.locks import changing

router = Router()


class EventChange(Edit):
    day: Day | None = None
    label: Label | None = None
    days_before: Days | None = None
    days_after: Days | None = None


class SensitiveDate(Model):
    day: Day
    label: Label


@router.get("/cases/{case_id}/events")
def list_events(case: CaseScope) -> list[Event]:
    return events.of_case(case)


@router.post("/cases/{case_id}/events")
def add_event(case: CaseScope, body: NewEvent) -> Event:
    with changing(case) as tx:
        return events.add(tx, body)


@router.patch("/cases/{case_id}/events/{event_id}")
def change_event(case: CaseScope, event_id: Id, body: EventChange) -> Event:
    with changing(case) as tx:
        stored = events.read(tx, event_id)
        body.require_current(stored)
        edited = stored.model_copy(update=body.model_dump(by_alias=False, exclude_none=True, exclude={"expected"}))
        return stored if edited == stored else events.change(tx, edited)


@router.delete("/cases/{case_id}/events/{event_id}")
def remove_event(case: CaseScope, event_id: Id) -> None:
    with changing(case) as tx:
        events.remove(tx, event_id)


@router.get("/cases/{case_id}/dates")
def list_dates(case: CaseScope) -> list[SensitiveDate]:
    return [SensitiveDate(day=event.day, label=event.label) for event in events.of_case(case)]


@router.post("/cases/{case_id}/dates")
def add_date(case: CaseScope, body: SensitiveDate) -> list[SensitiveDate]:
    add_event(case, NewEvent(day=body.day, label=body.label))
    return list_dates(case)


@router.delete("/cases/{case_id}/dates/{day}")
def remove_date(case: CaseScope, day: Day) -> None:
    with changing(case) as tx:
        for event in events.of_case(tx):
            if event.day == day:
                events.remove(tx, event.id)
