"""The continuous-contact summary."""

from casewise.analysis.continuous import continuous
from casewise.api.routing import Router
from casewise.db.scope import CaseScope
from casewise.domain.contacts import Filters, Pair
from casewise.infra.paging import Page, PageRequest

router = Router()


class ContinuousQuery(Filters, PageRequest):
    pass


@router.get("/cases/{case_id}/continuous")
def list_pairs(case: CaseScope, query: ContinuousQuery) -> Page[Pair]:
    case.audit("continuous.read")
    return continuous(case, query, query)
