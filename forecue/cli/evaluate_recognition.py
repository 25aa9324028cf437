"""``forecue evaluate recognition``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from forecue.cli.options import AdviceOptions, FileOptions, SpeechOptions, grouped
from forecue.cli.recognize import OptionalScenario
from forecue.cli.results import ResultOptions
from forecue.errors import FileError, ForecueError

if TYPE_CHECKING:
    from forecue.procedure.scenario import Scenario
    from forecue.replay.recognition.scores import Outcome
    from forecue.training.collection import Skipped

app = typer.Typer()


@app.command()
@grouped
def recognition(
    paths: Annotated[
        list[Path],
        typer.Argument(help="Recordings or folders of them; or tables of labelled utterances."),
    ],
    results: ResultOptions,
    speech: SpeechOptions,
    reading: FileOptions,
    truth: Annotated[
        Path | None, typer.Option(help="What was done in the recordings: session, time, action.")
    ] = None,
    scenario: OptionalScenario = None,
    tolerance: Annotated[float, typer.Option(min=0, help="Seconds that a hit may be off.")] = 10,
) -> None:
    """Score recognition against your own labels: precision, recall and F1."""
    from forecue.formats.subtitles import SUBTITLE_SUFFIXES
    from forecue.formats.utterances import read_labelled_utterances
    from forecue.packs.library import open_scenario
    from forecue.packs.loading import vocabulary
    from forecue.replay.recognition.report import recognition_document, recognition_report
    from forecue.replay.recognition.scores import judge_utterances, line_reader
    from forecue.speech.audio import AUDIO_SUFFIXES

    results.check()
    pack = open_scenario(scenario) if scenario else None
    if truth:
        if pack is None:
            raise ForecueError("Recordings need a pack. Name one with --scenario.")
        outcomes, facts, skipped = _of_recordings(paths, truth, pack, reading, speech, tolerance)
        count = None
    else:
        recorded = {*AUDIO_SUFFIXES, *SUBTITLE_SUFFIXES}
        if other := next((p for p in paths if p.is_dir() or p.suffix.lower() in recorded), None):
            raise FileError(other, "name the table of what was done in it with --truth.")
        lines = [line for p in paths for line in read_labelled_utterances(p, reading.columns)]
        known = pack.concepts if pack else vocabulary("core")
        if unknown := {name for line in lines for name, _ in line.labels} - known.keys():
            names = ", ".join(sorted(unknown)[:5])
            raise FileError(
                paths[0], f"no such concept: {names}. Correct it, or name a --scenario."
            )
        outcomes, count = judge_utterances(line_reader(pack), lines), len(lines)
        facts = [f"{count:,} utterances", "concept and status must both be right"]
        skipped = []
    results.deliver(
        recognition_report(facts, outcomes, count, skipped),
        recognition_document(outcomes, count, skipped),
    )


def _of_recordings(
    paths: list[Path],
    truth: Path,
    pack: "Scenario",
    reading: FileOptions,
    speech: SpeechOptions,
    tolerance_s: float,
) -> tuple[list["Outcome"], list[str], list["Skipped"]]:
    from forecue.cli import gathering
    from forecue.formats.logs import read_traces
    from forecue.packs.loading import vocabulary
    from forecue.replay.recognition.scores import as_concepts, judge_session
    from forecue.training.collection import Skipped

    labelled = {trace.session: as_concepts(trace, pack) for trace in read_traces(truth)}
    found = gathering.from_files(paths, pack, reading, speech, timed=True)
    found = found.without(lambda each: "it is the labels" if truth.samefile(each.source) else None)
    if len(labelled) == len(found.recordings) == 1:  # then the names need not agree
        labelled = {found.recordings[0].name: next(iter(labelled.values()))}
    unlabelled = f"{truth.name} has no session of this name"
    found = found.without(lambda each: None if each.name in labelled else unlabelled).required()
    with gathering.open_shelf() as shelf:
        found = gathering.heard(found, AdviceOptions().start(pack, ""), shelf.in_use(pack))
    # A core concept counts even where nobody labelled one, or inventing it would cost nothing.
    scored = {*vocabulary("core"), *(step.action for steps in labelled.values() for step in steps)}
    outcomes = [
        outcome
        for each in found.recordings
        for outcome in judge_session(each.trace, labelled[each.name], scored, tolerance_s)
    ]
    names = [each.name for each in found.recordings]
    unread = f"{truth.name} labels it, but no recording of this name was read"
    skipped = [Skipped(name=name, reason=unread) for name in labelled if name not in names]
    facts = [", ".join(names), f"each action once, within {tolerance_s:g} s"]
    return outcomes, facts, [*found.skipped, *skipped]
