"""An edit that is refused if it was made on values that have changed since."""

from typing import Any

from pydantic import Field

from casewise.domain.errors import CallerError, Conflict
from casewise.domain.phrases import Phrase
from casewise.domain.types import Input, Model


class Edit(Input):
    expected: dict[str, Any] = Field(
        default={},
        description="Fields as the caller last read them. If one has changed since, the answer is 409 EDIT_CONFLICT",
    )

    def require_current(self, stored: Model) -> None:
        """`stored` is what a GET answers now, read under the row's lock. Repeating an edit is no conflict."""
        current = stored.model_dump(mode="json")
        wanted = self.model_dump(mode="json", exclude_unset=True)
        for name, read in self.expected.items():
            if name not in current:
                raise CallerError(Phrase("edits.unknown_field", name=name[:100]))
            if not _same(current[name], read) and not (name in wanted and _same(current[name], wanted[name])):
                raise Conflict(Phrase("edits.conflict"), code="EDIT_CONFLICT")


def _same(one: Any, other: Any) -> bool:
    """Lists hold what was chosen, in no particular order."""
    if isinstance(one, list) and isinstance(other, list):
        return set(map(repr, one)) == set(map(repr, other))
    return bool(one == other)
