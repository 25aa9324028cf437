"""What ``forecue train anticipator`` prints."""

from forecue.reports.document import Report, Section, Table, counted, estimate
from forecue.training.holdout import Comparison
from forecue.training.left_out import left_out
from forecue.training.retraining import Retrained

_UNTESTED = (
    "No session could be held out, so the model is untested. A test needs sessions to spare that "
    "the earlier model was not trained on."
)


def training_report(outcome: Retrained) -> Report:
    held_out = _held_out(outcome.comparison) if outcome.comparison else None
    return Report(
        f"Trained on {counted(outcome.sessions, 'session')}",
        [counted(len(outcome.model.labels), "action"), f"seed {outcome.model.manifest.seed}"],
        [],
        [held_out or Section("Held-out sessions", _UNTESTED), *left_out(outcome.skipped)],
    )


def _held_out(comparison: Comparison) -> Section:
    scores = {"New": comparison.new, "Earlier": comparison.old}
    rows = [(name, estimate(s.accuracy), estimate(s.brier)) for name, s in scores.items() if s]
    note = (
        f"A first fit was tested on {counted(len(comparison.sessions), 'session')} with "
        f"{counted(comparison.steps, 'step')}. The saved model has learned from those too. "
        "A lower Brier score is better."
    )
    table = Table(("Model", "Next step right", "Brier score"), rows)
    return Section(_verdict(comparison), note, [table])


def _verdict(comparison: Comparison) -> str:
    gain = comparison.gain
    if gain is None:
        return "Held-out sessions"
    clear = gain.low is not None and gain.high is not None and not gain.low <= 0 <= gain.high
    shown = estimate(gain, "{:+.3f}".format)
    return (
        f"The new model is {'better' if comparison.better else 'no better'}"
        f"{'' if clear else ', though that may be chance'}: its gain in Brier score is "
        f"{shown.text}{f' ({shown.detail})' if shown.detail else ''}"
    )
