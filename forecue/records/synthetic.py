"""Made-up patients with dated records, for the demo and for tests.

The directions of the effects are the usual risk factors for heart failure. Their sizes are
invented, so a model trained on these patients says nothing about a real one.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from forecue.records.cohorts import Design
from forecue.records.events import EventKind, HealthEvent, Person
from forecue.records.histories import Cohort
from forecue.records.matching import match
from forecue.records.timelines import timelines


@dataclass(frozen=True, slots=True)
class _Condition:
    code: str
    name: str
    rate: float  # onsets a year
    hazard: float = 0  # added to the log hazard of heart failure while it lasts
    after: tuple[str, ...] = ()  # each of these makes it three times as likely
    drug: str = ""
    chronic: bool = True


_CONDITIONS = (
    _Condition("I10", "Essential hypertension", 0.05, 0.6, ("E66.9",), "lisinopril"),
    _Condition("E66.9", "Obesity", 0.02, 0.4),
    _Condition("E11.9", "Type 2 diabetes", 0.015, 0.7, ("E66.9",), "metformin"),
    _Condition("E78.5", "Hyperlipidaemia", 0.04, 0.1, (), "atorvastatin"),
    _Condition("I25.10", "Coronary artery disease", 0.006, 0.9, ("E78.5", "E11.9"), "aspirin"),
    _Condition("I25.2", "Old myocardial infarction", 0.005, 1.3, ("I25.10",), "metoprolol"),
    _Condition("I48.91", "Atrial fibrillation", 0.006, 1.2, ("I10",), "apixaban"),
    _Condition("I35.0", "Aortic stenosis", 0.005, 1.3),
    _Condition("I42.0", "Dilated cardiomyopathy", 0.003, 2.0),
    _Condition("N18.9", "Chronic kidney disease", 0.004, 0.9, ("I10", "E11.9")),
    _Condition("J44.9", "Chronic obstructive pulmonary disease", 0.01, 0.5, (), "tiotropium"),
    _Condition("G47.33", "Obstructive sleep apnoea", 0.007, 0.5, ("E66.9",)),
    _Condition("D64.9", "Anaemia", 0.01, 0.3, ("N18.9",)),
    _Condition("K21.9", "Gastro-oesophageal reflux", 0.04, drug="omeprazole"),
    _Condition("M17.9", "Osteoarthritis of the knee", 0.04, drug="paracetamol"),
    _Condition("E03.9", "Hypothyroidism", 0.02, drug="levothyroxine"),
    _Condition("F41.1", "Generalised anxiety disorder", 0.02, drug="sertraline"),
    _Condition("J30.9", "Allergic rhinitis", 0.03, drug="cetirizine"),
    _Condition("H40.9", "Glaucoma", 0.02, drug="latanoprost"),
    _Condition("J06.9", "Upper respiratory infection", 0.3, chronic=False),
    _Condition("M54.2", "Neck pain", 0.15, chronic=False),
    _Condition("N39.0", "Urinary tract infection", 0.1, chronic=False),
    _Condition("L30.9", "Dermatitis", 0.1, chronic=False),
    _Condition("R06.02", "Shortness of breath", 0.03, chronic=False),
    _Condition("R60.0", "Localised oedema", 0.02, chronic=False),
)
_WARNING_SIGNS = ("R06.02", "R60.0")  # far more common in the year before the diagnosis
_HEART_FAILURE = _Condition("I50.9", "Heart failure", 0.003, drug="furosemide")
_CHECK_UP = _Condition("Z00.00", "General examination", 0)
_ALLERGIES = {"penicillin": 0.08, "sulfonamide": 0.03, "amiodarone": 0.01, "latex": 0.02}
_START = datetime(2012, 1, 1, 9, tzinfo=UTC)
_YEARS = 12
_YEARS_BEFORE = 6  # in which chronic conditions arise before the record begins


def synthetic_patients(count: int, seed: int = 0) -> tuple[list[Person], list[HealthEvent]]:
    """A patient depends on the seed and their number alone, so a larger count only adds more."""
    people: list[Person] = []
    events: list[HealthEvent] = []
    for number in range(1, count + 1):
        rng = random.Random(f"{seed}/{number}")
        name = f"synthetic-{number:05}"
        person = Person(name, rng.choice(["female", "male"]), rng.randint(1942, 1957))
        people.append(person)
        events += _record(person, rng)
    return people, events


def synthetic_cohort(patients: int = 3000, seed: int = 0) -> Cohort:
    """Return the heart-failure cohort that is matched from this many patients."""
    people, events = synthetic_patients(patients, seed)
    return replace(match(people, timelines(events), Design(seed=seed)).cohort(), synthetic=True)


def _record(person: Person, rng: random.Random) -> Iterator[HealthEvent]:
    def event(code: str, kind: EventKind, name: str) -> HealthEvent:
        time = _START + timedelta(days=round(year * 365.25))
        return HealthEvent(person.patient, code, kind, time, name=name)

    year = rng.uniform(0, 2)
    for substance, share in _ALLERGIES.items():
        if rng.random() < share:
            yield event(f"ALLERGY:{substance}", "allergy", f"Allergy to {substance}")
    has: list[_Condition] = []
    diagnosed = math.inf  # the year of the diagnosis, once the heart has begun to fail
    gap: float = _YEARS_BEFORE
    while year < _YEARS:
        new = _onsets(has, gap, diagnosed - 1 < year, rng)
        if year >= diagnosed and _HEART_FAILURE not in has:
            new.append(_HEART_FAILURE)
        noted = new + [each for each in has if rng.random() < 0.25]
        for each in noted or [_CHECK_UP]:
            yield event(f"ICD10:{each.code}", "diagnosis", each.name)
            if each.drug and rng.random() < 0.5:
                yield event(f"DRUG:{each.drug}", "drug", each.drug.capitalize())
        has += (each for each in new if each.chronic)
        gap = rng.uniform(0.15, 1.1)
        age = _START.year + year - (person.birth_year or 0)
        hazard = math.exp(sum(each.hazard for each in has) + 0.04 * (age - 68))
        if diagnosed == math.inf and _happens(_HEART_FAILURE.rate * hazard, gap, rng):
            diagnosed = year + gap + rng.uniform(0, 1)
        year += gap


def _onsets(
    has: list[_Condition], gap: float, failing: bool, rng: random.Random
) -> list[_Condition]:
    present = {each.code for each in has}
    new = []
    for each in _CONDITIONS:
        rate = each.rate * 3 ** len(present.intersection(each.after))
        rate *= 20 if failing and each.code in _WARNING_SIGNS else 1
        if each.code not in present and _happens(rate, gap if each.chronic else min(gap, 1), rng):
            new.append(each)
    return new


def _happens(rate: float, years: float, rng: random.Random) -> bool:
    return rng.random() < -math.expm1(-rate * years)
