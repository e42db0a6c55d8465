"""Takes an import back, leaving the case as if it had never happened. The file and its receipt stay."""

from casewise.db.scope import CaseScope
from casewise.domain.errors import Conflict
from casewise.domain.phrases import Phrase
from casewise.imports import naming, receipts
from casewise.imports.locks import changing
from casewise.imports.overlap import LEDGERS, SAME_ROW, Ledger, count_lines, find_changes
from casewise.imports.passages import withdraw_document
from casewise.imports.records import refresh

ITS_ROWS = "where case_id = %(case_id)s and import_no = %(no)s"


def undo(case: CaseScope, import_id: int) -> None:
    with changing(case) as tx:
        receipt = receipts.read(tx, import_id)
        if receipt.status == "UNDONE":
            return
        if receipt.status != "DONE" or receipt.no is None:
            raise Conflict(Phrase("imports.cannot_undo"))
        tx.rows(
            "update import_file set status = 'UNDONE', status_at = now() where case_id = %(case_id)s and id = %(id)s",
            id=import_id,
        )
        if receipt.kind == "document":
            withdraw_document(tx, receipt.no, receipt.sha256)
        elif receipt.kind in LEDGERS:
            _withdraw_records(tx, LEDGERS[receipt.kind], receipt.no)
        naming.note_affected(tx, receipt.no)
        for table in ("relation", "name_claim"):
            tx.rows(f"delete from {table} {ITS_ROWS}", no=receipt.no)
        naming.settle(tx)
        tx.audit("import.undo", importId=str(import_id))


def _withdraw_records(tx: CaseScope, ledger: Ledger, no: int) -> None:
    """Rows of later files that repeated this one's now count."""
    rows = f"select * from {ledger.table} {ITS_ROWS} union all select * from {ledger.repeats} {ITS_ROWS}"
    find_changes(tx, ledger, no, rows, leaving=True)
    for source, target, counts in ((ledger.repeats, ledger.table, True), (ledger.table, ledger.repeats, False)):
        tx.rows(f"delete from {source} {ITS_ROWS}", no=no)
        tx.rows(
            f"""
            with moved as (
                delete from {source} r using changed c
                where r.case_id = %(case_id)s and {SAME_ROW} and c.counts = %(counts)s returning r.*
            )
            insert into {target} select * from moved
            """,
            counts=counts,
        )
    heirs = tx.values("select distinct import_no from changed")
    for heir in heirs:
        receipts.set_stored(tx, heir, count_lines(tx, f"select * from {ledger.table} {ITS_ROWS}", heir))
    refresh(tx, ledger, [no, *heirs])
