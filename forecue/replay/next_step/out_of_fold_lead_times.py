"""Lead times on any timed log, from a model's own out-of-fold prompts: the paper's Table 3."""

from collections.abc import Sequence

from forecue.errors import ForecueError
from forecue.models.anticipator.manifest import AnticipatorSettings
from forecue.models.anticipator.model import Anticipator
from forecue.procedure.traces import Trace
from forecue.progress import Progress
from forecue.replay.advice.study import HORIZONS
from forecue.replay.next_step.folds import Folds
from forecue.settings import Device
from forecue.stats.lead_times import Foresight, Prompted, foresight, raw_prompts
from forecue.tables.files import listing, quote
from forecue.tables.headings import find_named
from forecue.training.fitting import Fitter

LeadTimes = dict[str, dict[int, Foresight]]  # by action, then by k


def timed_actions(traces: Sequence[Trace], wanted: Sequence[str]) -> list[str]:
    """Return the log's spelling of each action, or refuse a log that cannot give lead times."""
    labels = sorted({step.action for trace in traces for step in trace.steps})
    places = {name: find_named(labels, name) for name in wanted}
    for name, at in places.items():
        if at is None:
            raise ForecueError(
                f"The log has no action {quote(name)}. Give --lead-time one of {listing(labels)}."
            )
    # A log with no times is read as one step a second.
    if wanted and all(s.start_s == i for trace in traces for i, s in enumerate(trace.steps)):
        raise ForecueError("--lead-time needs times. Name their column with --start-column.")
    return list(dict.fromkeys(labels[at] for at in places.values() if at is not None))


def lead_times(
    traces: Sequence[Trace],
    actions: Sequence[str],
    settings: AnticipatorSettings,
    *,
    tau: float,
    preparation_s: float | None,
    seed: int,
    device: Device,
    progress: Progress,
) -> LeadTimes:
    """Measure the prompts on the folds that F1 is measured on. No pack or safety rule applies."""
    folds = Folds(traces)
    fit = Fitter(settings, seed, device, None, progress)
    prompted: dict[int, list[Prompted]] = {k: [] for k in HORIZONS}
    known = [folds.sessions(fold, held_out=False) for fold in range(folds.count)]
    for fold, model in enumerate(fit.each(known)):
        for trace in folds.sessions(fold, held_out=True):
            for k, session in prompts_along(model, trace, actions, tau).items():
                prompted[k].append(session)
    caps = {} if preparation_s is None else dict.fromkeys(actions, preparation_s)
    return {name: {k: foresight(prompted[k], [name], caps) for k in HORIZONS} for name in actions}


def prompts_along(
    model: Anticipator, trace: Trace, actions: Sequence[str], tau: float
) -> dict[int, Prompted]:
    outlooks = model.along([trace], max(HORIZONS))
    known = [(name, model.labels.index(name)) for name in actions if name in model.labels]
    return {
        k: Prompted(
            trace,
            [
                prompt
                for name, code in known
                for prompt in raw_prompts(
                    trace, name, (outlooks[k - 1].within[1:, code] > tau).tolist()
                )
            ],
        )
        for k in HORIZONS
    }
