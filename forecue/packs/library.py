"""The scenario packs that one computer knows: the bundled ones, and those in its ``packs``."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from forecue.errors import ForecueError
from forecue.packs.documents import read_pack_text
from forecue.packs.faults import Fault, PackError, suggestion
from forecue.packs.loading import (
    PACK_SUFFIXES,
    as_id,
    bundled,
    bundled_path,
    chosen,
    load_bundled,
    load_scenario,
    pack_path,
    parse_pack,
)
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import DEFAULT_GUIDELINE, GUIDELINES, Guideline
from forecue.settings import Settings

_ID_LINE = re.compile(r"""^id:[ \t]*["']?([a-z0-9][a-z0-9_-]*)""", re.MULTILINE)


@dataclass(frozen=True)
class PackFile:
    """A pack's file. One with faults keeps its id, so that it can be opened and mended."""

    id: str
    path: Path

    @property
    def text(self) -> str:
        return read_pack_text(self.path)

    @property
    def bundled(self) -> bool:
        return self.path == bundled_path(self.id)


class PackLibrary:
    """Finds packs by id. It takes no paths, so an id may come from a form or a message."""

    def __init__(self, home: Path) -> None:
        self.folder = home / "packs"

    def own(self) -> list[PackFile]:
        paths = sorted(self.folder.glob("[!.]*"))  # editors keep their copies in dot files
        return [PackFile(_id_in(p), p) for p in paths if p.suffix.lower() in PACK_SUFFIXES]

    def files(self) -> list[PackFile]:
        """List the bundled packs, then one's own. Of two with one id, one's own is listed."""
        own = self.own()
        replaced = {spelled(as_id(file.id)) for file in own}
        return [*(PackFile(n, bundled_path(n)) for n in bundled() if n not in replaced), *own]

    def scenarios(self, guideline: Guideline = DEFAULT_GUIDELINE) -> list[Scenario]:
        """Return the packs that can be run, the bundled ones first."""
        opened = (self.examine(file, guideline) for file in self.files())
        return [each for each in opened if isinstance(each, Scenario)]

    def load(self, name: str, guideline: Guideline = DEFAULT_GUIDELINE) -> Scenario:
        opened = self.examine(self.find(name), guideline)
        if isinstance(opened, PackError):
            raise opened
        return opened

    def guidelines(self, name: str) -> list[Guideline]:
        """List those that a pack can be run under: the bundled ones, then its own variants."""
        file = self.find(name)
        return list(GUIDELINES if file.bundled else _parsed(file.text, file.path))

    def find(self, name: str) -> PackFile:
        files = self.files()
        for file in sorted(files, key=lambda each: each.id != name):
            if spelled(as_id(file.id)) == spelled(as_id(name)):
                return file
        ids = [file.id for file in files]
        raise ForecueError(
            f"There is no scenario {name[:100]!r}.{suggestion(name, ids)} "
            f"Choose one of {', '.join(ids)}, or give the path of a .yaml pack."
        )

    def examine(
        self, file: PackFile, guideline: Guideline = DEFAULT_GUIDELINE
    ) -> Scenario | PackError:
        if file.bundled:
            return load_bundled(file.id, guideline)
        try:
            text = file.text
            scenario = chosen(_parsed(text, file.path), guideline)
        except PackError as error:
            return error
        clash = self.clash(scenario.id, text, file.path)
        return PackError(file.path, clash) if clash else scenario

    def clash(self, name: str, text: str, path: Path) -> Fault | None:
        """Return the fault of a pack whose id another file has too."""
        for other in self.own():
            if other.path != path and spelled(other.id) == spelled(as_id(name)):
                return id_fault(text, f"{other.path.name} has the id {other.id!r}. Choose another.")
        return None


def open_scenario(name_or_path: str, guideline: Guideline = DEFAULT_GUIDELINE) -> Scenario:
    """Load what ``--scenario`` names: a pack's id, or the path of its file."""
    if pack_path(name_or_path):
        return load_scenario(name_or_path, guideline)
    return home_library().load(name_or_path, guideline)


def named_file(name_or_path: str) -> PackFile:
    path = pack_path(name_or_path)
    return PackFile(_id_in(path), path) if path else home_library().find(name_or_path)


def home_library() -> PackLibrary:
    return PackLibrary(Settings().home)


def spelled(name: str) -> str:
    """Spell a name as an id: ``Status epilepticus`` is ``status-epilepticus``."""
    return re.sub(r"[\s_-]+", "-", name.strip().lower())


def id_of(text: str, path: Path) -> str:
    """Return a pack's id even if it has faults. One that states none goes by its file's name."""
    try:
        found = _ID_LINE.search(text)
        return found[1] if found else _parsed(text, path)[DEFAULT_GUIDELINE].id
    except PackError:
        return spelled(path.stem)


def id_fault(text: str, cause: str) -> Fault:
    found = _ID_LINE.search(text)
    return Fault(text.count("\n", 0, found.start()) + 1 if found else None, f"id: {cause}")


def _id_in(path: Path) -> str:
    try:
        return id_of(read_pack_text(path), path)
    except PackError:
        return spelled(path.stem)


@lru_cache(maxsize=256)
def _parsed(text: str, path: Path) -> Mapping[Guideline, Scenario]:
    return parse_pack(text, path)
