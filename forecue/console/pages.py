"""The replies that routes give: a page, a redirection or a problem."""

from urllib.parse import quote, unquote, urlsplit

from jinja2 import PackageLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from forecue.debrief.wording import clock, when
from forecue.records.events import Person
from forecue.reports.templating import html_templates

_NOTICE = "forecue_notice"
_LONGEST_NOTICE = 3500  # a cookie holds 4 kB


def segment(name: str) -> str:
    """Return an id as one segment of a path."""
    return quote(name, safe="")


def described(person: Person) -> str:
    """No name is kept, so this is all that tells one id from another."""
    born = f"born {person.birth_year}" if person.birth_year else None
    return ", ".join(filter(None, [person.sex, born]))


templates = html_templates(PackageLoader("forecue.console"))
templates.filters |= {"clock": clock, "when": when, "segment": segment, "described": described}


def page(request: Request, template: str, /, *, status: int = 200, **values: object) -> Response:
    frame = {
        "section": request.scope["path"].split("/")[1],
        "user": request.state.user,
        "notice": unquote(request.cookies.get(_NOTICE, "")),
    }
    response = HTMLResponse(templates.get_template(template).render(frame | values), status)
    if frame["notice"]:
        response.delete_cookie(_NOTICE)
    return response


def redirect(path: str, notice: str | None = None) -> Response:
    """Send the browser on after a form. The next page shows the notice, once."""
    response = RedirectResponse(path, 303)
    if notice:
        text = quote(notice, safe="")[:_LONGEST_NOTICE]
        response.set_cookie(_NOTICE, text, max_age=30, httponly=True, samesite="strict")
    return response


def own_path(address: str) -> str:
    """Return the path and query of an address, as a link that cannot leave the console."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return "/"
    return "/" + parts.path.lstrip("/\\") + (f"?{parts.query}" if parts.query else "")


def wants_json(request: Request) -> bool:
    return request.headers.get("accept", "").startswith(("application/json", "text/event-stream"))


def sign_in_page(
    request: Request, to: str, error: str | None = None, status: int = 200, name: str = ""
) -> Response:
    if error and wants_json(request):
        return problem(request, error, status)
    return page(request, "login.html", status=status, error=error, name=name, to=own_path(to))


def problem(request: Request, message: str, status: int = 400) -> Response:
    if wants_json(request):
        return JSONResponse({"error": message}, status)
    heading = "Not found" if status == 404 else "That did not work"
    back = own_path(request.headers.get("referer", ""))
    return page(request, "problem.html", status=status, heading=heading, message=message, back=back)
