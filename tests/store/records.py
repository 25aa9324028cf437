"""What the store makes of a patient's record."""

from datetime import date

from forecue.store import patients


def allergies(database, patient):
    return tuple(patients.dosing_facts(database, patient, date(2025, 1, 1)).allergies)
