"""How early and how rightly recorded sessions were advised."""

from collections.abc import Sequence
from pathlib import Path

from forecue.api import gathering
from forecue.api.runtime import Runtime
from forecue.formats.columns import Columns
from forecue.models.anticipator.manifest import PRESETS
from forecue.procedure.events import StartRequested
from forecue.replay.advice import subjects
from forecue.replay.advice.study import Study, study, try_out
from forecue.training.fitting import Fitter


def study_advice(
    runtime: Runtime,
    start: StartRequested,
    paths: Sequence[Path],
    columns: Columns,
    *,
    new_options: bool,
    folds: int | None,
    seed: int,
) -> tuple[Study, StartRequested, subjects.Panel]:
    """Measure the files or else the store, whose sessions run again only if something is changed.

    Returns the findings, the start that they hold for, and the sessions that were measured.
    """
    pack, chosen = start.scenario, runtime.chosen_model
    run_again = paths or chosen or folds or new_options
    with gathering.open_model_store(runtime) as models:
        model = chosen or models.in_use(pack)
        if paths:
            found = gathering.from_files(runtime, paths, pack, columns, timed=True)
        else:
            found = gathering.from_store(runtime, pack)
        if run_again:
            found = gathering.heard(runtime, found, start, model)
        found = gathering.usable(found, pack)
        if folds:
            with runtime.reporter.progress("Cross-validating") as report:
                fit = Fitter(PRESETS["default"], seed, runtime.settings.device, chosen, report)
                panel = subjects.cross_validated(found, start, folds, fit)
        elif run_again:
            panel = subjects.with_model(found, model, runtime.model_path)
        else:
            panel = subjects.as_stored(found, models, pack)
    start, trials = panel.start or start, []
    with runtime.reporter.progress("Measuring") as report:
        for subject in panel.subjects:
            trials.append(try_out(subject, start.options))
            report(len(trials), len(panel.subjects))
    return study(trials, start.scenario, start.options), start, panel
