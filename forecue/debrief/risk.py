"""A patient's risk as the live page and the debrief word it, for a reader with no terminal."""

from forecue.models.risk.scoring import NO_MODEL
from forecue.procedure.charts import Risk

UNSCORED = "The risk is not scored"
_NO_MODEL = "No risk model is installed (see Data). The patient's allergies are still heeded."


def why_unscored(risk: Risk) -> str | None:
    return _NO_MODEL if risk.cannot_score == NO_MODEL else risk.cannot_score
