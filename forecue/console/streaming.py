"""Server-sent events: a page is sent each part of its view whole, whenever that part changes."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Mapping

from fastapi import Request, Response
from pydantic_core import to_json
from sse_starlette import EventSourceResponse
from starlette.concurrency import run_in_threadpool

from forecue.api.rooms.following import POLL_S
from forecue.console import rights
from forecue.console.context import Console
from forecue.console.guard import COOKIE, SIGNED_OUT
from forecue.store.database import DatabaseError

BEAT_S = 0.2
_RECONNECT_MS = 500

View = Callable[[bool], Mapping[str, object]]  # is told whether a beat is due


def stream(request: Request, console: Console, view: View, poll_s: float = POLL_S) -> Response:
    """The part named ``beat`` is sent even unchanged. A page that misses it is out of date."""
    path = request.scope["path"]

    def is_still_allowed() -> bool:
        user = console.access.user(request.cookies.get(COOKIE, ""))
        return rights.is_open(path) or bool(user and not rights.refusal(user, "GET", path))

    async def events() -> AsyncIterator[dict[str, object]]:
        sent: dict[str, object] = {}
        beaten_at = 0.0
        while not console.closing.is_set():
            beat = time.monotonic() - beaten_at >= BEAT_S
            if beat and not await run_in_threadpool(is_still_allowed):
                yield {"event": "trouble", "data": to_json(SIGNED_OUT).decode()}
                return
            try:
                parts = await run_in_threadpool(view, beat)
            except DatabaseError as error:
                parts = {"trouble": str(error)}
                await asyncio.sleep(BEAT_S)
            if beat:
                beaten_at = time.monotonic()
            for name, part in parts.items():
                if name in ("beat", "trouble") or sent.get(name) != part:
                    sent[name] = part
                    yield {"event": name, "data": to_json(part).decode(), "retry": _RECONNECT_MS}
            await asyncio.sleep(poll_s)

    return EventSourceResponse(events())
