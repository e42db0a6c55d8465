"""The route of each analysis."""

from typing import Any

from pydantic import Field, create_model

from casewise.analysis import coverage
from casewise.analysis.coverage import Subject
from casewise.analysis.declaration import Analysis
from casewise.analysis.questions import part_of
from casewise.analysis.sorting import Sort, sort_by
from casewise.api.routing import Router
from casewise.api.views import TableView, view
from casewise.db.scope import CaseScope
from casewise.infra.paging import Page, PageRequest
from casewise.tools.analyses import analyses

router = Router()


class Portion(PageRequest):
    """Larger than a page, as a chart needs its whole table."""

    limit: int | None = Field(default=None, ge=1, description="100 by default, cut to 1,500")

    @property
    def size(self) -> int:
        return min(self.limit or 100, 1500)


def sort_field(table: Analysis) -> Any:
    names = [column.name for column in table.columns]
    return sort_by(names), Field(default=None, description="A column's name, after a minus for descending order")


def _serve(table: Analysis) -> None:
    def read(case: CaseScope, query: Any) -> TableView:
        found = table(case, query, part_of(query), Sort.of(query.sort))
        return view(case, found, f"{table.name.replace('/', '.')}.read")

    read.__name__ = read.__qualname__ = f"read_{table.name.replace('/', '_')}"
    read.__doc__ = table.about.en
    title = f"{table.name.title().replace('/', '')}Query"
    read.__annotations__["query"] = create_model(title, __base__=(Portion, table.question), sort=sort_field(table))
    router.get(f"/cases/{{case_id}}/{table.name}")(read)


for _table in analyses().values():
    if not _table.own_route:
        _serve(_table)


@router.get("/cases/{case_id}/subjects")
def list_subjects(case: CaseScope, query: Portion) -> Page[Subject]:
    case.audit("subjects.read")
    return coverage.subjects(case, query)
