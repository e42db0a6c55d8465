"""Imports: asking for an upload, its trigger, its receipt, and what can be done with it afterwards."""

import re
import threading
from typing import Annotated
from urllib.parse import unquote_plus

from pydantic import Field

from casewise.api.routing import Event, Router
from casewise.db.scope import CaseScope
from casewise.domain.logs import log_failure
from casewise.domain.types import Id, Model, Page, PageRequest, parse_id
from casewise.imports import receipts
from casewise.imports.options import Options
from casewise.imports.receipts import Receipt
from casewise.imports.run import run_uploaded
from casewise.imports.storage import key_of, store

router = Router()
UPLOAD_KEY = re.compile(r"uploads/([0-9]+)/([0-9]+)")
# Each import holds a connection and a core, and requests need some of both.
_local_turns = threading.BoundedSemaphore(3)


class NewImport(Options):
    filename: Annotated[str, Field(min_length=1, max_length=255)]
    preview: bool = Field(default=False, description="Read the file and store nothing until it is confirmed.")


class Upload(Model):
    id: Id
    upload_url: str


def on_upload(event: Event, context: object) -> None:
    """Handles S3's notice of a new object, which may come more than once."""
    for record in event.get("Records", []):
        if key := UPLOAD_KEY.fullmatch(unquote_plus(record["s3"]["object"]["key"])):
            run_uploaded(parse_id(key[1]), parse_id(key[2]))


def notify_locally(key: str) -> None:
    """Without S3, a thread delivers the notice."""
    record = {"eventSource": "aws:s3", "eventName": "ObjectCreated:Put", "s3": {"object": {"key": key}}}

    def deliver() -> None:
        try:
            with _local_turns:
                on_upload({"Records": [record]}, None)
        except Exception as error:
            log_failure(error)

    threading.Thread(target=deliver, name="import", daemon=True).start()


@router.post("/cases/{case_id}/imports")
def start_import(case: CaseScope, body: NewImport) -> Upload:
    options = Options.model_validate(body.model_dump(exclude={"filename", "preview"}))
    import_id = receipts.create(case, body.filename, options, preview=body.preview)
    return Upload(id=import_id, upload_url=store().upload_url(key_of("uploads", case.id, import_id)))


@router.get("/cases/{case_id}/imports")
def list_imports(case: CaseScope, query: PageRequest) -> Page[Receipt]:
    return receipts.listed(case, query)


@router.get("/cases/{case_id}/imports/{import_id}")
def read_import(case: CaseScope, import_id: Id) -> Receipt:
    return receipts.read(case, import_id)
