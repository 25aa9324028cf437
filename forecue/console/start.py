"""Starting a session: live, or from a recording."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import BaseModel, Field, NaiveDatetime

from forecue.api.device_logs import DeviceFile
from forecue.api.replaying import replay_recording
from forecue.api.starting import request_start
from forecue.console import risk_model
from forecue.console.context import Console, Context
from forecue.console.guard import MAX_UPLOAD
from forecue.console.jobs import Job
from forecue.console.pages import described, page, redirect, segment
from forecue.console.progress import JobKey
from forecue.console.room_status import running_in
from forecue.console.uploads import run_on_uploads
from forecue.debrief.grading import amend
from forecue.errors import ForecueError
from forecue.formats.columns import Columns, Kind
from forecue.models.risk.demo import DEMO_PATIENT
from forecue.packs.library import PackLibrary
from forecue.privacy.erasure import retention_days
from forecue.procedure.events import StartRequested
from forecue.procedure.values import GUIDELINES, Guideline, Kilograms, Mode
from forecue.speech.recognizers import model_is_on_disk
from forecue.store import patients
from forecue.store.listings import Search
from forecue.tables.dates import DateOrder
from forecue.tables.headings import TimeFormat
from forecue.tables.numerals import DecimalMark

router = APIRouter()

_FIRST_YEAR = 1971


class Setup(BaseModel):
    scenario: str
    guideline: Guideline = "aha"
    mode: Mode = "coach"
    title: str = Field("", max_length=200)
    learners: str = ""
    room: str = Field("", max_length=200)
    patient: str = Field("", max_length=200)
    age: float | None = Field(None, ge=0, le=130)
    per_year: int = Field(1, ge=1, description="12 for an age in months.")
    weight: Kilograms | None = None
    microphone: str = ""
    consent: bool = False

    def request(self, console: Console, untitled: str = "") -> StartRequested:
        return request_start(
            PackLibrary(console.settings.home).load(self.scenario, self.guideline),
            self.title.strip() or untitled,
            mode=self.mode,
            learners=names_in(self.learners),
            room=self.room.strip() or None,
            consent=self.consent,
            patient=_known(console, self.patient.strip()),
            age=self.age and self.age / self.per_year,
            weight=self.weight,
        )


class Upload(Setup):
    recording: UploadFile
    device_log: UploadFile | None = None
    shift: float | None = Field(None, allow_inf_nan=False)
    held_at: NaiveDatetime | None = None
    session: str | None = None
    session_column: str | None = None
    action_column: str | None = None
    text_column: str | None = None
    start_column: str | None = None
    end_column: str | None = None
    sheet: str | None = None
    tier: str | None = None
    read_as: Kind | None = None
    time_format: TimeFormat | None = None
    date_order: DateOrder | None = None
    time_zone: str | None = None
    decimal: DecimalMark | None = None

    @property
    def columns(self) -> Columns:
        given = {name.removesuffix("_column"): v for name, v in self if name.endswith("_column")}
        given |= self.model_dump(include={"sheet", "time_format", "date_order", "time_zone"})
        tiers = (self.tier,) if self.tier else ()
        return Columns(
            **given, only_session=self.session, kind=self.read_as, tiers=tiers, decimal=self.decimal
        )


class Check(BaseModel):
    microphone: str


@router.get("/")
def home(console: Context) -> Response:
    return redirect("/rooms" if console.log.search(Search(ended=False), 1).total else "/start")


@router.get("/start")
def form(request: Request, console: Context) -> Response:
    speech, library = console.runtime.speech, PackLibrary(console.settings.home)
    scenarios = library.scenarios()
    return page(
        request,
        "start.html",
        scenarios=scenarios,
        variants=[
            (each.id, guideline)
            for each in scenarios
            if not each.bundled
            for guideline in library.guidelines(each.id)
            if guideline not in GUIDELINES
        ],
        download=None if model_is_on_disk(speech) else speech.model,
        unscored=risk_model.installable(console) and not risk_model.in_use(console),
        limit=MAX_UPLOAD,
    )


@router.get("/start/microphones")
def microphones(console: Context) -> list[str]:
    return console.rooms.microphones.names()


@router.post("/start/level")
def level(console: Context, check: Check) -> float:
    return console.rooms.microphones.level(check.microphone)


@router.get("/start/patients")
def suggested_patients(console: Context, prefix: str = "") -> list[tuple[str, str]]:
    found = patients.listing(console.log.database, prefix, 20)
    return [(each.person.patient, described(each.person)) for each in found]


@router.post("/start")
def start(console: Context, key: JobKey, setup: Annotated[Setup, Form()]) -> None:
    request = setup.request(console)

    def work(job: Job) -> str:
        room = request.attendance.room
        if room and running_in(console.rooms, room):
            raise ForecueError(
                f"A session is running in {room}, and its display would show this one. "
                "End it under Rooms, or name another room."
            )
        if room and console.rooms.open_in(room):
            job.notice = f"An earlier session is still open in {room}. End it under Rooms."
        return f"/rooms/{segment(console.rooms.start(request, setup.microphone or None, job))}"

    console.jobs.run(key, work)


@router.post("/uploads/recording")
def upload(console: Context, key: JobKey, setup: Annotated[Upload, Form()]) -> None:
    held_at = setup.held_at and checked_date(console, setup.held_at)

    def work(job: Job, paths: list[Path]) -> str:
        request = setup.request(console, untitled=paths[0].name)
        runtime = console.runtime.reporting_to(job)
        device = DeviceFile.read(paths[1], setup.columns, setup.shift) if paths[1:] else None
        session, _ = replay_recording(runtime, request, paths[0], setup.columns, device)
        console.rooms.await_start(session, request.scenario, job)
        if held_at:
            amend(console.log, session, held_at, request.attendance.learners)
        return f"/sessions/{segment(session)}"

    logs = [setup.device_log] if setup.device_log and setup.device_log.filename else []
    run_on_uploads(console, key, [setup.recording, *logs], work)


def checked_date(console: Console, local: datetime) -> datetime:
    """Refuse a slip in the year, above all one that would have the session erased."""
    if not _FIRST_YEAR <= local.year <= datetime.now(UTC).year + 1:
        raise ForecueError(f"Choose a date from {_FIRST_YEAR} to today.")
    age = datetime.now(UTC) - local.astimezone()
    if age < -timedelta(days=1):  # the browser may be in another time zone
        raise ForecueError("That date is in the future. Choose the day on which it was held.")
    days = retention_days(console.log, console.settings)
    if days and age > timedelta(days=days):
        raise ForecueError(
            f"Sessions are kept for {days} days, so one of that date would be erased."
        )
    return local.astimezone(UTC)


def names_in(text: str) -> tuple[str, ...]:
    """Commas part the names only where nothing else does, as a roster writes "Surname, Name"."""
    lines = re.split(r"[\n;]", text.replace("\t", " "))
    names = [name for name in map(str.strip, lines) if name]
    if len(names) == 1 and ";" not in text:
        [line], names = names, [name for name in map(str.strip, names[0].split(",")) if name]
        if len(names) == 2 and any(" " not in name for name in names):
            raise ForecueError(
                f"Is “{line}” one learner or two? Put each on a line of its own, with no comma."
            )
    return tuple(dict.fromkeys(filter(None, (name.rstrip(", ") for name in names))))


def _known(console: Console, patient: str) -> str | None:
    if patient.casefold() == DEMO_PATIENT:
        return DEMO_PATIENT
    if patient and not patients.person(console.log.database, patient):
        raise ForecueError(
            f"No patient has the id “{patient}”. Choose one from the list, or import their "
            "record under Data."
        )
    return patient or None
