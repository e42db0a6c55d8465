"""Imports: asking for an upload, its trigger, its receipt, and what can be done with it afterwards."""

import re
import threading
from typing import Annotated
from urllib.parse import unquote_plus

from pydantic import Field, SecretStr

from casewise.api.routing import Event, Router
from casewise.db.scope import CaseScope
from casewise.domain.errors import NotFound
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, Input, Language, Model, new_id, parse_id
from casewise.imports import afterwards, receipts, rejected_rows
from casewise.imports.file_kinds import file_kinds
from casewise.imports.options import Asked, Choices, Kind
from casewise.imports.original_rows import OriginalRow, original_row
from casewise.imports.pipeline import run_uploaded
from casewise.imports.receipts import Receipt
from casewise.infra.logs import log_failure
from casewise.infra.paging import Page
from casewise.infra.storage import UPLOAD_SECONDS, Bucket, download_url, key_of, store

router = Router()
UPLOAD_KEY = re.compile(r"uploads/([0-9]+)/([0-9]+)")
# Each import holds a connection and a core, and requests need some of both.
_local_turns = threading.BoundedSemaphore(3)


class NewImport(Asked):
    filename: Annotated[str, Field(min_length=1, max_length=255)]
    preview: bool = Field(default=False, description="Read the file and store nothing until it is confirmed.")


class Upload(Model):
    id: Id
    upload_url: str


class Reread(Choices):
    """An option that is left out stays as it was. Null clears it."""

    preview: bool = False


class Rerun(Reread):
    password: SecretStr | None = Field(default=None, max_length=1000, description="Of an archive. It is not stored.")


class RowPlace(Input):
    """One of a source's `rows`."""

    import_no: int = Field(ge=1, lt=2**31)
    sheet: int = Field(ge=0)
    row: int = Field(ge=1)


class Wait(Model):
    seconds: int = Field(ge=0, le=UPLOAD_SECONDS, description="How much longer to wait for the file. 0 gives it up.")


class Download(Model):
    url: str


def on_upload(event: Event, context: object) -> None:
    """Handles S3's notice of a new object, which may come more than once."""
    for record in event.get("Records", []):
        if key := UPLOAD_KEY.fullmatch(unquote_plus(record["s3"]["object"]["key"])):
            run_uploaded(parse_id(key[1]), parse_id(key[2]))


def deliver(key: str) -> None:
    record = {"eventSource": "aws:s3", "eventName": "ObjectCreated:Put", "s3": {"object": {"key": key}}}
    try:
        with _local_turns:
            on_upload({"Records": [record]}, None)
    except Exception as error:
        log_failure(error)


def notify_locally(key: str) -> None:
    """Without S3, a thread delivers the notice."""
    threading.Thread(target=deliver, args=(key,), name="import", daemon=True).start()


@router.post("/cases/{case_id}/imports")
def start_import(case: CaseScope, body: NewImport) -> Upload:
    options = Asked.model_validate(body.model_dump(exclude={"filename", "preview"}))
    receipts.create(case, import_id := new_id(), body.filename, options, preview=body.preview)
    return Upload(id=import_id, upload_url=store().upload_url(key_of("uploads", case.id, import_id)))


@router.get("/cases/{case_id}/imports")
def list_imports(case: CaseScope, query: receipts.Listing) -> Page[Receipt]:
    case.audit("imports.read")
    return receipts.listed(case, query)


@router.get("/cases/{case_id}/imports/{import_id}")
def read_import(case: CaseScope, import_id: Id) -> Receipt:
    return receipts.read(case, import_id)


@router.post("/cases/{case_id}/imports/{import_id}/wait")
def wait_for_upload(case: CaseScope, import_id: Id, body: Wait) -> Receipt:
    """S3 tells nobody of a cut upload. A client that repeats this while it sends has one reported when it stops."""
    receipts.expect_upload(case, import_id, body.seconds)
    return receipts.read(case, import_id)


@router.get("/cases/{case_id}/import-fields")
def list_fields(case: CaseScope) -> dict[Kind, list[str]]:
    """The fields that `mapping` takes, for each kind of file."""
    return {name: list(kind.fields) for name, kind in file_kinds().items()}


@router.post("/cases/{case_id}/imports/{import_id}/run")
def run_again(case: CaseScope, import_id: Id, body: Rerun) -> Receipt:
    """Confirms a preview, or reads a previewed or failed file with other options. Of an archive, each such part."""
    changed = body.model_dump(exclude_unset=True, exclude={"preview", "password"})
    password = body.password.get_secret_value() if body.password else None
    afterwards.run_again(case, import_id, changed, preview=body.preview, password=password)
    return _started(case, import_id)


@router.post("/cases/{case_id}/imports/{import_id}/reread")
def read_anew(case: CaseScope, import_id: Id, body: Reread) -> Receipt:
    """Imports a stored import's file anew, and answers with the new receipt. The old one is undone if that succeeds."""
    changed = body.model_dump(exclude_unset=True, exclude={"preview"})
    return _started(case, afterwards.read_anew(case, import_id, changed, preview=body.preview))


def _started(case: CaseScope, import_id: int) -> Receipt:
    waiting = receipts.read(case, import_id)
    if not isinstance(store(), Bucket):
        notify_locally(key_of("uploads", case.id, import_id))
    return waiting


@router.delete("/cases/{case_id}/imports/{import_id}")
def discard_import(case: CaseScope, import_id: Id) -> None:
    """Removes a preview or a failed import, with its file. Of an archive, each such part."""
    afterwards.discard(case, import_id)


@router.get("/cases/{case_id}/original-row")
def read_original_row(case: CaseScope, query: RowPlace) -> OriginalRow:
    """Every cell of the row that a record was read from."""
    case.audit("evidence.read", records="original")
    return original_row(case, query.import_no, query.sheet, query.row)


@router.post("/cases/{case_id}/imports/{import_id}/undo")
def undo_import(case: CaseScope, import_id: Id) -> Receipt:
    from casewise.imports.undo import undo

    undo(case, import_id)
    return receipts.read(case, import_id)


@router.get("/cases/{case_id}/imports/{import_id}/rejected")
def download_rejected_rows(case: CaseScope, import_id: Id, language: Language) -> Download:
    receipt = receipts.read(case, import_id)
    if receipt.parts or not receipt.rejected:
        raise NotFound(Phrase("imports.no_rejected_rows"))
    case.audit("import.rejected", importId=str(import_id))
    name = f"{receipt.filename}.rejected.csv"
    return Download(url=rejected_rows.url(case, import_id, name, language))


@router.get("/cases/{case_id}/imports/{import_id}/file")
def download_original(case: CaseScope, import_id: Id) -> Download:
    receipt = receipts.read(case, import_id)
    if not receipt.sha256:
        raise NotFound(Phrase("imports.file_not_read"))
    case.audit("import.download", importId=str(import_id))
    key = key_of("originals", case.id, import_id)
    return Download(url=download_url(key, receipt.filename, "application/octet-stream"))
