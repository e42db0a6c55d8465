"""The agent's analyses, for the analyst. Each entry of TABLES is a route, and can be exported."""

from collections.abc import Callable
from typing import Any

from pydantic import Field, create_model

from casewise.analysis import contacts, evidence, graph, habits, money, people, questions, search
from casewise.analysis.people import Subject
from casewise.api.routing import Router
from casewise.api.views import TableView, view
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.domain.types import Input
from casewise.infra.paging import Page, PageRequest

Analysis = Callable[[CaseScope, Any, slice], Table]
TABLES: dict[str, tuple[type[Input], Analysis]] = {
    "calls/records": (questions.CallRecords, evidence.single_records),
    "calls/top": (questions.OfPairs, contacts.top_contacts),
    "calls/profile": (questions.Profile, habits.profile),
    "calls/months": (questions.PairMonths, habits.pair_by_month),
    "calls/common": (questions.CommonContacts, contacts.common_contacts),
    "calls/matrix": (questions.OfSubjects, contacts.shared_matrix),
    "calls/changes": (questions.Changes, contacts.changes),
    "transfers/records": (questions.Transfers, evidence.single_records),
    "transfers/totals": (questions.TransferTotals, money.totals),
    "graph/neighbours": (questions.Network, graph.neighbours),
    "graph/paths": (questions.Paths, graph.paths),
    "subjects/coverage": (questions.Everything, people.coverage),
    "people/profile": (questions.People, people.holdings),
    "documents/search": (questions.Search, search.documents),
}
router = Router()


class Portion(PageRequest):
    """Larger than a page, as a chart needs its whole table."""

    limit: int | None = Field(default=None, ge=1, description="100 by default, cut to 1,500")

    @property
    def size(self) -> int:
        return min(self.limit or 100, 1500)


def _serve(name: str, question: type[Input], analysis: Analysis) -> None:
    def read(case: CaseScope, query: Any) -> TableView:
        return view(case, analysis(case, query, questions.part_of(query)), f"{name.replace('/', '.')}.read")

    read.__name__ = read.__qualname__ = f"read_{name.replace('/', '_')}"
    read.__doc__ = analysis.__doc__
    read.__annotations__["query"] = create_model(f"{name.title().replace('/', '')}Query", __base__=(Portion, question))
    router.get(f"/cases/{{case_id}}/{name}")(read)


for _name, _entry in TABLES.items():
    _serve(_name, *_entry)


@router.get("/cases/{case_id}/subjects")
def list_subjects(case: CaseScope, query: Portion) -> Page[Subject]:
    case.audit("subjects.read")
    return people.subjects(case, query)
