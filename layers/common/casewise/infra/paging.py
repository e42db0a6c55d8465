"""Pages of a list, at the sizes that the settings allow."""

from typing import Generic, TypeVar

from pydantic import Field

from casewise.domain.types import Input, Model
from casewise.infra.settings import settings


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
