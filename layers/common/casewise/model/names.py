"""Tool names that every provider accepts."""

import hashlib
import re

from casewise.model.cleaning import as_utf8

_LONGEST = 64
_REFUSED = re.compile(r"[^A-Za-z0-9_-]")


def wire_name(name: str) -> str:
    """A valid name stays as it is. Any other ends in a hash of the whole, so that look-alikes stay apart."""
    plain = _REFUSED.sub("_", name)
    if plain == name and 0 < len(name) <= _LONGEST:
        return name
    suffix = "_" + hashlib.sha256(as_utf8(name)).hexdigest()[:12]
    return plain[: _LONGEST - len(suffix)] + suffix
