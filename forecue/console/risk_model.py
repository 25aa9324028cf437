"""The model that scores imported patients: whether there is one, and installing or removing it."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel

from forecue.console.context import Console, Context
from forecue.console.jobs import Job
from forecue.console.pages import redirect
from forecue.console.progress import JobKey
from forecue.console.uploads import run_on_uploads
from forecue.errors import FileError, ForecueError
from forecue.models.risk.manifest import FILES, Manifest
from forecue.models.risk.scoring import own_model

router = APIRouter()


class Upload(BaseModel):
    model: UploadFile
    replace: bool = False


def in_use(console: Console) -> Manifest | None:
    named = console.runtime.choices.risk_model
    with suppress(FileError):
        manifest, _ = FILES.read(named or own_model(console.settings.home))
        if named or not manifest.synthetic:
            return manifest
    return None


def installable(console: Console) -> bool:
    """Through Kafka the workers score, and a model named by a flag comes first."""
    return not (console.settings.kafka or console.runtime.choices.risk_model)


@router.post("/uploads/risk-model")
def install(console: Context, key: JobKey, upload: Annotated[Upload, Form()]) -> None:
    def work(job: Job, paths: list[Path]) -> str:
        manifest, arrays = FILES.read(paths[0])
        _require_installable(console)
        if manifest.synthetic:
            raise ForecueError("That model learned from synthetic patients. It cannot score yours.")
        if in_use(console) and not upload.replace:
            raise ForecueError("A risk model is installed already. Reload the page to replace it.")
        FILES.write(own_model(console.settings.home), manifest, arrays)
        job.notice = f"Imported patients are now scored for {manifest.outcome}."
        return "/data"

    run_on_uploads(console, key, [upload.model], work)


@router.post("/data/risk-model/remove")
def remove(console: Context) -> Response:
    _require_installable(console)
    own_model(console.settings.home).unlink(missing_ok=True)
    return redirect("/data", "The risk model is removed. Imported patients are no longer scored.")


def _require_installable(console: Console) -> None:
    if not installable(console):
        raise ForecueError("This console's risk model is chosen where forecue is started.")
