"""Regular expressions that cost nothing until they are used, as compiling them all would slow a cold start."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self.flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        vars(self)[name] = found = getattr(re.compile(self.pattern, self.flags), name)
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Uncompiled(pattern, flags))
