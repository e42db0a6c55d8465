"""Fields that an administrator adds to the body of every request to a model."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator

from casewise.domain.phrases import Phrase

LONGEST = 4000
RESERVED = frozenset(
    {
        *("model", "messages", "input", "instructions", "tools", "n", "stream", "stream_options"),
        *("max_tokens", "max_completion_tokens", "max_output_tokens"),
        # These would leave a case's conversation with the provider, or let it cut one unnoticed.
        *("store", "background", "conversation", "previous_response_id", "truncation"),
    }
)


def _checked(fields: dict[str, Any]) -> dict[str, Any]:
    if reserved := sorted(RESERVED.intersection(fields)):
        raise ValueError(Phrase("models.reserved_fields", names=reserved))
    try:
        text = json.dumps(fields, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        raise ValueError(Phrase("models.bad_extra_body", n=LONGEST)) from None
    if len(text) > LONGEST or rb"\u0000" in text:
        raise ValueError(Phrase("models.bad_extra_body", n=LONGEST))
    return fields


ExtraBody = Annotated[dict[str, Any], AfterValidator(_checked)]
