"""Training on recorded sessions, with a test against the model that it would replace."""

from dataclasses import dataclass

from forecue.models.anticipator.model import Anticipator
from forecue.training import holdout
from forecue.training.collection import Collection, Skipped
from forecue.training.fitting import Fitter
from forecue.training.holdout import Comparison
from forecue.training.recordings import Seen


@dataclass(frozen=True, slots=True)
class Retrained:
    model: Anticipator
    sessions: int
    comparison: Comparison | None  # None if no session could be held out
    skipped: tuple[Skipped, ...]

    def beats(self, rival: Anticipator) -> bool:
        """Whether the model may take the place of the rival that it was compared with."""
        return rival.digest == self.model.digest or bool(self.comparison and self.comparison.better)


def retrain(found: Collection, fit: Fitter, rival: Anticipator | None, share: float) -> Retrained:
    """Test a model trained without some sessions on those, then train on them all."""
    # A session learned twice could sit on both sides of the split that stops training.
    found = found.without(Seen(fit.start_from).why).required("Give --start-from pack or none.")
    # Sorted, so that the model does not depend on the order in which sessions were listed.
    recordings = sorted(found.recordings, key=lambda recording: recording.name)
    everything = [recording.marked() for recording in recordings]
    held = holdout.hold_out(recordings, share, Seen(rival), keep=fit.fewest, seed=fit.seed)
    if not held:
        [model] = fit.each([everything])
        return Retrained(model, len(everything), None, found.skipped)
    others = [recording.marked() for recording in holdout.rest(recordings, held)]
    trial, model = fit.each([others, everything])
    comparison = holdout.compare(trial, rival, [recording.trace for recording in held])
    return Retrained(model, len(everything), comparison, found.skipped)
