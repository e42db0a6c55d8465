"""An analyst's decision on a call that waits."""

from casewise.agent.approvals import Approval, decide
from casewise.api.routing import Router
from casewise.db.scope import CaseScope
from casewise.db.sessions import CHAT, INSIGHT, SessionRef, Store
from casewise.domain.types import Id, Input

router = Router()


class ApprovalDecision(Input):
    approve: bool


def _serve(prefix: str, store: Store) -> None:
    @router.post(f"{prefix}/sessions/{{session_id}}/approvals/{{approval_id}}")
    def decide_approval(case: CaseScope, session_id: Id, approval_id: Id, body: ApprovalDecision) -> Approval:
        """Records the decision. A stream with no message then resumes the run."""
        return decide(SessionRef(case, store, session_id), approval_id, body.approve)


_serve("/insight/continuous", INSIGHT)
_serve("/chat", CHAT)
