"""How much of a table a model gets at once."""

from pydantic import Field

from casewise.infra.paging import PageRequest


class Paged(PageRequest):
    limit: int | None = Field(default=20, ge=1)

    @property
    def size(self) -> int:
        return min(self.limit or 20, 60)

    @property
    def part(self) -> slice:
        return slice(self.offset, self.offset + self.size)
