"""How old and how heavy the patient is, and whether that is sure enough to dose by."""

from dataclasses import dataclass

from forecue.procedure.medicine import Medicine
from forecue.procedure.patient import Patient
from forecue.procedure.values import AgeGroup, Demographics

NEWBORN_YEARS = 28 / 365
LIGHTEST_ADULT_KG = 35  # with no age, a lighter patient is taken for a child
_LIGHTEST_OF_AN_ADULT_AGE_KG = 25  # a frail adult can weigh less than 35
_WEIGHT_FOR_AGE = 0.5, 2  # a spoken weight outside these shares of the usual was misheard


@dataclass(frozen=True, slots=True)
class Size:
    group: AgeGroup
    years: float | None = None
    kilograms: float | None = None
    estimated: bool = False  # the weight comes from the age
    doubted: bool = False  # speech suggests this group, and the session was set to another

    def __str__(self) -> str:
        age = self.years and (
            f"{self.years:.3g} years" if self.years >= 2 else f"{self.years * 12:.2g} months"
        )
        weight = self.kilograms and f"{'about ' * self.estimated}{self.kilograms:.3g} kg"
        return ", ".join(part for part in (self.group, age, weight) if part)


def size_of(
    medicine: Medicine, given: Demographics, patient: Patient, *, believe_speech: bool
) -> Size:
    """``given`` is what the instructor, the record or the pack says."""
    group, years = _group(medicine, given), given.age
    heard_years, heard_kg = _heard(patient, "child"), _heard(patient, "weight")
    if believe_speech and group != "newborn" and patient.has("newborn"):
        return Size("newborn", doubted=True)
    lightest = LIGHTEST_ADULT_KG if years is None else _LIGHTEST_OF_AN_ADULT_AGE_KG
    light = heard_kg is not None and heard_kg < lightest and given.weight is None
    doubted = believe_speech and group == "adult" and (patient.has("child") or light)
    if doubted:
        group, years, given = "child", None, Demographics()
    if given.weight or group == "newborn":
        return Size(group, years, given.weight)
    if group == "adult":
        return Size(group, years, None if light else heard_kg)
    usual = medicine.weight_at(age) if (age := years or heard_years) else None
    low, high = _WEIGHT_FOR_AGE
    if heard_kg and (usual is None or low * usual <= heard_kg <= high * usual):
        return Size(group, years or heard_years, heard_kg, doubted=doubted)
    if years or doubted:  # an age that was only heard is too weak a reason for a dose
        return Size(group, age, usual, estimated=True, doubted=doubted)
    return Size(group)


def _group(medicine: Medicine, given: Demographics) -> AgeGroup:
    if given.age is not None:
        child = given.age < medicine.adult_from_years
        return "newborn" if given.age < NEWBORN_YEARS else "child" if child else "adult"
    light = given.weight is not None and given.weight < LIGHTEST_ADULT_KG
    return given.group or ("child" if light else "adult")


def _heard(patient: Patient, finding: str) -> float | None:
    fact = patient.last(finding)
    return fact.action.value if fact and patient.has(finding) else None
