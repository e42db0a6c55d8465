"""The continuous-contact summary."""

from casewise.analysis.continuous import continuous
from casewise.api.routing import Router
from casewise.db.scope import CaseScope
from casewise.domain.contacts import Filters, Pair
from casewise.domain.types import Language
from casewise.infra.paging import Page, PageRequest

router = Router()


class ContinuousQuery(Filters, PageRequest):
    pass


@router.get("/cases/{case_id}/continuous")
def list_pairs(case: CaseScope, query: ContinuousQuery, asked_language: Language | None) -> Page[Pair]:
    case.audit("continuous.read")
    page = continuous(case, query, query)
    if asked_language == "en":
        page.records = [pair.worded("en") for pair in page.records]
    return page
