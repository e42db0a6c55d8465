"""Every way in which a provider fails a run: its code, and what to do about it."""

import re
import ssl
from typing import Any

from casewise.domain.errors import RunFailure
from casewise.model.endpoint import Endpoint

_LONGEST_QUOTE = 300
_OVERFLOW = re.compile(r"context[ _](length|size|window)|prompt is too long", re.IGNORECASE)


def misconfigured(problem: str) -> RunFailure:
    return RunFailure("MODEL_MISCONFIGURED", f"{problem} Correct the model's settings.")


def _is_untrusted(error: BaseException) -> bool:
    cause = error.__cause__ or error.__context__
    return isinstance(error, ssl.SSLCertVerificationError) or (cause is not None and _is_untrusted(cause))


def unreachable(error: Exception) -> RunFailure:
    # The error's own text can quote what was sent, so only its kind is told.
    kind = "its TLS certificate is not trusted" if _is_untrusted(error) else type(error).__name__
    return RunFailure(
        "MODEL_UNREACHABLE",
        f"The model could not be reached ({kind}). Check the model's base URL and that its server is running.",
    )


def silent(endpoint: Endpoint) -> RunFailure:
    return RunFailure(
        "MODEL_TIMEOUT",
        f"The model sent nothing for {endpoint.idle_seconds:g} seconds. Try again, or check the load on its server.",
    )


def ended_early() -> RunFailure:
    return RunFailure("MODEL_ENDED_EARLY", "The model's reply broke off before its end. Try again.")


def malformed(problem: str) -> RunFailure:
    return RunFailure(
        "MODEL_BAD_REPLY",
        f"The model's reply {problem}. Check that the model's base URL is an OpenAI-compatible API.",
    )


def too_large(limit: str) -> RunFailure:
    return RunFailure(
        "MODEL_REPLY_TOO_LARGE",
        f"The model's reply passed the limit of {limit}. Check that its server honours the output limit.",
    )


def context_too_large(problem: str) -> RunFailure:
    return RunFailure(
        "CONTEXT_TOO_LARGE", f"{problem} Shorten the question or the prompt, or check the model's window."
    )


def unfinished(reason: str, endpoint: Endpoint) -> RunFailure:
    if reason in ("length", "max_tokens", "model_length"):
        return RunFailure(
            "MODEL_OUTPUT_LIMIT",
            f"The model ran out of room before it finished (output limit {endpoint.max_output_tokens} tokens). "
            "Ask for less, or raise the limit in the model's settings.",
        )
    if reason in ("content_filter", "sensitive", "safety"):
        return RunFailure(
            "MODEL_FILTERED", "The provider's content filter ended the reply. Reword the question or use another model."
        )
    return RunFailure("MODEL_UNFINISHED", f"The model gave up with the reason {_quote(reason, endpoint)}. Try again.")


def reported(error: Any, endpoint: Endpoint) -> RunFailure:
    return RunFailure(
        "MODEL_ERROR", f"The provider reported an error: {_quote(error, endpoint)}. Try again, or check its server."
    )


def refused(status: int, body: Any, endpoint: Endpoint) -> RunFailure:
    if status in (401, 403):
        # These answers often repeat a part of the key, so they are not quoted.
        return RunFailure("MODEL_AUTH", f"The provider refused the API key (HTTP {status}). Check the model's key.")
    if status < 400:
        return misconfigured(f"The base URL redirects (HTTP {status}), and redirects are not followed.")
    answer = f"The provider answered HTTP {status}: {_quote(body, endpoint)}."
    if status == 429:
        return RunFailure("MODEL_RATE_LIMITED", f"{answer} Try again later, or check the account's quota.")
    if status == 408 or status >= 500:
        return RunFailure("MODEL_UNAVAILABLE", f"{answer} Try again later.")
    if status == 404:
        return RunFailure("MODEL_NOT_FOUND", f"{answer} Check the model's base URL and model name.")
    if status == 413 or _OVERFLOW.search(answer):
        return context_too_large(answer)
    return RunFailure("MODEL_REJECTED", f"{answer} Check the model's settings against the provider's manual.")


def _quote(said: Any, endpoint: Endpoint) -> str:
    for name in ("error", "message"):
        if isinstance(said, dict):
            said = said.get(name) or said
    text = str(said)
    if key := endpoint.api_key.strip():
        text = text.replace(key, "[key]")
    # repr escapes NUL, surrogates and line breaks.
    return repr(text[:_LONGEST_QUOTE])
