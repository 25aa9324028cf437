"""Training the next-step model and the risk model on the user's own data."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from forecue.api import gathering
from forecue.api.cohorts import CohortSource
from forecue.api.runtime import Runtime
from forecue.api.starting import request_start
from forecue.devices import torch_device
from forecue.engine.in_memory import started
from forecue.errors import FileError, ForecueError
from forecue.formats.columns import Columns
from forecue.models.anticipator.manifest import PRESETS
from forecue.models.anticipator.model import Anticipator
from forecue.models.risk.interface import Setup
from forecue.models.risk.scoring import own_model
from forecue.packs.library import open_scenario
from forecue.packs.loading import refreshed
from forecue.procedure.scenario import Scenario
from forecue.records.synthetic import synthetic_cohort
from forecue.training.fitting import Fitter
from forecue.training.model_store import ModelStore
from forecue.training.retraining import Retrained, retrain

if TYPE_CHECKING:
    from forecue.models.risk.model import RiskModel

SYNTHETIC_PATIENTS = 6000


@dataclass(frozen=True, slots=True)
class Trained:
    outcome: Retrained
    path: Path
    installed_for: str | None  # the pack whose sessions now use it
    old_model_kept: bool  # since the new one was not shown to be better


def train_anticipator(
    runtime: Runtime,
    paths: Sequence[Path],
    scenario: str | None,
    columns: Columns,
    *,
    output: Path | None,
    start_from: str | None,
    preset: str,
    holdout: float,
    force: bool,
    seed: int,
) -> Trained:
    """Train on the files, or else the store. It replaces a model only if it does better."""
    pack = open_scenario(scenario) if scenario else None
    stored = None if paths else gathering.from_store(runtime, pack)
    if stored and not pack:
        pack = _only_scenario([started(recording.log).scenario for recording in stored.recordings])
    with gathering.open_model_store(runtime) as models:
        usual = "pack" if pack and preset == "default" else "none"
        parent = _starting_model(start_from or usual, pack, models)
        in_use = models.in_use(pack) if pack else None
        target = output or (models.in_use.path(pack) if pack else None)
        replaced = _model_at(output, force=force) if output else in_use
        found = stored or gathering.from_files(runtime, paths, pack, columns, timed=False)
        if pack and in_use and not stored:
            found = gathering.heard(runtime, found, request_start(pack), in_use)
    with runtime.reporter.progress("Training") as report:
        fit = Fitter(PRESETS[preset], seed, runtime.settings.device, parent, report)
        rival = replaced or (parent if start_from not in (None, "pack") else None) or in_use
        outcome = retrain(gathering.usable(found, pack), fit, rival, holdout)
    kept = models.keep(outcome.model)
    placed = target if replaced is None or force or outcome.beats(replaced) else None
    if placed:
        outcome.model.save(placed)
    installed_for = pack.id if pack and placed and not output else None
    return Trained(outcome, placed or kept, installed_for, bool(target and not placed))


def train_risk(
    runtime: Runtime,
    source: CohortSource,
    model: str,
    *,
    output: Path | None,
    preset: Literal["default", "paper"],
    synthetic: bool,
    force: bool,
    seed: int,
) -> tuple["RiskModel", Path]:
    """Return the model and where it is saved: with no ``output``, where sessions look for it."""
    target = output or own_model(runtime.settings.home)
    if target.exists() and not force:
        raise FileError(target, "a model is already there. Give --force, or another --output.")
    if synthetic and source.files:
        raise ForecueError("--synthetic makes its own patients. Leave it out, or the files.")
    given = None if synthetic else source.read(seed, runtime.reporter)
    if (given is None or given[0].synthetic) and not output:
        raise ForecueError("A model of synthetic patients must not score real ones. Give --output.")
    cohort, graph = given or (synthetic_cohort(SYNTHETIC_PATIENTS, seed), [])
    runtime.reporter.inform(
        f"Training on {sum(cohort.labels):,} cases among {len(cohort):,} patients."
    )

    from forecue.training.risk.training import train  # imports torch

    trained = train(
        cohort, model, Setup(graph, preset, seed, torch_device(runtime.settings.device))
    )
    trained.save(target)
    return trained, target


def _only_scenario(scenarios: list[Scenario]) -> Scenario:
    if len(ids := sorted({scenario.id for scenario in scenarios})) > 1:
        raise ForecueError(f"The store holds {', '.join(ids)}. Choose one with --scenario.")
    return refreshed(scenarios[0], scenarios[0].guideline)


def _starting_model(name: str, pack: Scenario | None, models: ModelStore) -> Anticipator | None:
    if name != "pack":
        return None if name == "none" else Anticipator.load(name)
    if pack is None:
        raise ForecueError("To start from a pack's model, name the pack with --scenario.")
    return models.untrained(pack)


def _model_at(path: Path, *, force: bool) -> Anticipator | None:
    try:
        return Anticipator.load(path) if path.exists() else None
    except FileError:
        if force:
            return None
        cause = "this exists, and is not a model to compare with. Name another, or give --force."
        raise FileError(path, cause) from None
