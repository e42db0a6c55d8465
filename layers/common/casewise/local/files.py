"""Plays the part of S3: takes and gives files at signed URLs, and tells the records function of each upload."""

import hmac
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import IO
from urllib.parse import parse_qsl
from wsgiref.types import StartResponse, WSGIEnvironment

from casewise.api.http import failure
from casewise.api.records.imports import deliver, notify_locally
from casewise.db.scope import CaseScope
from casewise.domain.errors import CallerError, Forbidden, NotFound, TooLarge
from casewise.domain.phrases import Phrase
from casewise.domain.types import User
from casewise.imports import receipts
from casewise.infra.disk import NO_SPACE, is_out_of_space
from casewise.infra.settings import settings
from casewise.infra.storage import DRAFT, MAX_BYTES, TOO_LARGE, UPLOAD_SECONDS, Folder, signature
from casewise.local.gateway import LocalContext

PIECE = 64 * 1024
RENEW_SECONDS = 30
# The signature is the only credential, so a page on any origin may use a URL that it was given.
HEADERS = [("cache-control", "no-store"), ("x-content-type-options", "nosniff"), ("access-control-allow-origin", "*")]
PREFLIGHT = [("access-control-allow-methods", "GET, PUT"), ("access-control-allow-headers", "content-type")]


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    method, key = environ["REQUEST_METHOD"], environ["PATH_INFO"].removeprefix("/files/")
    query = dict(parse_qsl(environ.get("QUERY_STRING", "")))
    language = environ.get("HTTP_ACCEPT_LANGUAGE", "")
    try:
        if method != "OPTIONS":
            _check(method, key, query)
        if method == "GET":
            return _give(key, query, start_response)
        if method == "PUT":
            _receive(key, environ)
    except Exception as error:
        response = failure(error, LocalContext(0), {"headers": {"accept-language": language}})
        status = HTTPStatus(response["statusCode"])
        start_response(f"{status.value} {status.phrase}", [*HEADERS, ("content-type", "application/json")])
        return [response["body"].encode()]
    start_response("200 OK", [*HEADERS, *PREFLIGHT, ("content-length", "0")])
    return []


def redeliver() -> None:
    """S3 repeats a notice whose function failed. Here an upload that still lies waiting shows a lost one."""
    for path in Folder().path("uploads").glob("*/[0-9]*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - settings().lease_seconds:
                deliver(f"uploads/{path.parent.name}/{path.name}")


def clear_drafts() -> None:
    """A process that was killed while it wrote a file leaves up to 2 GB behind."""
    for path in Folder().path("").glob(f"*/*/{DRAFT}*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - 10 * RENEW_SECONDS:
                path.unlink()


def _check(method: str, key: str, query: dict[str, str]) -> None:
    given = query.pop("signature", "")
    if not hmac.compare_digest(given.encode(), signature(method, key, query).encode()):
        raise Forbidden(Phrase("uploads.link_not_valid"))
    if int(query["expires"]) < time.time():
        raise Forbidden(Phrase("uploads.link_expired"))


def _receive(key: str, environ: WSGIEnvironment) -> None:
    """The receipt says at once what became of the upload."""
    _, case_id, import_id = key.split("/")
    case = CaseScope(int(case_id), User(""))
    try:
        _take(key, environ, partial(receipts.expect_upload, case, int(import_id), 3 * RENEW_SECONDS))
    except Exception as error:
        cut = NO_SPACE if is_out_of_space(error) else receipts.UPLOAD_CUT
        receipts.fail_upload(case, int(import_id), error.phrase if isinstance(error, CallerError) else cut)
        raise
    receipts.expect_upload(case, int(import_id), UPLOAD_SECONDS)
    notify_locally(key)


def _take(key: str, environ: WSGIEnvironment, renew: Callable[[], None]) -> None:
    """`renew` is called while bytes come, so that the receipt also fails if this process is killed."""
    promised, due = int(environ.get("CONTENT_LENGTH") or 0), 0.0
    if promised > MAX_BYTES:
        raise TooLarge(TOO_LARGE)
    with Folder().writing(key) as file:
        while piece := environ["wsgi.input"].read(PIECE):
            if time.monotonic() >= due:
                due = time.monotonic() + RENEW_SECONDS
                renew()
            file.write(piece)
            if file.tell() > MAX_BYTES:
                raise TooLarge(TOO_LARGE)
        if file.tell() < promised:
            raise CallerError(receipts.UPLOAD_CUT)


def _give(key: str, query: dict[str, str], start_response: StartResponse) -> Iterator[bytes]:
    size = Folder().size(key)
    if size is None:
        raise NotFound(Phrase("uploads.file_no_longer_kept"))
    file = Folder().path(key).open("rb")
    described = {"content-type": query["type"], "content-disposition": query["disposition"], "content-length": size}
    start_response("200 OK", [*HEADERS, *((name, str(value)) for name, value in described.items())])
    return _pieces(file)


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while piece := file.read(PIECE):
            yield piece
