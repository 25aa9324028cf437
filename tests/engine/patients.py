"""A patient, a stand-in for the risk model, and an arrest in which amiodarone is advised."""

from datetime import UTC, datetime

from forecue.packs.loading import load_bundled
from forecue.procedure.charts import Risk
from forecue.procedure.events import ActionReported, StartRequested
from forecue.records.events import HealthEvent
from forecue.store import patients

WHEN = datetime(2020, 1, 1, tzinfo=UTC)
DIABETES = HealthEvent("p1", "ICD10:E11.9", "diagnosis", WHEN)
ALLERGY = HealthEvent("p1", "ALLERGY:amiodarone", "allergy", WHEN, name="Amiodarone")
_STEPS = "no_pulse compressions iv_access vf shock vf shock adrenaline vf shock".split()
THREE_SHOCKS = [ActionReported(time_s=40 * n, concept=each) for n, each in enumerate(_STEPS)]


def start(patient="p1", **fields):
    return StartRequested(scenario=load_bundled("cardiac-arrest"), patient=patient, **fields)


def counting(database):
    """Return a scorer whose rank is a hundredth for each event of the record."""

    def score(patient):
        rank = len(patients.events_of(database, patient)) / 100
        return Risk(patient=patient, outcome="heart failure", model="m", synthetic=False, rank=rank)

    return score


def of_type(events, type_, **fields):
    found = (event for event in events if event.type == type_)
    return [e for e in found if all(getattr(e, name) == value for name, value in fields.items())]
