"""What an analyst can ask of a file that has arrived: to read it again, to unlock it, or to discard it."""

from typing import Any

from pydantic import ValidationError

from casewise.db.scope import CaseScope, Record
from casewise.domain.errors import CallerError, Conflict
from casewise.domain.phrases import Phrase
from casewise.domain.types import new_id
from casewise.domain.validation import explain
from casewise.imports import receipts
from casewise.imports.options import Asked, Unreadable
from casewise.imports.parts import has_parts, unpack_archive
from casewise.infra.storage import keep, key_of, store

OPEN = ("PREVIEW", "FAILED")
ITSELF_AND_PARTS = "case_id = %(case_id)s and (id = %(id)s or %(id)s = any(part_of))"


def _merged(row: Record, changed: dict[str, Any]) -> Asked:
    try:
        return Asked.model_validate(Asked.model_validate(row["options"]).model_dump() | changed)
    except ValidationError as error:
        raise CallerError(explain(error)) from None


def _trigger(case: CaseScope, import_id: int) -> None:
    """An empty upload. The import reads the original that it already has.

    Write it before the commit, so that no import waits without one.
    """
    keep(key_of("uploads", case.id, import_id), b"")


def _family(tx: CaseScope, import_id: int) -> list[Record]:
    """The import, then its parts. Raises unless all of them have ended."""
    if receipts.read(tx, import_id).status in ("WAITING", "RUNNING"):
        raise Conflict(Phrase("intake.still_running"))
    return tx.rows(f"select * from import_file where {ITSELF_AND_PARTS} order by position for update", id=import_id)


def run_again(
    case: CaseScope, import_id: int, changed: dict[str, Any], *, preview: bool, password: str | None = None
) -> None:
    """Puts a previewed or failed import back in line, or those of its parts that are.

    A password is used here and now, so that it never has to be stored.
    """
    receipt, original = receipts.read(case, import_id), key_of("originals", case.id, import_id)
    if store().size(original) is None:
        raise Conflict(Phrase("imports.file_never_arrived"))
    if password and receipt.needs == "password" and not has_parts(case, import_id):
        (row,) = case.rows("select * from import_file where case_id = %(case_id)s and id = %(id)s", id=import_id)
        try:
            with store().fetched(original) as path:
                unpack_archive(case, row, path, password)
        except Unreadable as error:
            raise CallerError(error.phrase) from None
    with case.transaction() as tx:
        family = tx.rows(
            f"select * from import_file where {ITSELF_AND_PARTS} and status <> 'RUNNING' order by position"
            " for no key update",
            id=import_id,
        )
        # A part that could not be unpacked has no file to read.
        due = [
            row
            for row in family
            if (row["status"] in OPEN and (row["sha256"] or row["interrupted"] or row["id"] == import_id))
            or (row["status"] == "WAITING" and row["id"] != import_id)
        ]
        if not due or receipt.status in ("WAITING", "RUNNING"):
            raise Conflict(Phrase("imports.cannot_run_again"))
        needed = {id_ for row in due for id_ in (row["id"], *row["part_of"])}
        for row in (row for row in family if row["id"] in needed):
            is_part = row["id"] != import_id
            inherited = (row["inherited"] or bool(changed)) if is_part else row["inherited"] and not changed
            receipts.reopen(tx, row["id"], _merged(row, changed), preview=preview, inherited=inherited)
        tx.audit("import.start", importId=str(import_id), kind=receipt.kind)
        _trigger(tx, import_id)


def read_anew(case: CaseScope, import_id: int, changed: dict[str, Any], *, preview: bool) -> int:
    """Starts an import of a stored import's file, which takes its place if it succeeds. Gives the new one's id."""
    with case.transaction() as tx:
        old = _family(tx, import_id)[0]
        if old["status"] != "DONE":
            raise Conflict(Phrase("intake.cannot_reread"))
        if tx.rows(
            "select id from import_file where case_id = %(case_id)s and replaces = %(id)s"
            " and status in ('WAITING', 'RUNNING', 'PREVIEW')",
            id=import_id,
        ):
            raise Conflict(Phrase("intake.already_rereading"))
        if store().size(original := key_of("originals", case.id, import_id)) is None:
            raise Conflict(Phrase("uploads.file_no_longer_kept"))
        kept = {"kind": old["kind"]} | old["options"]
        receipts.create(tx, new := new_id(), old["filename"], _merged({"options": kept}, changed), preview=preview)
        tx.rows(
            "update import_file set replaces = %(old)s, only_sheets = %(sheets)s::text[], begun = true"
            " where case_id = %(case_id)s and id = %(id)s",
            old=import_id,
            sheets=old["only_sheets"],
            id=new,
        )
        with store().fetched(original) as path:
            keep(key_of("originals", case.id, new), path)
        _trigger(tx, new)
    return new


def discard(case: CaseScope, import_id: int) -> None:
    """Removes what stored nothing, with its files. An archive stays for as long as one of its parts does."""
    with case.transaction() as tx:
        family = _family(tx, import_id)
        kept = {id_ for row in family if row["no"] is not None for id_ in (row["id"], *row["part_of"])}
        gone = [row["id"] for row in family if row["id"] not in kept]
        if not gone:
            raise Conflict(Phrase("intake.cannot_discard"))
        delete = "delete from import_file where case_id = %(case_id)s and id = any(%(ids)s::bigint[])"
        name = tx.value("select filename from import_file where case_id = %(case_id)s and id = %(id)s", id=import_id)
        tx.rows(delete, ids=gone)
        for whole in reversed(family[0]["part_of"]):
            if not has_parts(tx, whole):
                tx.rows(delete, ids=[whole])
                gone.append(whole)
        tx.audit("import.discard", importId=str(import_id), name=name)
    for id_ in gone:
        for area in ("originals", "rejected", "uploads"):
            store().delete(key_of(area, case.id, id_))
