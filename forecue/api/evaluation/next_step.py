"""How well the next step is predicted, and how early."""

from collections.abc import Sequence
from pathlib import Path

from forecue.api.runtime import Runtime
from forecue.errors import FileError, ForecueError
from forecue.formats.columns import DEFAULT_COLUMNS, Columns
from forecue.formats.logs import read_traces
from forecue.models.anticipator.manifest import AnticipatorSettings
from forecue.procedure.traces import Trace
from forecue.replay.next_step import evaluation
from forecue.replay.next_step.evaluation import DEFAULT_MODEL, MODELS, Anticipation
from forecue.replay.next_step.out_of_fold_lead_times import LeadTimes, lead_times, timed_actions
from forecue.tables.files import listing, quote
from forecue.tables.headings import find_named


def evaluate_anticipation(
    file: Path | str,
    *,
    models: Sequence[str] = (),
    columns: Columns = DEFAULT_COLUMNS,
    seed: int = 0,
) -> Anticipation:
    """Cross-validate next-step prediction on a log of many sessions: these models, or the usual."""
    return study_next_step(Runtime(), read_traces(file, columns), models, seed)[0]


def study_next_step(
    runtime: Runtime,
    traces: list[Trace],
    models: Sequence[str],
    seed: int,
    tau: float = 0.75,
    timed: Sequence[str] = (),
    preparation_s: float | None = None,
) -> tuple[Anticipation, LeadTimes]:
    """Return each model's scores, and how early the leading one prompts the ``timed`` actions."""
    actions, device = timed_actions(traces, timed), runtime.settings.device
    leader = MODELS.get(models[0] if models and DEFAULT_MODEL not in models else DEFAULT_MODEL)
    if actions and leader and not isinstance(leader.method, AnticipatorSettings):
        raise ForecueError(f"A baseline gives no lead times. Add --model {DEFAULT_MODEL}.")
    with runtime.reporter.progress("Cross-validating") as report:
        result = evaluation.evaluate_anticipation(
            traces, models=models, tau=tau, seed=seed, device=device, progress=report
        )
    if not (actions and leader and isinstance(leader.method, AnticipatorSettings)):
        return result, {}
    with runtime.reporter.progress("Measuring lead times") as report:
        return result, lead_times(
            traces,
            actions,
            leader.method,
            tau=tau,
            preparation_s=preparation_s,
            seed=seed,
            device=device,
            progress=report,
        )


def read_scenario_traces(file: Path, columns: Columns, wanted: str | None) -> list[Trace]:
    """Read a log's sessions: all, or those with this value in its scenario column."""
    traces = read_traces(file, columns)
    if wanted is None:
        return traces
    present = sorted({trace.scenario for trace in traces if trace.scenario})
    if not present:
        cause = "no column names scenarios. Leave out --scenario, or give --scenario-column."
        raise FileError(file, cause)
    if (at := find_named(present, wanted)) is None:
        cause = f"there is no scenario {quote(wanted)}. Give --scenario one of {listing(present)}."
        raise FileError(file, cause)
    return [trace for trace in traces if trace.scenario == present[at]]
