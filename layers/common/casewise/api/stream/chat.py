"""One run of a chat, as a stream of events."""

from collections.abc import Callable

from casewise.agent.opening import SessionKind, open_run
from casewise.agent.output import Output
from casewise.agent.run import Sink
from casewise.api.routing import Router
from casewise.api.stream.insight import Ask
from casewise.db.scope import CaseScope
from casewise.db.sessions import CHAT, SessionRef

router = Router()
CHAT_KIND = SessionKind(Output, "chat")


@router.post("/chat/stream")
def run_chat(case: CaseScope, body: Ask, sink: Sink, deadline: float) -> Callable[[], None]:
    return open_run(SessionRef(case, CHAT, body.session_id), CHAT_KIND, body.message, sink, deadline)
