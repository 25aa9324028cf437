"""``/packs``: reading the scenario packs, and writing, checking and trying one's own."""

from contextlib import closing, suppress
from dataclasses import asdict
from hashlib import sha256
from threading import Lock
from typing import Annotated, Any

from fastapi import APIRouter, BackgroundTasks, Depends, Form, HTTPException, Request, Response
from pydantic import BaseModel

from forecue.console.context import Console, Context
from forecue.console.pages import page, redirect, segment
from forecue.engine.fitting import BackgroundModels, ModelPendingError
from forecue.errors import ForecueError
from forecue.packs.catalogue import catalogue
from forecue.packs.documents import Document
from forecue.packs.drafts import new_pack, review_in, save_pack
from forecue.packs.faults import PackError
from forecue.packs.library import PackFile, PackLibrary, id_fault, id_of, named_file
from forecue.packs.loading import parse_pack
from forecue.packs.outline import outline
from forecue.packs.rehearsal import rehearse
from forecue.packs.review import Review
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import DEFAULT_GUIDELINE, GUIDELINES, Guideline

router = APIRouter(prefix="/packs")

_saving = Lock()  # between comparing a file's version and replacing it
_fitting = Lock()
_POLL_S = 0.5


class Draft(BaseModel):
    text: str
    version: str = ""  # of the file that the editor opened


class Trial(BaseModel):
    phrases: str
    guideline: Guideline = DEFAULT_GUIDELINE
    text: str | None = None  # an unsaved draft, in place of the file


def _library(console: Context) -> PackLibrary:
    return PackLibrary(console.settings.home)


Library = Annotated[PackLibrary, Depends(_library)]


def _file(name: str, library: Library) -> PackFile:
    try:
        return library.find(name)
    except ForecueError:
        raise HTTPException(404, f"There is no pack {name[:60]!r}.") from None


File = Annotated[PackFile, Depends(_file)]


def _own_file(file: File) -> PackFile:
    if file.bundled:
        raise ForecueError("A bundled pack cannot be changed. Make a copy of it, and change that.")
    return file


OwnFile = Annotated[PackFile, Depends(_own_file)]


@router.get("")
def list_packs(request: Request, library: Library) -> Response:
    opened = [(file, library.examine(file)) for file in library.files()]
    return page(
        request,
        "packs.html",
        usable=[pack for _, pack in opened if isinstance(pack, Scenario)],
        broken=[(file, pack.faults) for file, pack in opened if isinstance(pack, PackError)],
    )


@router.post("")
def create(
    library: Library, name: Annotated[str, Form()] = "", model: Annotated[str, Form()] = ""
) -> Response:
    path = new_pack(library, name, library.find(model).text if model else None)
    return redirect(f"/packs/{segment(named_file(str(path)).id)}/edit", "The pack is created.")


@router.get("/{name}")
def show(
    request: Request, file: File, library: Library, guideline: Guideline = DEFAULT_GUIDELINE
) -> Response:
    pack = library.examine(file, guideline)
    if isinstance(pack, PackError):
        return redirect(f"/packs/{segment(file.id)}/edit")
    guidelines = (*GUIDELINES, *Document(file.path).variants)
    return page(request, "pack.html", pack=pack, outline=outline(pack), guidelines=guidelines)


@router.get("/{name}/edit")
def edit(request: Request, file: OwnFile) -> Response:
    text = file.text
    draft = Draft(text=text, version=_version(text))
    return page(request, "pack_editor.html", file=file, draft=draft, concepts=list(catalogue()))


@router.post("/{name}/check")
def check(draft: Draft, file: OwnFile, library: Library) -> dict[str, Any]:
    return _faults(_review(library, file, draft.text))


@router.post("/{name}/save")
def save(
    draft: Draft, file: OwnFile, library: Library, console: Context, later: BackgroundTasks
) -> dict[str, Any]:
    """A draft with errors is saved too, so that no work is lost. It cannot be run."""
    found = _review(library, file, draft.text)
    if id_of(draft.text, file.path) != file.id:
        raise ForecueError(f"Not saved: keep the line `id: {file.id}`. For another, make a copy.")
    with _saving:
        if _version(file.text) != draft.version:
            raise HTTPException(
                409, "Not saved: the pack was changed elsewhere. Copy your text, then reload."
            )
        save_pack(file.path, draft.text)
    if found.scenario:
        later.add_task(_make_ready, console, library, file.id)
    return _faults(found) | {"version": _version(draft.text)}


@router.post("/{name}/try")
def try_phrases(trial: Trial, file: File, library: Library) -> list[dict[str, Any]]:
    if trial.text is None:
        pack = library.load(file.id, trial.guideline)
    else:
        try:
            pack = parse_pack(trial.text, file.path)[trial.guideline]
        except PackError:
            raise ForecueError("Mend the pack's errors first.") from None
    turns = rehearse(pack, trial.phrases.splitlines())
    return [{"time_s": t.time_s, "text": t.text, "lines": list(t.lines())} for t in turns]


@router.post("/{name}/delete")
def delete(file: OwnFile) -> Response:
    file.path.unlink()
    return redirect("/packs", f"The pack {file.id} is deleted. Its sessions are kept.")


def _review(library: PackLibrary, file: PackFile, text: str) -> Review:
    found = review_in(library, text, file.path)
    if found.scenario and found.scenario.id != file.id:
        return Review(None, errors=(id_fault(text, f"keep {file.id!r}, or make a copy."),))
    return found


def _faults(found: Review) -> dict[str, Any]:
    return {
        "errors": [asdict(fault) for fault in found.errors],
        "warnings": [asdict(fault) for fault in found.warnings],
    }


def _version(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


def _make_ready(console: Console, library: PackLibrary, name: str) -> None:
    """Fit the pack's model now, so that its first session need not wait, and in another process,
    so that live rooms are not slowed. If it fails, that session tries again and says why."""
    with _fitting, suppress(ForecueError), closing(BackgroundModels(console.settings.home)) as fit:
        while not console.closing.is_set():
            with suppress(ModelPendingError):
                fit(library.load(name))  # as it was last saved
                return
            console.closing.wait(_POLL_S)
