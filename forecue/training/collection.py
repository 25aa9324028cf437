"""Gathering the sessions of a study from files and folders, and naming what was left out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from forecue.errors import FileError, ForecueError
from forecue.formats.sources import SUFFIXES
from forecue.formats.subtitles import SUBTITLE_SUFFIXES
from forecue.packs.loading import bundled
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import Value
from forecue.speech.audio import AUDIO_SUFFIXES
from forecue.tables.files import quote, readable, stem_of, suffix_of
from forecue.tables.headings import keyword, words_of
from forecue.training.recordings import Recording

Reader = Callable[[Path], list[Recording]]

_ANSWER_KEYS = {"truth", "forbidden"}
_ALONE = "To read it as sessions, name it alone"
_SHOWN_REASONS = 3


class Skipped(Value):
    name: str
    reason: str


@dataclass(frozen=True, slots=True)
class Collection:
    recordings: tuple[Recording, ...]
    skipped: tuple[Skipped, ...] = ()

    def without(self, why: Callable[[Recording], str | None]) -> "Collection":
        """Leave out each recording for which there is a reason."""
        reasons = [(recording, why(recording)) for recording in self.recordings]
        skipped = (Skipped(name=each.name, reason=reason) for each, reason in reasons if reason)
        kept = tuple(recording for recording, reason in reasons if not reason)
        return Collection(kept, (*self.skipped, *skipped))

    def distinct(self) -> "Collection":
        """Keep the first of several copies. Sessions of one log are taken to be different."""
        first: dict[str, Recording] = {}

        def copy_of(recording: Recording) -> str | None:
            for mark in sorted(recording.marks):
                if (original := first.setdefault(mark, recording)).source != recording.source:
                    return f"it is the same recording as {quote(original.name)}"
            return None

        return self.without(copy_of)

    def of_scenario(self, scenario: Scenario) -> "Collection":
        """Filter by the logs' scenario column, unless it names rounds or groups and no pack."""
        wanted = keyword(scenario.id)
        packs = {wanted, *map(keyword, bundled())}
        naming = {r.source for r in self.recordings if keyword(r.trace.scenario or "") in packs}
        return self.without(
            lambda recording: (
                f"its scenario is {quote(named)}"
                if (named := recording.trace.scenario)
                and recording.source in naming
                and keyword(named) != wanted
                else None
            )
        )

    def required(self, advice: str = "") -> "Collection":
        if self.recordings:
            return self
        causes = [f"{names}: {reason}." for reason, names in by_reason(self.skipped)]
        shown = " ".join(causes[::-1][:_SHOWN_REASONS])  # the last to go came closest
        raise ForecueError(" ".join(filter(None, ["No session can be used.", shown, advice])))


def by_reason(skipped: Iterable[Skipped], shown: int = 5) -> list[tuple[str, str]]:
    """Return each reason with the names that it applies to."""
    names: dict[str, list[str]] = {}
    for each in skipped:
        names.setdefault(each.reason, []).append(each.name)
    return [
        (reason, ", ".join(of[:shown]) + (f" and {len(of) - shown} more" if of[shown:] else ""))
        for reason, of in names.items()
    ]


def collect(paths: Sequence[Path], read: Reader) -> Collection:
    """Read every session. A fault stops the run only in a file that was named alone."""
    if len(paths) == 1 and not paths[0].is_dir():
        return Collection(_named_apart([("", each) for each in read(paths[0])]))
    files = dict(pair for path in paths for pair in _files(path))
    if not files:
        raise FileError(paths[0], "the folder holds no file. Name one with recordings in it.")
    media = {*AUDIO_SUFFIXES, *SUBTITLE_SUFFIXES}
    spoken = {stem_of(path): path for path in files if suffix_of(path) in media}
    transcribed: set[tuple[Path, str]] = set()
    found: dict[Path, list[Recording]] = {}
    reasons: dict[Path, str] = {}
    # Sound comes last, so that none is transcribed whose transcript is at hand.
    for path in sorted(files, key=lambda path: suffix_of(path) in AUDIO_SUFFIXES):
        if reason := _unwanted(path, transcribed):
            reasons[path] = reason
            continue
        try:
            found[path] = read(path)
        except ForecueError as error:
            reasons[path] = str(error).removeprefix(str(path)).lstrip(",: ").removesuffix(".")
            continue
        for name in (recording.name for recording in found[path] if recording.spoken):
            spoken[name] = path
            transcribed.add((path.parent, name))
    for path, recordings in found.items():
        if other := _annotated(path, recordings, spoken):
            reasons[path] = f"it is about other recordings, such as {files[other]}. {_ALONE}"
    kept = [(files[path], each) for path in found if path not in reasons for each in found[path]]
    skipped = (Skipped(name=files[path], reason=reasons[path]) for path in files if path in reasons)
    return Collection(_named_apart(kept), tuple(skipped))


def _files(path: Path) -> Iterator[tuple[Path, str]]:
    """Yield each file with the name to show it by."""
    if not path.exists():
        raise FileError(path, "there is no such file or folder. Check the name.")
    if not path.is_dir():
        yield path, readable(str(path))
    for file in sorted(path.rglob("*")):
        inner = file.relative_to(path)
        if file.is_file() and not any(part.startswith(".") for part in inner.parts):
            yield file, readable(inner.as_posix())


def _unwanted(path: Path, transcribed: set[tuple[Path, str]]) -> str | None:
    if suffix_of(path) in AUDIO_SUFFIXES:
        return "its transcript is used" if (path.parent, stem_of(path)) in transcribed else None
    if suffix_of(path) not in SUFFIXES:
        return "it is not a recording, a transcript or a log"
    if _ANSWER_KEYS.intersection(words_of(stem_of(path))):
        return f"it is named like an answer key. {_ALONE}"
    return None


def _annotated(path: Path, recordings: list[Recording], spoken: dict[str, Path]) -> Path | None:
    """Return a recording that this log describes, by naming it as a session."""
    for recording in recordings:
        other = spoken.get(recording.name) or spoken.get(recording.name.rpartition(".")[0])
        if other and other != path and not recording.spoken and other.is_relative_to(path.parent):
            return other
    return None


def _named_apart(found: list[tuple[str, Recording]]) -> tuple[Recording, ...]:
    counts = Counter(recording.name for _, recording in found)
    names = (f"{r.name} in {file}" if counts[r.name] > 1 else r.name for file, r in found)
    return tuple(
        replace(each, trace=replace(each.trace, session=readable(name)))
        for name, (_, each) in zip(names, found, strict=True)
    )
