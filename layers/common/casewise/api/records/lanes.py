"""The timeline as lanes to draw."""

from casewise.analysis.lanes import LaneQuery, Lanes, lanes
from casewise.api.routing import Router
from casewise.db.scope import CaseScope

router = Router()


@router.get("/cases/{case_id}/timeline/lanes")
def read_lanes(case: CaseScope, query: LaneQuery) -> Lanes:
    case.audit("timeline.read")
    with case.transaction(snapshot=True) as tx:
        return lanes(tx, query)
