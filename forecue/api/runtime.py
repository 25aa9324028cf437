"""What use cases run with: the settings, the models, the recogniser and a reporter."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from forecue.api.reporting import Reporter
from forecue.engine.opening import Choices
from forecue.errors import ForecueError
from forecue.models.anticipator.model import Anticipator
from forecue.models.anticipator.packs import PackModels
from forecue.procedure.scenario import Scenario
from forecue.settings import Settings

if TYPE_CHECKING:
    from forecue.speech.recognizers import Recognizer, SpeechSettings

FITTING = "Fitting a model to this pack, once"


class Runtime:
    """``flags`` override the ``Settings``. With Kafka set, sessions run on its workers."""

    def __init__(
        self,
        reporter: Reporter | None = None,
        *,
        model: Path | str | None = None,
        risk_model: Path | None = None,
        prevalence: float | None = None,
        recognizer: str | None = None,
        speech_model: str | None = None,
        **flags: Any,
    ) -> None:
        self.reporter, self.settings = reporter or Reporter(), Settings(**flags)
        self._recognizer, self._speech_model = recognizer, speech_model
        for flag, given in ("model", model), ("risk-model", risk_model), ("prevalence", prevalence):
            if self.settings.kafka and given is not None:
                raise ForecueError(
                    f"Through Kafka the worker chooses the models. Give --{flag} "
                    "to `forecue worker`, or add --kafka '' to run the session here."
                )
        self.model_path = Path(model) if model else None
        self.chosen_model = Anticipator.load(model) if model else None
        self.choices = Choices(self.model_for, risk_model, prevalence)
        self._models: dict[str, Anticipator] = {}

    def reporting_to(self, reporter: Reporter) -> Self:
        """Return a copy for one job, which shares the models."""
        own = copy(self)
        own.reporter, own.choices = reporter, replace(self.choices, models=own.model_for)
        return own

    def model_for(self, scenario: Scenario) -> Anticipator:
        """Return the next-step model that was chosen, or else the pack's own."""
        if scenario.digest not in self._models:
            with self.reporter.progress(FITTING) as report:
                model = self.chosen_model or PackModels(self.settings.home, report)(scenario)
            if self.chosen_model and not any(
                t.concept in model.labels for t in scenario.treatments
            ):
                self.reporter.warn(
                    f"{self.model_path} knows no action that {scenario.id} advises, "
                    "so only timers will advise."
                )
            self._models[scenario.digest] = model
        return self._models[scenario.digest]

    @property
    def speech(self) -> "SpeechSettings":
        from forecue.speech.recognizers import SpeechSettings  # slow to import

        return SpeechSettings(recognizer=self._recognizer, speech_model=self._speech_model)

    def load_recognizer(self, hints: Sequence[str]) -> "Recognizer":
        from forecue.speech.recognizers import model_is_on_disk, open_recognizer

        verb = "Loading" if model_is_on_disk(self.speech) else "Downloading"
        self.reporter.begin(f"{verb} the speech model")
        return open_recognizer(self.speech, device=self.settings.device, hints=hints)
