"""The Data page: health records, and how long sessions are kept."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import BaseModel

from forecue.console import risk_model
from forecue.console.context import Context, SignedIn
from forecue.console.guard import MAX_UPLOAD
from forecue.console.jobs import Job
from forecue.console.pages import page, redirect
from forecue.console.paging import PageNumber, Paging
from forecue.console.progress import JobKey
from forecue.console.uploads import run_on_uploads
from forecue.ehr import RecordOptions, read_records
from forecue.errors import ForecueError
from forecue.privacy import erasure as privacy
from forecue.settings import MAX_RETENTION_DAYS
from forecue.store import patient_search, patients
from forecue.store.patient_import import import_entries
from forecue.tables.dates import DateOrder

PATIENTS_PER_PAGE = 20

router = APIRouter()


class Upload(BaseModel):
    files: list[UploadFile]
    source: str | None = None
    code_system: str | None = None
    date_order: DateOrder | None = None
    time_zone: str | None = None
    sheet: str | None = None
    same_patients: bool = False


@router.get("/data")
def overview(
    request: Request, console: Context, text: str = "", number: PageNumber = 1
) -> Response:
    database, text, today = console.log.database, text.strip(), datetime.now().astimezone().date()
    paging = Paging(number, PATIENTS_PER_PAGE)
    found, total = patient_search.search(database, text, paging.size, paging.offset)
    return page(
        request,
        "data.html",
        text=text,
        patients=[(p, patients.dosing_facts(database, p.patient, today).allergies) for p in found],
        total=total,
        pager=paging.links(request, total),
        days=privacy.retention_days(console.log, console.settings),
        longest=MAX_RETENTION_DAYS,
        fixed=console.settings.retention_days is not None,
        home=console.settings.home,
        database=database.name,
        model=risk_model.in_use(console),
        installable=risk_model.installable(console),
        limit=MAX_UPLOAD,
    )


@router.post("/uploads/records")
def import_records(console: Context, key: JobKey, upload: Annotated[Upload, Form()]) -> None:
    def work(job: Job, paths: list[Path]) -> str:
        job.begin("Reading the records")
        options = RecordOptions(**upload.model_dump(exclude={"files", "same_patients"}))
        records = read_records(paths[0] if len(paths) == 1 else paths[0].parent, options)
        added = import_entries(
            console.log.database, records, same_patients=upload.same_patients, progress=job.report
        )
        counts = {
            "Stored already": added.known,
            "Of erased patients, and left out": added.erased,
            "Files without records": len(records.unread),
            **{f"Skipped ({why})": n for why, n in records.skipped.most_common()},
            **{f"Assumed ({what})": n for what, n in records.assumed.most_common()},
        }
        others = "".join(f" {name}: {n:,}." for name, n in counts.items() if n)
        job.notice = f"New patients: {added.patients:,}. New entries: {added.events:,}.{others}"
        return "/data"

    run_on_uploads(console, key, upload.files, work)


@router.post("/data/retention")
def set_retention(
    request: Request,
    console: Context,
    user: SignedIn,
    days: Annotated[int | None, Form()] = None,
    agreed: Annotated[int, Form()] = 0,
) -> Response:
    """``agreed`` is how many sessions the administrator was told that it erases."""
    if console.settings.retention_days is not None:
        raise ForecueError("The period is set by FORECUE_RETENTION_DAYS, where forecue starts.")
    if (expired := len(privacy.expired(console.log, days))) > agreed:
        return page(request, "retention.html", days=days, expired=expired)
    privacy.set_retention_days(console.log, days)
    erased = privacy.prune(console.log, console.settings, by=user.name)
    kept = f"for {days:,} days" if days else "until you erase them"
    gone = [f"Erased now: {len(erased.sessions):,}."] if erased.sessions else []
    return redirect("/data", " ".join([f"Sessions are kept {kept}.", *gone, *erased.notes]))
