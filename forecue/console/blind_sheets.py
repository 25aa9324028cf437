"""A rater's only list: the ended sessions, each leading to its blind sheet."""

from fastapi import APIRouter, Request, Response

from forecue.console.context import Context, SignedIn
from forecue.console.pages import page
from forecue.console.paging import PageNumber, Paging
from forecue.console.rights import RATERS_HOME
from forecue.packs.library import PackLibrary
from forecue.store.listings import Search
from forecue.store.signatures import signed_by

router = APIRouter()


@router.get(RATERS_HOME)
def listing(request: Request, console: Context, user: SignedIn, number: PageNumber = 1) -> Response:
    paging = Paging(number)
    found = console.log.search(Search(ended=True), paging.size, paging.offset)
    sessions = [each.session for each in found.listings]
    return page(
        request,
        "blind_sheets.html",
        found=found,
        signed=signed_by(console.log.database, user.name or "", sessions),
        titles={each.id: each.title for each in PackLibrary(console.settings.home).scenarios()},
        pager=paging.links(request, found.total),
    )
