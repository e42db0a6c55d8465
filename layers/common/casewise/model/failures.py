"""Every way in which a provider fails a run: its code, and what to do about it."""

import re
import ssl
from typing import Any

from casewise.domain.errors import RunFailure
from casewise.domain.phrases import Phrase
from casewise.model.endpoint import Endpoint

_LONGEST_QUOTE = 300
OVERFLOW = r"context[ _](length|size|window)|prompt is too long"
OUT_OF_ROOM = ("length", "max_tokens", "max_output_tokens", "model_length")


def misconfigured(problem: Phrase) -> RunFailure:
    return RunFailure("MODEL_MISCONFIGURED", Phrase("models.misconfigured", problem=problem))


def _is_untrusted(error: BaseException) -> bool:
    cause = error.__cause__ or error.__context__
    return isinstance(error, ssl.SSLCertVerificationError) or (cause is not None and _is_untrusted(cause))


def unreachable(error: Exception) -> RunFailure:
    # The error's own text can quote what was sent, so only its kind is told.
    kind = Phrase("models.untrusted_certificate") if _is_untrusted(error) else type(error).__name__
    return RunFailure(
        "MODEL_UNREACHABLE",
        Phrase("models.unreachable", why=kind),
    )


def silent(endpoint: Endpoint) -> RunFailure:
    return RunFailure(
        "MODEL_TIMEOUT",
        Phrase("models.silent", n=endpoint.idle_seconds),
    )


def ended_early() -> RunFailure:
    return RunFailure("MODEL_ENDED_EARLY", Phrase("models.ended_early"))


def malformed(problem: Phrase) -> RunFailure:
    return RunFailure(
        "MODEL_BAD_REPLY",
        Phrase("models.malformed", fault=problem),
    )


def too_large(limit: Phrase) -> RunFailure:
    return RunFailure(
        "MODEL_REPLY_TOO_LARGE",
        Phrase("models.reply_too_large", limit=limit),
    )


def context_too_large(problem: Phrase) -> RunFailure:
    return RunFailure("CONTEXT_TOO_LARGE", Phrase("models.context_too_large", problem=problem))


def prompt_cut(counted: int, endpoint: Endpoint) -> RunFailure:
    return RunFailure("PROMPT_CUT", Phrase("models.prompt_cut", counted=counted, window=endpoint.window))


def empty() -> RunFailure:
    return RunFailure("MODEL_EMPTY", Phrase("models.empty_answer"))


def only_thought(limit: int) -> RunFailure:
    return RunFailure("MODEL_OUTPUT_LIMIT", Phrase("models.only_thought", n=limit))


def unfinished(reason: str, limit: int, endpoint: Endpoint) -> RunFailure:
    if reason in OUT_OF_ROOM:
        return RunFailure(
            "MODEL_OUTPUT_LIMIT",
            Phrase("models.output_limit", n=limit),
        )
    if reason in ("content_filter", "sensitive", "safety"):
        return RunFailure("MODEL_FILTERED", Phrase("models.filtered"))
    return RunFailure("MODEL_UNFINISHED", Phrase("models.gave_up", reason=_quote(reason, endpoint)))


def reported(error: Any, endpoint: Endpoint) -> RunFailure:
    return RunFailure("MODEL_ERROR", Phrase("models.reported_error", said=_quote(error, endpoint)))


def refused(status: int, body: Any, endpoint: Endpoint) -> RunFailure:
    if status in (401, 403):
        # These answers often repeat a part of the key, so they are not quoted.
        return RunFailure("MODEL_AUTH", Phrase("models.key_refused", status=status))
    if status < 400:
        return misconfigured(Phrase("models.redirects", status=status))
    answer = Phrase("models.http_status", status=status, said=_quote(body, endpoint))
    if status == 429:
        return RunFailure("MODEL_RATE_LIMITED", Phrase("models.rate_limited", answer=answer))
    if status == 408 or status >= 500:
        return RunFailure("MODEL_UNAVAILABLE", Phrase("models.unavailable", answer=answer))
    if status == 404:
        return RunFailure("MODEL_NOT_FOUND", Phrase("models.not_found", answer=answer))
    if status == 413 or re.search(OVERFLOW, str(answer), re.IGNORECASE):
        return context_too_large(answer)
    return RunFailure("MODEL_REJECTED", Phrase("models.rejected", answer=answer))


def tools_off(body: Any, endpoint: Endpoint) -> RunFailure:
    return RunFailure("MODEL_REJECTED", Phrase("models.tools_off", said=_quote(body, endpoint)))


def needs_responses(body: Any, endpoint: Endpoint) -> RunFailure:
    return RunFailure("MODEL_REJECTED", Phrase("models.needs_responses", said=_quote(body, endpoint)))


def _quote(said: Any, endpoint: Endpoint) -> str:
    if isinstance(said, list) and said:  # as Gemini wraps its errors
        said = said[0]
    for name in ("error", "message"):
        if isinstance(said, dict):
            said = said.get(name) or said
    text = str(said)
    if key := endpoint.api_key.strip():
        text = text.replace(key, "[key]")
    # repr escapes NUL, surrogates and line breaks.
    return repr(text[:_LONGEST_QUOTE])
