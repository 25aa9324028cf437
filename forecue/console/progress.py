"""How far a job is. A form with ``data-job`` starts one, and ``static/jobs.js`` watches it."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import JSONResponse

from forecue.console.context import Context
from forecue.console.pages import redirect, wants_json

_LOOK_S = 0.3

JobKey = Annotated[str, Query(pattern=r"^[0-9a-f]{32}$")]

router = APIRouter()


@router.get("/jobs/{key}")
def progress(request: Request, console: Context, key: str) -> Response:
    job = console.jobs.get(key)
    if job is None:
        raise HTTPException(404, "The console was stopped before it had finished. Try again.")
    over = job.over.wait(_LOOK_S)
    if job.destination and not wants_json(request):
        return redirect(job.destination, job.notice)
    return JSONResponse({"stage": job.stage, "share": job.share, "over": over, "error": job.error})
