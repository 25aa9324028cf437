"""Write the stored files of this release, which every later one must open, to tests/released.

Run it once for each release, from the repository's root: python -m scripts.release_samples
"""

import gzip
import json
import os
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import get_args
from unittest.mock import patch

from forecue.agents.deliveries import Delivery
from forecue.agents.intake import Intake
from forecue.debrief import results
from forecue.debrief.grading import Sheet, sign
from forecue.engine.engine import Engine, Submission
from forecue.engine.opening import Choices, open_engine
from forecue.models.anticipator import manifest as anticipator_manifest
from forecue.models.anticipator import training as anticipator_training
from forecue.models.anticipator.model import Anticipator
from forecue.models.anticipator.packs import PackModels
from forecue.models.risk import dgrnn
from forecue.models.risk import manifest as risk_manifest
from forecue.models.risk.interface import Setup
from forecue.packs.library import open_scenario
from forecue.packs.loading import CONTENT
from forecue.privacy import erasure as privacy
from forecue.procedure import events
from forecue.procedure.decisions import ENGINE_VERSION
from forecue.procedure.scenario import Scenario
from forecue.procedure.traces import Step, Trace
from forecue.records.events import HealthEvent, Merge, Person
from forecue.records.synthetic import synthetic_cohort, synthetic_patients
from forecue.settings import Settings
from forecue.store import patients
from forecue.store.listings import Search
from forecue.streams.inputs import VERSION as WIRE_VERSION
from forecue.training.risk import training as risk_training
from tests.released import reading

ARREST = (
    events.SpeechHeard(time_s=2, end_s=4, text="No pulse. Starting compressions.", speaker="A"),
    events.SpeechHeard(time_s=10, text="That's asystole."),
    events.AdvisoryAnswered(time_s=12, concept="adrenaline", kind="prepare", answer="accepted"),
    events.SpeechHeard(time_s=15, text="Give adrenaline one milligram IV."),
    events.SpeechHeard(time_s=25, text="It's in."),
    events.ActionCorrected(time_s=30, concept="adrenaline", from_s=25, to_s=22),
    events.MicrophoneChanged(time_s=40, state="paused"),
    events.MicrophoneChanged(time_s=45, state="resumed"),
    events.ActionReported(time_s=60, concept="vf"),
    events.ActionReported(time_s=65, concept="shock"),
    events.ActionCorrected(time_s=70, concept="oxygen", to_s=5),
    events.ActionReported(time_s=190, concept="shock"),
    events.ActionReported(time_s=315, concept="shock"),
    events.ClockTicked(time_s=330),
    events.SessionEnded(time_s=340),
)
ASTHMA = (
    events.SpeechHeard(time_s=5, text="She is wheezing."),
    events.SpeechHeard(time_s=70, text="Blue puffer given."),
    events.SessionEnded(time_s=80),
)


def write_models(folder: Path) -> None:
    actions = "wheeze auscultation peak_flow oxygen salbutamol".split()
    orders = [actions, [actions[n] for n in (0, 1, 3, 2, 4)], actions[:2] + actions[3:]] * 4
    traces = [
        Trace(f"sampled-{n}", tuple(Step(name, 30.0 * at) for at, name in enumerate(order)))
        for n, order in enumerate(orders)
    ]
    small = anticipator_manifest.AnticipatorSettings(dimension=8, members=2, updates=100)
    anticipator_training.train(traces, small).save(folder / "anticipator.safetensors")
    usual = dgrnn.RECIPES["default"]
    narrow = replace(usual, shape=usual.shape.model_copy(update={"dim": 8}))  # for a small file
    with patch.dict(dgrnn.RECIPES, default=narrow):
        model = risk_training.train(synthetic_cohort(600), "ensemble", Setup())
    model.save(folder / "risk.safetensors")


def write_database(folder: Path, settings: Settings) -> None:
    own, bundled = Anticipator.load(folder / "anticipator.safetensors"), PackModels(settings.home)

    def models(scenario: Scenario) -> Anticipator:
        return bundled(scenario) if scenario.bundled else own

    with open_engine(settings, Choices(models, folder / "risk.safetensors")) as engine:
        _add_sessions(engine, _add_patients(engine), str(folder / "asthma.yaml"))
        privacy.erase_sessions(engine.log, settings, [reading.ERASED_SESSION])
        privacy.erase_patient(engine.log, settings, reading.ERASED_PATIENT)
        results.catch_up(engine.log, Search())
    with closing(sqlite3.connect(settings.home / "forecue.db")) as database:
        database.execute("VACUUM")
    packed = gzip.compress((settings.home / "forecue.db").read_bytes(), mtime=0)
    (folder / "forecue.db.gz").write_bytes(packed)


