"""One page of a long list, and the links to its neighbours."""

from dataclasses import dataclass
from math import ceil
from typing import Annotated

from fastapi import Query, Request

from forecue.console.pages import own_path

PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**6)]


@dataclass(frozen=True, slots=True)
class PageLinks:
    number: int
    pages: int
    previous: str | None
    next: str | None


@dataclass(frozen=True, slots=True)
class Paging:
    number: int
    size: int = 25

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def links(self, request: Request, total: int) -> PageLinks:
        pages = max(1, ceil(total / self.size))

        def link(number: int) -> str | None:
            address = str(request.url.include_query_params(page=number))
            return own_path(address) if 1 <= number <= pages else None

        before = min(self.number - 1, pages)
        return PageLinks(self.number, pages, link(before), link(self.number + 1))
