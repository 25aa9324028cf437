"""The list of stored sessions, and their erasure."""

from datetime import date, datetime, time, timedelta
from math import ceil
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, BeforeValidator, Field

from forecue.console.context import Context, SignedIn
from forecue.console.pages import own_path, page, redirect
from forecue.packs.library import PackLibrary
from forecue.privacy.erasure import erase_sessions
from forecue.store.listings import Search

PER_PAGE = 25

Day = Annotated[
    Annotated[date, Field(ge=date(1971, 1, 1), lt=date(3000, 1, 1))] | None,
    BeforeValidator(lambda given: given or None),
]

router = APIRouter()


class Filters(BaseModel):
    text: str = ""
    scenario: str = ""
    since: Day = None
    until: Day = None
    page: int = Field(1, ge=1, le=10**6)

    @property
    def search(self) -> Search:
        return Search(
            text=self.text,
            scenario=self.scenario or None,
            since=_midnight(self.since) if self.since else None,
            before=_midnight(self.until + timedelta(days=1)) if self.until else None,
        )

    def link(self, number: int) -> str:
        return f"/sessions?{urlencode(self.model_dump(exclude_defaults=True) | {'page': number})}"


@router.get("/sessions")
def listing(request: Request, console: Context, filters: Annotated[Filters, Query()]) -> Response:
    found = console.log.search(filters.search, PER_PAGE, (filters.page - 1) * PER_PAGE)
    pages = max(1, ceil(found.total / PER_PAGE))
    if filters.page > pages:
        return redirect(filters.link(pages))
    return page(
        request,
        "sessions.html",
        found=found,
        filters=filters,
        filtered=filters.search != Search(),
        pages=pages,
        titles={each.id: each.title for each in PackLibrary(console.settings.home).scenarios()},
    )


@router.post("/sessions/{session:path}/erase")
def erase(request: Request, console: Context, who: SignedIn, session: str) -> Response:
    if not (session.isprintable() and console.log.heads([session])[session].length):
        raise HTTPException(404, "There is no such session.")
    console.rooms.release(session)
    erased = erase_sessions(console.log, console.settings, [session], by=who.name)
    back = own_path(request.headers.get("referer", ""))
    notice = " ".join(["The session is erased.", *erased.notes])
    return redirect(back if back.startswith("/sessions?") else "/sessions", notice)


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time.min).astimezone()
