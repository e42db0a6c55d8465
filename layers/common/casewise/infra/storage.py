"""A case's files: in S3 where a bucket is set, else in the data folder behind signed URLs.

uploads/{case}/{import}     what a client put; its arrival starts the import
originals/{case}/{import}   the file as imported, which no URL can write
rejected/{case}/{import}    its rejected rows
downloads/{case}/…          files on offer, until their URLs expire
"""

import hmac
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import IO, TYPE_CHECKING, Literal, get_args
from urllib.parse import quote, urlencode

from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase
from casewise.infra.settings import settings
from casewise.infra.signing import signing_key

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

Area = Literal["uploads", "originals", "rejected", "downloads"]
UPLOAD_SECONDS = 3600
DOWNLOAD_SECONDS = 900
DRAFT = "draft-"
MAX_BYTES = 2 * 1024**3
TOO_LARGE = Phrase("uploads.too_large")


def key_of(area: Area, case_id: int, name: int | str) -> str:
    return f"{area}/{case_id}/{name}"


def signature(method: str, key: str, query: dict[str, str]) -> str:
    signed = f"{method}\n{key}\n{urlencode(sorted(query.items()))}"
    return hmac.new(signing_key("files"), signed.encode(), "sha256").hexdigest()


class Folder:
    def path(self, key: str) -> Path:
        data = settings().data
        if data is None:
            raise SetupError(Phrase("uploads.no_bucket"))
        return data / "files" / key

    def _url(self, method: str, key: str, seconds: int, **query: str) -> str:
        query["expires"] = str(int(time.time()) + seconds)
        return f"{settings().public_url}/files/{key}?{urlencode(query | {'signature': signature(method, key, query)})}"

    def upload_url(self, key: str) -> str:
        return self._url("PUT", key, UPLOAD_SECONDS)

    def download_url(self, key: str, disposition: str, content_type: str) -> str:
        return self._url("GET", key, DOWNLOAD_SECONDS, disposition=disposition, type=content_type)

    @contextmanager
    def writing(self, key: str) -> Iterator[IO[bytes]]:
        """The file appears whole or not at all."""
        path = self.path(key)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(prefix=DRAFT, dir=path.parent, delete=False) as draft:
            try:
                yield draft
                draft.flush()
                Path(draft.name).replace(path)
            finally:
                Path(draft.name).unlink(missing_ok=True)

    def put(self, key: str, content: IO[bytes]) -> None:
        with self.writing(key) as draft:
            shutil.copyfileobj(content, draft)

    def move(self, source: str, target: str) -> None:
        self.path(target).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path(source).replace(self.path(target))

    @contextmanager
    def fetched(self, key: str) -> Iterator[Path]:
        yield self.path(key)

    def size(self, key: str) -> int | None:
        with suppress(FileNotFoundError):
            return self.path(key).stat().st_size
        return None

    def delete(self, key: str) -> None:
        self.path(key).unlink(missing_ok=True)

    def clear(self, prefix: str, older_than: float = 0) -> None:
        for path in self.path(prefix).glob("*"):
            with suppress(FileNotFoundError):
                if not older_than or path.stat().st_mtime < time.time() - older_than:
                    path.unlink()
        if not older_than:
            with suppress(OSError):
                self.path(prefix).rmdir()


@cache
def _s3() -> "S3Client":
    import boto3
    from botocore.config import Config

    # The older signature covers Content-Type, which a browser chooses for itself.
    return boto3.client("s3", config=Config(signature_version="s3v4", s3={"addressing_style": "virtual"}))


class Bucket:
    def __init__(self, name: str) -> None:
        self.name = name

    def upload_url(self, key: str) -> str:
        return _s3().generate_presigned_url("put_object", {"Bucket": self.name, "Key": key}, UPLOAD_SECONDS)

    def download_url(self, key: str, disposition: str, content_type: str) -> str:
        answer = {"ResponseContentDisposition": disposition, "ResponseContentType": content_type}
        return _s3().generate_presigned_url("get_object", {"Bucket": self.name, "Key": key, **answer}, DOWNLOAD_SECONDS)

    def put(self, key: str, content: IO[bytes]) -> None:
        _s3().upload_fileobj(content, self.name, key)

    def move(self, source: str, target: str) -> None:
        _s3().copy_object(Bucket=self.name, Key=target, CopySource={"Bucket": self.name, "Key": source})
        self.delete(source)

    @contextmanager
    def fetched(self, key: str) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            _s3().download_file(self.name, key, f"{folder}/file")
            yield Path(folder, "file")

    def size(self, key: str) -> int | None:
        listed = _s3().list_objects_v2(Bucket=self.name, Prefix=key, MaxKeys=1).get("Contents", [])
        return next((found["Size"] for found in listed if found["Key"] == key), None)

    def delete(self, key: str) -> None:
        _s3().delete_object(Bucket=self.name, Key=key)

    def clear(self, prefix: str, older_than: float = 0) -> None:
        for page in _s3().get_paginator("list_objects_v2").paginate(Bucket=self.name, Prefix=prefix):
            for found in page.get("Contents", []):
                if not older_than or found["LastModified"].timestamp() < time.time() - older_than:
                    self.delete(found["Key"])


def store() -> Folder | Bucket:
    return Bucket(settings().bucket) if settings().bucket else Folder()


def keep(key: str, content: bytes | Path) -> None:
    with BytesIO(content) if isinstance(content, bytes) else content.open("rb") as source:
        store().put(key, source)


def download_url(key: str, filename: str, content_type: str) -> str:
    name = re.sub(r'[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"\\/:*?<>|]', "_", filename)[-150:]
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    return store().download_url(key, disposition, content_type)


def offer_download(case_id: int, filename: str, content: bytes | Path, content_type: str) -> str:
    """A URL that gives the file for a quarter of an hour. Offers that have expired are removed."""
    store().clear(key_of("downloads", case_id, ""), older_than=2 * DOWNLOAD_SECONDS)
    key = key_of("downloads", case_id, secrets.token_hex(16))
    keep(key, content)
    return download_url(key, filename, content_type)


def delete_case_files(case_id: int) -> None:
    for area in get_args(Area):
        store().clear(key_of(area, case_id, ""))
