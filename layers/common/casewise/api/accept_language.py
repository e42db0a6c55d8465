"""The language in which a request asks to be answered."""

import re
from typing import Any

from casewise.domain.types import Language

ACCEPTED = re.compile(r"(?:^|,) *(zh|en|\*)(?:-[a-z0-9-]*)? *(?:; *q=([01](?:\.[0-9]*)?) *)?(?=,|$)")


def asked_language(event: dict[str, Any]) -> Language | None:
    """Whichever of the two `Accept-Language` ranks first, if it has a preference. Of equals, the first counts."""
    accepted = ACCEPTED.findall(event.get("headers", {}).get("accept-language", "")[:500].lower())
    language, weight = max(accepted, key=lambda entry: float(entry[1] or 1), default=("*", ""))
    if language == "*" or not float(weight or 1):
        return None
    return "zh" if language == "zh" else "en"


def language_of(event: dict[str, Any]) -> Language:
    return asked_language(event) or "en"
