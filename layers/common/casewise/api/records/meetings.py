"""Subjects on the same cell at the same time."""

from casewise.analysis import questions
from casewise.analysis.meetings import co_located, single_meetings
from casewise.api.routing import Router
from casewise.api.views import TableView, view
from casewise.db.scope import CaseScope
from casewise.infra.paging import PageRequest

router = Router()


class MeetingsQuery(questions.OfPairs, PageRequest):
    pass


@router.get("/cases/{case_id}/meetings")
def list_co_located(case: CaseScope, query: MeetingsQuery) -> TableView:
    return view(case, co_located(case, query, questions.part_of(query)), "meetings.read")


@router.get("/cases/{case_id}/meetings/times")
def list_meetings(case: CaseScope, query: MeetingsQuery) -> TableView:
    return view(case, single_meetings(case, query, questions.part_of(query)), "meetings.read")
