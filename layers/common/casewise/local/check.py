"""`casewise check`: uses a running installation as an analyst would, and leaves nothing behind."""

import json
import time
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from urllib.parse import parse_qs, urljoin

import httpx2

from casewise.api.stream.pulse import BEATS, PAUSE_SECONDS
from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase, phrase_of
from casewise.local.gateway import function_for
from casewise.local.language import terminal_language

IMPORT_SECONDS = 180
CALLS = "本方号码,对方号码,起始时间,通话时长\n" + "".join(
    f"13800000001,13900000002,2024-{month:02}-1{day} 10:00:00,60\n" for month in (1, 2, 3) for day in range(4)
)


def _require(condition: object, complaint: Phrase) -> None:
    if not condition:
        raise SetupError(complaint)


class _Stack:
    def __init__(self, client: httpx2.Client, site: str, token: str) -> None:
        self.client, self.token = client, token
        config = client.get(urljoin(site, "/config.json"))
        is_json = config.is_success and "json" in config.headers.get("content-type", "")
        _require(is_json and "urls" in config.json(), Phrase("check.not_a_site", site=site))
        self.urls = {function: urljoin(site, url or "/").rstrip("/") for function, url in config.json()["urls"].items()}

    def request(self, method: str, path: str, token: str | None = None, **more: Any) -> httpx2.Request:
        headers = {"authorization": f"Bearer {token or self.token}"}
        return self.client.build_request(method, self.urls[function_for(path)] + path, headers=headers, **more)

    def ask(self, method: str, path: str, **more: Any) -> Any:
        response = self.client.send(self.request(method, path, **more))
        _require(
            response.is_success,
            Phrase("check.bad_answer", method=method, path=path, status=response.status_code, body=response.text[:300]),
        )
        return response.json()

    def events(self, path: str, body: dict[str, Any]) -> Iterator[tuple[str, Any, float]]:
        response = self.client.send(self.request("POST", path, json=body), stream=True)
        try:
            if not response.is_success:
                raise SetupError(
                    Phrase(
                        "check.bad_answer",
                        method="POST",
                        path=path,
                        status=response.status_code,
                        body=repr(response.read()[:300]),
                    )
                )
            name = ""
            for line in response.iter_lines():
                field, _, value = line.partition(": ")
                name = value if field == "event" else name
                if field == "data":
                    yield name, json.loads(value), time.monotonic()
        finally:
            response.close()


def check(link: str, token: str | None) -> Iterator[Phrase]:
    """Yields a line for each step that passed. `link` is the site, or the signed-in link that `serve` prints."""
    site, _, fragment = link.partition("#")
    token = (token or parse_qs(fragment.partition("?")[2]).get("token", [""])[0]).strip()
    _require(token, Phrase("check.no_token"))
    _require(token.isascii() and token.isprintable(), Phrase("check.bad_token"))
    try:
        with httpx2.Client(timeout=120, headers={"accept-language": terminal_language()}) as client:
            stack = _Stack(client, site, token)
            yield _sign_in(stack)
            case = stack.ask("POST", "/cases", json={"name": "casewise check (fictional)", "language": "en"})["id"]
            try:
                yield _import(stack, case)
                yield _analysis(stack, case)
                yield _frames(stack)
            finally:
                stack.ask("DELETE", f"/cases/{case}")
            _require(
                client.send(stack.request("GET", f"/cases/{case}")).status_code == 403, Phrase("check.case_not_deleted")
            )
            yield Phrase("check.cleaned_up")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise SetupError(Phrase("setup.host_unreachable", host=site, error=phrase_of(error))) from None


def _sign_in(stack: _Stack) -> Phrase:
    routes = [("GET", "/me"), ("GET", "/insight/leads"), ("GET", "/api/ai/v1/tools"), ("POST", "/chat/stream")]
    for method, path in routes:
        status = stack.client.send(stack.request(method, path, "not-a-token")).status_code
        _require(status == 401, Phrase("check.bad_token_accepted", method=method, path=path, status=status))
    _require(stack.ask("GET", "/api/ai/v1/tools"), Phrase("check.no_tools"))
    return Phrase("check.signed_in", user=stack.ask("GET", "/me")["userId"])


def _import(stack: _Stack, case: str) -> Phrase:
    started = stack.ask("POST", f"/cases/{case}/imports", json={"filename": "check.csv"})
    stack.client.put(started["uploadUrl"], content=CALLS.encode()).raise_for_status()
    deadline = time.monotonic() + IMPORT_SECONDS
    while (receipt := stack.ask("GET", f"/cases/{case}/imports/{started['id']}"))["status"] in ("WAITING", "RUNNING"):
        _require(time.monotonic() < deadline, Phrase("check.import_waiting", status=receipt["status"]))
        time.sleep(0.2)
    _require(receipt["stored"] == 12, Phrase("check.rows_missing", stored=receipt["stored"], why=receipt["message"]))
    pairs = stack.ask("GET", f"/cases/{case}/continuous")["records"]
    _require(
        [(p["pairContMonthCount"], p["pairTotalCalls"]) for p in pairs] == [(3, 12)], Phrase("check.wrong_summary")
    )
    return Phrase("check.imported")


def _analysis(stack: _Stack, case: str) -> Phrase:
    session = stack.ask("POST", "/insight/continuous/sessions", json={"caseId": case})["sessionId"]
    events = list(stack.events("/insight/continuous/stream", {"caseId": case, "sessionId": session}))
    last = events[-1][1] if events else {}
    _require(last.get("status") == "DONE", Phrase("check.unfinished", last=str(last)))
    stored = stack.ask("GET", f"/insight/continuous/sessions/{session}/messages", params={"caseId": case})["records"]
    text = "".join(data["text"] for name, data, _ in events if name == "token")
    _require(stored[0]["content"] == text, Phrase("check.answer_differs"))
    return Phrase("check.analysed_by_model") if last["usage"]["totalTokens"] else Phrase("check.analysed_by_rules")


def _frames(stack: _Stack) -> Phrase:
    times = [at for _, _, at in stack.events("/insight/pulse/stream", {})]
    apart = sum(later - earlier > PAUSE_SECONDS / 3 for earlier, later in pairwise(times))
    _require(apart >= BEATS // 2, Phrase("check.buffered"))
    return Phrase("check.streamed")
