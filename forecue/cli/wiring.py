"""Builds the store, the engine and the recogniser from a command's options."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from forecue.cli.options import EngineOptions, FileOptions, SpeechOptions
from forecue.cli.output import progress
from forecue.cli.results import tell
from forecue.settings import Settings

if TYPE_CHECKING:
    from forecue.engine.engine import Engine
    from forecue.engine.opening import Choices
    from forecue.engine.session import Models
    from forecue.models.anticipator.model import Anticipator
    from forecue.procedure.events import Input
    from forecue.procedure.scenario import Scenario
    from forecue.speech.recognizers import Recognizer
    from forecue.store.log import EventLog

FITTING = "Fitting a model to this pack, once"


def open_log(database: str | None) -> "EventLog":
    from forecue.store.log import EventLog

    return EventLog(Settings(database=database).database_url)


@contextmanager
def open_models(model: Path | None) -> Iterator["Models"]:
    from forecue.models.anticipator.model import Anticipator
    from forecue.models.anticipator.packs import PackModels

    if model:
        yield lru_cache(partial(_chosen, model, Anticipator.load(model)))
    else:
        with progress(FITTING) as report:
            yield PackModels(Settings().home, report)


def _chosen(path: Path, model: "Anticipator", scenario: "Scenario") -> "Anticipator":
    if not any(treatment.concept in model.labels for treatment in scenario.treatments):
        tell(f"{path} knows no action that {scenario.id} advises, so only timers will advise.")
    return model


@contextmanager
def open_choices(options: EngineOptions) -> Iterator["Choices"]:
    from forecue.engine.opening import Choices

    with open_models(options.model) as models:
        yield Choices(models, options.risk_model, options.prevalence)


@contextmanager
def open_engine(options: EngineOptions) -> Iterator["Engine"]:
    from forecue.engine import opening

    settings = Settings(database=options.database)
    with open_choices(options) as choices, opening.open_engine(settings, choices) as engine:
        yield engine


def load_recognizer(options: SpeechOptions, hints: Sequence[str]) -> "Recognizer":
    from forecue.speech.recognizers import SpeechSettings, open_recognizer

    settings = SpeechSettings(recognizer=options.recognizer, speech_model=options.speech_model)
    device = Settings(device=options.device).device
    return open_recognizer(settings, device=device, hints=hints)


def read_inputs(
    path: Path, scenario: "Scenario", file: FileOptions, speech: SpeechOptions
) -> list["Input"]:
    """Read a transcript or an action log, or transcribe a recording."""
    from forecue.replay import reading

    recognizer = partial(load_recognizer, speech, scenario.hints)
    with progress("Transcribing") as report:
        inputs = reading.read_inputs(path, file.columns, recognizer, report)
    if doubt := reading.unknown_actions(scenario, inputs):
        tell(doubt)
    return inputs
