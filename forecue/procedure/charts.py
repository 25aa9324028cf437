"""What a session knows from a patient's health record.

These values are stored with the patient, and a session's log refers to them, so that erasing the
patient takes them out of every session.
"""

from typing import Annotated

from pydantic import Field

from forecue.procedure.values import Name, Text, Value, omissible

Share = Annotated[float, Field(ge=0, le=1)]


class Chart(Value):
    patient: Name
    allergies: tuple[Text, ...] = Field((), description="As the record names them.")
    allergy_codes: dict[Text, tuple[Text, ...]] = omissible({}, "Of each allergy, by its name.")
    age_years: float | None = omissible(None)
    weight_kg: float | None = omissible(None)


class Reason(Value):
    """A code of the record, and how far its events moved the score."""

    code: Text
    name: Text
    contribution: float = Field(description="How much lower the log-odds are without it.")
    rate: float = Field(description="As a share of all that raised them.")


class Risk(Value):
    """A patient's score with its reasons, or why there is none."""

    patient: Name
    outcome: Name
    model: Name = Field(description="The hash of the model.")
    synthetic: bool = Field(description="The model was trained on synthetic patients.")
    rank: Share | None = Field(None, description="The share of its cohort's controls scored lower.")
    probability: Share | None = Field(None, description="Only for a stated prevalence.")
    reasons: tuple[Reason, ...] = ()
    cannot_score: Text | None = None

    @property
    def text(self) -> str:
        label = " [synthetic model: for demonstration only]" if self.synthetic else ""
        if self.rank is None:
            return f"Risk of {self.outcome}: cannot score{label}"
        figure = f"higher than {min(self.rank, 0.99):.0%} of matched patients without it"
        if self.probability is not None:
            figure = f"{self.probability:.1%}, {figure}"
        return f"Risk of {self.outcome}: {figure}{label}"

    @property
    def why(self) -> str:
        raised = "; ".join(reason.name for reason in self.reasons if reason.contribution > 0)
        return self.cannot_score or (f"Raised by: {raised}" if raised else "Nothing raised it")
