"""Retention: deletes idle sessions, frees those whose run died, and finishes the deletion of cases."""

import time

from casewise.agent.lease import free_expired
from casewise.db.deletion import finish_deletions
from casewise.db.scope import CaseScope, Db
from casewise.db.sessions import CHAT, INSIGHT, Store
from casewise.domain.errors import CallerError
from casewise.domain.phrases import Phrase
from casewise.domain.types import Model, User
from casewise.infra.settings import settings

BATCH = 100
LONGEST_RETENTION = 36_500
DUE = """
    select chat, case_id, expired, array_agg(id) as ids from sessions_due(%(days)s)
    group by chat, case_id, expired order by expired desc
"""


class Cleaned(Model):
    retention_days: int
    dry_run: bool
    deleted: int = 0
    freed: int = 0
    finished: bool = True
    """False when time ran out. The next run goes on."""


def clean(retention_days: int | None = None, dry_run: bool = False, seconds: float = 240) -> Cleaned:
    """0 days keeps every session. A dry run counts what a real one would do."""
    days = settings().retention_days if retention_days is None else retention_days
    if type(days) is not int or not 0 <= days <= LONGEST_RETENTION:
        raise CallerError(Phrase("setup.bad_retention", most=LONGEST_RETENTION))
    deadline = time.monotonic() + seconds
    if not dry_run:
        finish_deletions()
    cleaned = Cleaned(retention_days=days, dry_run=dry_run)
    for group in Db().rows(DUE, days=days):
        case, store = CaseScope(group["case_id"], User("retention")), CHAT if group["chat"] else INSIGHT
        ids = group["ids"]
        if group["expired"]:
            cleaned.freed += len(ids) if dry_run else free_expired(case, store)
            continue
        for batch in (ids[at : at + BATCH] for at in range(0, len(ids), BATCH)):
            if time.monotonic() > deadline:
                cleaned.finished = False
                return cleaned
            cleaned.deleted += len(batch) if dry_run else _delete(case, store, batch, days)
    return cleaned


def _delete(case: CaseScope, store: Store, ids: list[int], days: int) -> int:
    with case.transaction() as tx:
        tx.rows("select from cases where case_id = %(case_id)s for key share")
        # Asked again, since a session may have been pinned or run since it was listed.
        gone = tx.values(
            f"""
            delete from {store.session}
            where case_id = %(case_id)s and id = any(%(ids)s) and not pinned and status <> 'STREAMING'
              and now() - last_message_at > make_interval(days => %(days)s)
            returning id
            """,
            ids=ids,
            days=days,
        )
        if gone:
            tx.audit("session.expire", sessions=[str(session_id) for session_id in gone])
    return len(gone)
