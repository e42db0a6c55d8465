"""Plays the part of the site: the built web app, its configuration and the API's description."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import get_args
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from casewise.api.accept_language import language_of
from casewise.api.http import Function
from casewise.domain.phrases import Phrase
from casewise.infra.settings import settings

APP = Path(__file__).with_name("web")
FILE = re.compile(r"/|(/assets)?/[\w-][\w.-]{0,200}", re.ASCII)
"""No such path leads out of the folder."""
JSON = "application/json"
# Not from `mimetypes`, whose answers depend on the machine. A browser refuses a script of the wrong type.
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
# The component library writes its styles into the page.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: {tiles}; object-src 'none';"
    " base-uri 'none'; form-action 'self'; frame-ancestors 'none'; connect-src 'self' {destinations}"
)
NOT_BUILT = """<!doctype html><meta charset="utf-8"><title>Casewise</title><link rel="icon" href="data:,">
<body style="font: 16px/1.6 system-ui; max-width: 36em; margin: 15vh auto">
<h1>The web app is not built</h1>
<p>Run <code>make web</code> in the repository, then reload. The <a href="/openapi.json">API</a> already works.
<p lang="zh">网页应用尚未构建。请在代码仓库中运行 <code>make web</code>，然后刷新本页。
"""


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    method, path = environ["REQUEST_METHOD"], environ["PATH_INFO"]
    status, kind, body = (method in ("GET", "HEAD") and _answer(path)) or _missing(environ)
    # An asset's name holds a hash of its content.
    lasting = status == "200 OK" and path.startswith("/assets/")
    headers = {
        "content-type": kind,
        "content-length": str(len(body)),
        "cache-control": "public, max-age=31536000, immutable" if lasting else "no-cache",
        "content-security-policy": POLICY.format(
            tiles=_origins([settings().map_tiles]), destinations=_destinations(page=kind == TYPES[".html"])
        ).strip(),
        "x-content-type-options": "nosniff",
        "referrer-policy": "no-referrer",
    }
    start_response(status, list(headers.items()))
    return [] if method == "HEAD" else [body]


def _answer(path: str) -> tuple[str, str, bytes] | None:
    if path == "/config.json":
        return "200 OK", JSON, _configuration()
    if path == "/openapi.json":
        return "200 OK", JSON, _description()
    file = APP / (path[1:] or "index.html")
    if FILE.fullmatch(path) and file.suffix in TYPES and file.is_file():
        return "200 OK", TYPES[file.suffix], file.read_bytes()
    return ("503 Service Unavailable", TYPES[".html"], NOT_BUILT.encode()) if path == "/" else None


def _missing(environ: WSGIEnvironment) -> tuple[str, str, bytes]:
    language = language_of({"headers": {"accept-language": environ.get("HTTP_ACCEPT_LANGUAGE", "")}})
    message = Phrase("requests.no_such_route").say(language)
    return "404 Not Found", JSON, json.dumps({"code": "NOT_FOUND", "message": message}).encode()


def _configuration() -> bytes:
    config = settings()
    oidc = {"issuer": config.oidc_issuer, "clientId": config.oidc_audience, "scope": config.oidc_scope}
    urls = dict.fromkeys(get_args(Function), "")
    return json.dumps(
        {"urls": urls, "oidc": oidc if config.oidc_issuer else None, "tiles": config.map_tiles or None}
    ).encode()


@cache
def _description() -> bytes:
    from casewise.api.openapi import document

    return json.dumps(document(), ensure_ascii=False).encode()


def _destinations(*, page: bool) -> str:
    """Upload links name the public URL, which need not be the address in the browser."""
    config = settings()
    urls = [config.public_url, config.oidc_issuer]
    if page and config.oidc_issuer:
        # The app meets the same failure, and says so.
        with suppress(OSError, ValueError, KeyError):
            urls.append(_token_endpoint(config.oidc_issuer))
    return _origins(urls)


def _origins(urls: list[str]) -> str:
    return " ".join(sorted({"{0.scheme}://{0.netloc}".format(urlsplit(url)) for url in urls if url}))


@cache
def _token_endpoint(issuer: str) -> str:
    """Cognito's, for one, is not on the issuer's host."""
    from urllib.request import urlopen

    with urlopen(f"{issuer.rstrip('/')}/.well-known/openid-configuration", timeout=5) as response:
        return str(json.load(response)["token_endpoint"])
