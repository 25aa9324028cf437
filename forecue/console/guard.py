"""Judges each request before its body is read."""

from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from forecue.console import rights
from forecue.console.access import Access
from forecue.console.pages import own_path, problem, redirect, sign_in_page, wants_json

COOKIE = "forecue_instructor"
SIGNED_OUT = "You are signed out. Sign in to go on."
MAX_BODY = 2 * 2**20
MAX_UPLOAD = 4 * 2**30  # for the paths under /uploads/

_PROXY_HEADERS = {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip"}
_HEADERS = {
    "content-security-policy": "default-src 'self'; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
}


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # What was erased must not live on in a browser's cache.
        caching = "no-cache" if scope["path"].startswith("/static/") else "no-store"

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in {**_HEADERS, "cache-control": caching}.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        if cause := self._foreign(request):
            answer: ASGIApp = PlainTextResponse(cause, 403)
        else:
            cookie = request.cookies.get(COOKIE, "")
            request.state.user = await run_in_threadpool(self._access.user, cookie)
            answer = _signed_out(request) or _forbidden(request) or _unusable(request) or self._app
        await answer(scope, receive, send_with_headers)

    def _foreign(self, request: Request) -> str | None:
        """Say why a request is not from one of our own pages, if it is not."""
        headers, access = request.headers, self._access
        host, origin = headers.get("host", ""), headers.get("origin")
        # No browser speaks HTTP/1.0. nginx does, when it has been told to add no header.
        proxied = _PROXY_HEADERS & set(headers) or request.scope["http_version"] == "1.0"
        if not access.knows(host) or (proxied and not access.accounts.needs_login):
            return "To reach the console by this address, start it with --url and a password."
        if origin not in (None, access.origin, f"http://{host}", f"https://{host}"):
            return "Another web page may not use the console."
        follows_a_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        if headers.get("sec-fetch-site") in ("cross-site", "same-site") and not follows_a_link:
            return "Another web page may not use the console."
        return None


def _signed_out(request: Request) -> Response | None:
    if request.state.user or rights.is_open(request.scope["path"]):
        return None
    if request.method != "GET" or wants_json(request):
        return sign_in_page(request, request.headers.get("referer", "/"), SIGNED_OUT, 401)
    return redirect(f"/login?{urlencode({'to': own_path(str(request.url))})}")


def _forbidden(request: Request) -> Response | None:
    user, path = request.state.user, request.scope["path"]
    cause = user and rights.refusal(user, request.method, path)
    if not cause:
        return None
    if user.is_rater and request.method == "GET" and path in ("/", "/start", "/sessions"):
        return redirect(rights.RATERS_HOME)
    return problem(request, cause, 403)


def _unusable(request: Request) -> Response | None:
    if "\0" in request.scope["path"]:  # which no id holds, and PostgreSQL cannot be asked for
        return problem(request, "There is no such page.", 404)
    if "transfer-encoding" in request.headers:
        return problem(request, "A request must state its length.", 411)
    limit = MAX_UPLOAD if request.scope["path"].startswith("/uploads/") else MAX_BODY
    if int(request.headers.get("content-length", 0)) > limit:
        return problem(request, f"That is more than the limit of {limit // 2**20:,} MB.", 413)
    return None
