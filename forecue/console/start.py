"""Starting a session: live, or from a recording."""

import re
import shutil
from contextlib import closing
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import BaseModel, Field, ValidationError

from forecue.console.context import Console, Context
from forecue.console.guard import MAX_UPLOAD
from forecue.console.jobs import Job
from forecue.console.pages import page, redirect, segment
from forecue.console.progress import JobKey
from forecue.console.uploads import run_on_uploads
from forecue.errors import ForecueError
from forecue.formats.columns import Columns, DateOrder, DecimalMark, Kind, TimeFormat
from forecue.formats.library import PackLibrary
from forecue.private_files import private_folder
from forecue.procedure.events import Attendance, Options, StartRequested
from forecue.procedure.values import Guideline, Mode
from forecue.replay.reading import is_text, read_inputs
from forecue.replay.sessions import with_end
from forecue.speech.audio import read_audio
from forecue.speech.recognizers import model_is_on_disk
from forecue.speech.recording import Recording
from forecue.store import patients
from forecue.store.listings import Search

router = APIRouter()


class Setup(BaseModel):
    scenario: str
    guideline: Guideline = "aha"
    mode: Mode = "coach"
    title: str = Field("", max_length=200)
    learners: str = ""
    room: str = Field("", max_length=200)
    patient: str = Field("", max_length=200)
    microphone: str = ""
    consent: bool = False

    def request(self, home: Path, untitled: str = "") -> StartRequested:
        names = (name.strip() for name in re.split(r"[\n;]", self.learners))
        learners, room = tuple(dict.fromkeys(filter(None, names))), self.room.strip() or None
        try:
            attendance = Attendance(learners=learners, room=room, consent=self.consent)
        except ValidationError as error:
            raise ForecueError(f"Learners: {error.errors()[0]['msg']}.") from None
        return StartRequested(
            scenario=PackLibrary(home).load(self.scenario, self.guideline),
            options=Options(mode=self.mode),
            title=self.title.strip() or untitled,
            attendance=attendance,
            patient=self.patient.strip() or None,
        )


class Upload(Setup):
    recording: UploadFile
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
    speech = console.rooms.speech
    return page(
        request,
        "start.html",
        scenarios=PackLibrary(console.settings.home).scenarios(),
        download=None if model_is_on_disk(speech) else speech.model,
        limit=MAX_UPLOAD,
    )


@router.get("/start/microphones")
def microphones(console: Context) -> list[str]:
    return console.rooms.microphones.names()


@router.post("/start/level")
def level(console: Context, check: Check) -> float:
    return console.rooms.microphones.level(check.microphone)


@router.get("/start/patients")
def patient_ids(console: Context, prefix: str = "") -> list[str]:
    return [each.person.patient for each in patients.listing(console.log.database, prefix, 20)]


@router.post("/start")
def start(console: Context, key: JobKey, setup: Annotated[Setup, Form()]) -> None:
    request = setup.request(console.settings.home)

    def work(job: Job) -> str:
        return f"/rooms/{segment(console.rooms.start(request, setup.microphone or None, job))}"

    console.jobs.run(key, work)


@router.post("/uploads/recording")
def upload(console: Context, key: JobKey, setup: Annotated[Upload, Form()]) -> None:
    def work(job: Job, paths: list[Path]) -> str:
        request = setup.request(console.settings.home, untitled=paths[0].name)
        return f"/sessions/{segment(_replay(console, request, paths[0], setup.columns, job))}"

    run_on_uploads(console, key, [setup.recording], work)


def _replay(console: Console, start: StartRequested, path: Path, columns: Columns, job: Job) -> str:
    def transcribing(done: float, total: float | None) -> None:
        job.begin("Transcribing")
        job.report(done, total)

    rooms = console.rooms
    with rooms.feed(start, job) as feed:
        job.begin("Reading the recording")
        heard = read_inputs(
            path, columns, lambda: rooms.recognizer(feed.scenario, job), transcribing
        )
        keeps_sound = start.attendance.consent and not is_text(path)
        sound = _sound_of(path, job) if keeps_sound else None
        job.begin("Running the session")
        feed.exchange([start, *with_end(heard)])
        feed.finish()
        if sound:
            kept = console.settings.audio_path(feed.session)
            private_folder(kept.parent)
            shutil.move(sound, kept)
        rooms.await_start(feed, job)
    return feed.session


def _sound_of(path: Path, job: Job) -> Path:
    """Only the sound is kept: a video's pictures are not what was agreed to."""
    job.begin("Keeping the sound")
    sound = path.with_name(f"{path.name}.wav")
    with closing(Recording(sound)) as recording:
        for block in read_audio(path):
            recording.write(block)
            job.report(recording.duration_s, None)
    return sound
