"""The routes that answer with a stream of events."""

from collections.abc import Callable

from pydantic import Field

from casewise.agent.opening import open_run
from casewise.agent.run import Sink
from casewise.api.routing import Router
from casewise.db.scope import CaseScope
from casewise.db.sessions import INSIGHT, SessionRef
from casewise.domain.types import Id, Input
from casewise.insight.session_kind import INSIGHT_KIND
from casewise.insight.toolset import offer_tools

router = Router()
offer_tools()


class Ask(Input):
    session_id: Id
    message: str | None = Field(default=None, max_length=20_000, description="None resumes, continues or starts")


@router.post("/insight/continuous/stream")
def run_insight(case: CaseScope, body: Ask, sink: Sink, deadline: float) -> Callable[[], None]:
    return open_run(SessionRef(case, INSIGHT, body.session_id), INSIGHT_KIND, body.message, sink, deadline)
