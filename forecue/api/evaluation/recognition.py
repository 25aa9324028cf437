"""How well speech is understood, against the user's own labels."""

from pathlib import Path

from forecue.api import gathering
from forecue.api.runtime import Runtime
from forecue.api.starting import request_start
from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.logs import read_traces
from forecue.formats.subtitles import SUBTITLE_SUFFIXES
from forecue.formats.utterances import read_labelled_utterances
from forecue.packs.medicine import vocabulary
from forecue.procedure.scenario import Scenario
from forecue.replay.recognition import scores
from forecue.speech.audio import AUDIO_SUFFIXES
from forecue.training.collection import Skipped


def score_utterances(
    paths: list[Path], pack: Scenario | None, columns: Columns
) -> tuple[list[scores.Pairing], int]:
    """Return the hits and misses in tables of labelled utterances, and how many those hold."""
    recorded = {*AUDIO_SUFFIXES, *SUBTITLE_SUFFIXES}
    if other := next((p for p in paths if p.is_dir() or p.suffix.lower() in recorded), None):
        raise FileError(other, "name the table of what was done in it with --truth.")
    lines = [line for path in paths for line in read_labelled_utterances(path, columns)]
    known = pack.concepts if pack else vocabulary("core")
    if unknown := {name for line in lines for name, _ in line.labels} - known.keys():
        names = ", ".join(sorted(unknown)[:5])
        raise FileError(paths[0], f"no such concept: {names}. Correct it, or name a --scenario.")
    return scores.judge_utterances(scores.line_reader(pack), lines), len(lines)


def score_recordings(
    runtime: Runtime,
    paths: list[Path],
    truth: Path,
    pack: Scenario,
    columns: Columns,
    tolerance_s: float,
) -> tuple[list[scores.Pairing], list[str], list[Skipped]]:
    """Return the hits and misses, the names of the recordings, and what was left out."""
    labelled = {trace.session: scores.as_concepts(trace, pack) for trace in read_traces(truth)}
    found = gathering.from_files(runtime, paths, pack, columns, timed=True)
    found = found.without(lambda each: "it is the labels" if truth.samefile(each.source) else None)
    if len(labelled) == len(found.recordings) == 1:  # then the names need not agree
        labelled = {found.recordings[0].name: next(iter(labelled.values()))}
    unlabelled = f"{truth.name} has no session of this name"
    found = found.without(lambda each: None if each.name in labelled else unlabelled).required()
    with gathering.open_model_store(runtime) as models:
        found = gathering.heard(runtime, found, request_start(pack), models.in_use(pack))
    # A core concept counts even where nobody labelled one, or inventing it would cost nothing.
    scored = {*vocabulary("core"), *(step.action for steps in labelled.values() for step in steps)}
    outcomes = [
        outcome
        for each in found.recordings
        for outcome in scores.judge_session(each.trace, labelled[each.name], scored, tolerance_s)
    ]
    names = [each.name for each in found.recordings]
    unread = f"{truth.name} labels it, but no recording of this name was read"
    skipped = [Skipped(name=name, reason=unread) for name in labelled if name not in names]
    return outcomes, names, [*found.skipped, *skipped]
