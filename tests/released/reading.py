"""Reads a copy of one release's files with today's code. The release stored what it read then."""

import gzip
import shutil
from dataclasses import asdict

from pydantic_core import to_jsonable_python

from forecue.engine.stored import verify
from forecue.models.anticipator.model import Anticipator
from forecue.models.risk.assessment import assess
from forecue.models.risk.model import RiskModel
from forecue.packs.library import open_scenario
from forecue.procedure.summary import summarise
from forecue.procedure.traces import Step
from forecue.store import outbox, patients, tombstones
from forecue.store.log import EventLog
from forecue.streams import Output

ERASED_SESSION, ERASED_PATIENT = "erased-session", "erased-patient"
HISTORY = Step("wheeze", 0), Step("auscultation", 20), Step("peak_flow", 50)


def open_copy(release, scratch):
    with gzip.open(release / "forecue.db.gz") as packed, (scratch / "copy.db").open("wb") as copy:
        shutil.copyfileobj(packed, copy)
    return EventLog(f"sqlite:///{scratch / 'copy.db'}")


def read_database(log):
    listings = sorted(log.sessions(), key=lambda listing: listing.session)
    letters = outbox.pending(log.database, [0], outbox.counts(log.database, [0])).values()
    with log.database.reading() as connection:
        erased = [
            *tombstones.erased_sessions(connection, [ERASED_SESSION]),
            *tombstones.erased_patients(connection, [ERASED_PATIENT]),
        ]
    document = {
        "listings": [asdict(listing) for listing in listings],
        "sessions": {each.session: _session(log, each.session) for each in listings},
        "patients": {
            person.patient: {
                "person": person[:3],  # as the first release had them
                "events": [event[:6] for event in events],
                "whole": [entry._asdict() for entry in (person, *events)],
            }
            for person, events in patients.everyone(log.database)
        },
        "outbox": [Output.model_validate_json(letter.body) for letter in letters],
        "erased": erased,
    }
    return to_jsonable_python(document)


def _session(log, session):
    events = log.read(session).events
    return {
        "verified": verify(log, session).events,
        # The pinned pack is long. The hash chain covers it, and the summary reads it.
        "events": [event.model_dump(mode="json", exclude={"scenario"}) for event in events],
        "summary": summarise(session, events),
    }


def read_pack(release):
    pack = open_scenario(str(release / "asthma.yaml"), "erc")
    # Only what the file says. What it includes from forecue may be revised.
    document = {
        "id": pack.id,
        "checklist": pack.checklist,
        "concept": pack.concepts["peak_flow"],
        "treatments": [each for each in pack.treatments if each.concept == "salbutamol"],
        "timers": [each for each in pack.timers if each.advise == "salbutamol"],
    }
    return to_jsonable_python(document)


def read_anticipator(release):
    model = Anticipator.load(release / "anticipator.safetensors")
    return [model.within(HISTORY[:steps], k) for steps in range(len(HISTORY) + 1) for k in (1, 2)]


def read_risk_model(release, log):
    model = RiskModel.load(release / "risk.safetensors")
    records = [(person.patient, events) for person, events in patients.everyone(log.database)]
    return {
        each.risk.patient: {
            "logit": each.explanation.logit,
            "probability": each.risk.probability,
            "contributions": {reason.code: reason.contribution for reason in each.risk.reasons},
        }
        for each in assess(model, records, None, prevalence=0.02)
    }
