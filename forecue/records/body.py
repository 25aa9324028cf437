"""A patient's age and weight, as far as a record gives them well enough to dose by."""

import re
from datetime import date
from unicodedata import normalize

from forecue.records.events import HealthEvent, Person

BODY_WEIGHT = "LOINC:29463-7"
# Body weight as such, measured, stated, clothed and unclothed. Not at birth, ideal or usual.
WEIGHT_CODES = frozenset(
    "LOINC:29463-7 LOINC:3141-9 LOINC:3142-7 LOINC:8350-1 LOINC:8351-9 SNOMED:27113001 "
    "OMOP:3025315 OMOP:3013762".split()
)
LIGHTEST_KG, HEAVIEST_KG, OLDEST_YEARS = 0.3, 500, 120

_KILOGRAMS = {
    unit: size
    for size, units in {
        1.0: "kg kgs kilo kilos kilogram kilograms kilogramme",
        0.001: "g gm gram grams",
        0.45359237: "lb lbs lbav pound pounds poundus",
        0.028349523125: "oz ozav ounce ounces",
    }.items()
    for unit in units.split()
}
_AMOUNT = re.compile(
    r"(\d{1,6}(?:[.,]\d{1,20})?(?:e[+-]?\d\d?)?)\s*([a-z]*)", re.IGNORECASE | re.ASCII
)
# Under each age in years, for how many days a weight holds. A baby's changes fastest.
_HOLDS_DAYS = (1 / 12, 7), (1, 30), (18, 180), (OLDEST_YEARS + 1, 365)
_ADULT_KG = 40


def kilograms(value: str, unit: str) -> float | None:
    """Return a weight, or None where its unit is not known or nobody weighs that."""
    if not (amount := _AMOUNT.fullmatch(normalize("NFKC", value[:100]).strip())):
        return None
    size = _KILOGRAMS.get(
        re.sub("[^a-z]", "", normalize("NFKC", amount[2] or unit[:100]).lower()), 0
    )
    kg = round(float(amount[1].replace(",", ".")) * size, 3)
    return kg if LIGHTEST_KG <= kg <= HEAVIEST_KG else None


def age_years(person: Person, today: date) -> float | None:
    """From a year of birth alone, return the youngest that the patient can be."""
    if not person.birth_year or person.birth_year > today.year:
        return None
    born = person.birth_date or min(date(person.birth_year, 12, 31), today)
    # Counted by birthdays, so that nobody comes of age a day early or late.
    years = today.year - born.year - ((today.month, today.day) < (born.month, born.day))
    part = min(max((today - born).days / 365.25 - years, 0), 0.999)
    return round(years + part, 3) if 0 <= years <= OLDEST_YEARS else None


def dosing_weight(latest: HealthEvent | None, age: float | None, today: date) -> float | None:
    """Return the latest weight, if it is recent enough for a patient of that age."""
    if not (latest and latest.time and latest.weight_kg):
        return None
    if age is None:
        age = 18 if latest.weight_kg >= _ADULT_KG else 0.5
    holds = next(days for under, days in _HOLDS_DAYS if age < under)
    return latest.weight_kg if (today - latest.time.date()).days <= holds else None
