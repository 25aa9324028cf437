"""Which events of a session can give its patient's record away, and what erasure leaves of each.

Advice is shaped by the record: a drug is withheld or replaced, and a dose follows the weight. So
such an event is *sealed*: it is stored with the patient, and the log holds only its *remnant*.
All advice on drugs is sealed, since a gap in it would name the allergy just as well.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from forecue.procedure.age import NEWBORN_YEARS
from forecue.procedure.events import AdvisoryClosed, AnyEvent, ChartRead, RiskScored, SessionStarted
from forecue.store.database import Database, among, insert
from forecue.store.tables import chart_entries, seals

ERASED = "erased"  # in place of a concept

_ADVICE = "advisory_issued", "advisory_withheld", "advisory_closed"
_ANSWERS = "advisory_answered", "question_answered"
SEALABLE = frozenset(("chart_read", "risk_scored", "action_recorded", *_ADVICE, *_ANSWERS))
_REPLACE = "(session) DO UPDATE SET child = excluded.child"

Fields = dict[str, Any]  # an event as JSON values


@dataclass(frozen=True, slots=True)
class Seal:
    """What one session keeps with its patient."""

    patient: str | None = None  # None once they are erased
    open_concepts: frozenset[str] = frozenset()  # for an adult, advice on these tells nothing
    child: bool = False

    def remnant(self, event: Fields) -> Fields:
        """Return what is left of an event after erasure: all of it, if it tells nothing."""
        kind = event.get("type")
        telling = self.child or event.get("concept") not in self.open_concepts
        if kind == "chart_read":
            child = {"child": _age_group(event["child"])} if event.get("child") else {}
            return event | {"chart": None, "allergies": []} | child
        if kind == "risk_scored":
            return event | {"risk": None}
        if kind == "action_recorded" and self.child:  # a dose for each kilogram was multiplied out
            return event | {"dose": None}
        if kind == "question_answered" and event["verdict"] == "indication":
            return event | {"concept": ERASED}
        if kind == "advisory_answered" and telling:
            return event | {"concept": ERASED, "kind": "prepare"}
        if kind in _ADVICE and telling:  # readers count events, so one that does nothing stands in
            return AdvisoryClosed(
                time_s=event["time_s"], concept=ERASED, kind="prepare", outcome="withdrawn"
            ).model_dump(mode="json")
        return event


def seals_for(database: Database, events: Sequence[tuple[str, AnyEvent]]) -> dict[str, Seal]:
    """Return the seals under which these events of these sessions are to be stored."""
    sessions = {session for session, event in events if event.type in SEALABLE}
    if not sessions:
        return {}
    with database.reading() as connection:
        found = stored_seals(connection, sessions)
    starts = {session: event for session, event in events if isinstance(event, SessionStarted)}
    for session, event in events:
        if isinstance(event, ChartRead) and (event.chart or event.allergies):
            patient, child = event.chart.patient if event.chart else None, event.child is not None
        elif isinstance(event, RiskScored) and event.risk:
            patient, child = event.risk.patient, False
        else:
            continue
        seal = found.get(session) or Seal(open_concepts=_no_drugs(starts.get(session)))
        found[session] = replace(seal, patient=patient or seal.patient, child=child or seal.child)
    return found


def stored_seals(connection: sa.Connection, sessions: Collection[str]) -> dict[str, Seal]:
    entries = chart_entries.c
    patient = sa.select(entries.patient).where(entries.session == seals.c.session).limit(1)
    query = sa.select(seals, patient.scalar_subquery())
    rows = connection.execute(query.where(among(connection, seals.c.session, sessions)))
    return {
        session: Seal(patient, frozenset(json.loads(concepts)), child)
        for session, concepts, child, patient in rows
    }


def save(connection: sa.Connection, by_session: Mapping[str, Seal]) -> None:
    rows = [
        {"session": id_, "open_concepts": json.dumps(sorted(s.open_concepts)), "child": s.child}
        for id_, s in by_session.items()
    ]
    insert(connection, seals, rows, _REPLACE)


def _no_drugs(started: SessionStarted | None) -> frozenset[str]:
    concepts = started.scenario.concepts if started else {}
    return frozenset(name for name, c in concepts.items() if c.kind != "drug" and not c.drug)


def _age_group(child: Fields) -> Fields:
    """Without it, a child's doses would be advised and judged as an adult's."""
    newborn = child["age"] is not None and child["age"] < NEWBORN_YEARS
    group = child["group"] or ("newborn" if newborn else "child")
    return {"age": None, "weight": None, "group": group}
