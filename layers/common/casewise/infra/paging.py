"""Pages of a list, at the sizes that the settings allow."""

import json
from typing import Generic, TypeVar

from pydantic import Field

from casewise.domain.types import Input, Model
from casewise.infra.settings import settings

LARGEST_ANSWER = 6_000_000
"""Lambda carries 6 MiB, headers included."""
LONGEST_ESCAPE = 12


def fits_an_answer(body: str) -> bool:
    """Lambda counts the body as a JSON string, and some of its runtimes escape all that is not ASCII."""
    return len(body) * LONGEST_ESCAPE <= LARGEST_ANSWER or len(json.dumps(body)) <= LARGEST_ANSWER


class PageRequest(Input):
    page: int = Field(default=1, ge=1, le=10_000_000)
    limit: int | None = Field(default=None, ge=1)

    @property
    def size(self) -> int:
        return min(self.limit or settings().page_size, settings().page_size_max)

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.size


T = TypeVar("T")


class Page(Model, Generic[T]):
    records: list[T]
    total: int
    size: int
    current: int
    pages: int

    @classmethod
    def of(cls, records: list[T], total: int, request: PageRequest) -> "Page[T]":
        size = request.size
        return cls.model_construct(
            records=records, total=total, size=size, current=request.page, pages=-(-total // size)
        )
