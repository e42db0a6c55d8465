"""How much of a table a model gets at once."""

from pydantic import Field

from casewise.domain.types import PageRequest


class Paged(PageRequest):
    limit: int | None = Field(default=None, ge=1, description="20 by default, 60 at most")

    @property
    def size(self) -> int:
        return min(self.limit or 20, 60)

    @property
    def part(self) -> slice:
        return slice(self.offset, self.offset + self.size)
