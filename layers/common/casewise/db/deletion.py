"""Deletes a case: its rows, then its files and the planner's samples of its values."""

from casewise.db.scope import CaseScope, Db
from casewise.infra.storage import delete_case_files


def delete_case(case: CaseScope) -> None:
    case.batch(
        ("delete from cases where case_id = %(case_id)s", {}),
        ("insert into unfinished_deletion values (%(case_id)s) on conflict do nothing", {}),
    )
    finish_deletions()


def finish_deletions() -> None:
    """What a crash or a busy table leaves undone is done by the next deletion or cleanup."""
    db = Db()
    if not (case_ids := db.values("select id from unfinished_deletion")):
        return
    for case_id in case_ids:
        delete_case_files(case_id)
    # A transaction for each table, so that none is held while another is waited for.
    if all(db.value("select resample(%(name)s)", name=name) for name in db.values("select sampled_case_tables()")):
        db.rows("delete from unfinished_deletion where id = any(%(ids)s)", ids=case_ids)