def _add_patients(engine: Engine) -> str:
    """Return the one who has an allergy."""
    people, record = synthetic_patients(3)
    first, erased = people[0].patient, reading.ERASED_PATIENT
    entries = [*people, *record, Person(erased), Merge(first, "former-id")]
    entries += [
        HealthEvent(id_, "ALLERGY:amiodarone", "allergy", None, name="Amiodarone")
        for id_ in (first, erased)
    ]
    patients.add(engine.log.database, entries)
    return first


def _add_sessions(engine: Engine, patient: str, own_pack: str) -> None:
    def run(session: str, pack: str, inputs: tuple[events.Input, ...], **asked: object) -> None:
        start = events.StartRequested(scenario=open_scenario(pack, "erc"), **asked)
        if start.patient:
            engine.charts.wait_for_risk(start.patient)
        engine.submit(Submission(session, each) for each in (start, *inputs))

    team = events.Attendance(learners=("Learner A", "Learner É"), room="Room 1")
    run("arrest", "cardiac-arrest", ARREST, patient=patient, attendance=team, title="Graded")
    run("own-pack", own_pack, ASTHMA, patient=reading.ERASED_PATIENT)
    run(reading.ERASED_SESSION, own_pack, ASTHMA)
    items = len(open_scenario("cardiac-arrest", "erc").checklist)
    for rater, blind in (("Rater 1", False), ("Rater 2", True)):
        sign(engine.log, "arrest", Sheet(rater, [n % 3 for n in range(items)], 3, "Sample.", blind))
    # As a worker leaves a room when it dies: open, and with outputs still to publish.
    sent = {"type": "start", "scenario": "cardiac-arrest", "guideline": "erc"}, {"concept": "vf"}
    Intake(engine).accept(
        Delivery("forecue.actions", 0, offset, time.time(), b"open", json.dumps(body).encode())
        for offset, body in enumerate(sent)
    )


def read_all(folder: Path, scratch: Path) -> dict[str, object]:
    with reading.open_copy(folder, scratch) as log:
        database, risk = reading.read_database(log), reading.read_risk_model(folder, log)
        with log.database.reading() as connection:
            schema = connection.exec_driver_sql("SELECT * FROM alembic_version").scalar_one()
    logged = {event["type"] for each in database["sessions"].values() for event in each["events"]}
    types = {kind.model_fields["type"].default for kind in get_args(get_args(events.AnyEvent)[0])}
    if types - logged:
        sys.exit(f"No sample session has {', '.join(types - logged)}. Add one to this script.")
    return {
        "formats": {
            "schema": schema,
            "events": events.Event.model_fields["version"].default,
            "engine": ENGINE_VERSION,
            "messages": WIRE_VERSION,
            "anticipator": anticipator_manifest.FORMAT,
            "risk": risk_manifest.FORMAT,
        },
        "database": database,
        "pack": reading.read_pack(folder),
        "anticipator": reading.read_anticipator(folder),
        "risk": risk,
    }


def main() -> None:
    target = Path(reading.__file__).parent / version("forecue")
    if target.exists():
        sys.exit(f"{target} exists, and a release's files never change. Raise the version first.")
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        for name in [name for name in os.environ if name.startswith("FORECUE_")]:
            del os.environ[name]
        os.environ["FORECUE_HOME"] = scratch
        folder = Path(scratch, "release")
        folder.mkdir()
        pack = (CONTENT / "template.yaml").read_text("utf-8").replace("id: template", "id: asthma")
        (folder / "asthma.yaml").write_text(pack, "utf-8")
        write_models(folder)
        write_database(folder, Settings())
        expected = read_all(folder, Path(scratch))
        (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
        folder.rename(target)
    print(f"Wrote {target}, in the formats {expected['formats']}.")


if __name__ == "__main__":
    main()
