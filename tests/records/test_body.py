from datetime import UTC, date, datetime, timedelta

import pytest

from forecue.records.body import age_years, dosing_weight, kilograms
from forecue.records.events import HealthEvent, Person

NOW = datetime(2025, 6, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("value", "unit", "kg"),
    [
        ("18,5", "kg", 18.5),
        ("44", "[lb_av]", 19.958),
        ("3400", "g", 3.4),
        ("20 kg", "", 20),
        ("2.05E+01", "kg", 20.5),
        ("70", "", None),
        ("3400", "kg", None),
        ("12", "kg/m2", None),
    ],
)
def test_a_weight_needs_a_unit_and_a_possible_value(value, unit, kg):
    assert kilograms(value, unit) == kg


@pytest.mark.parametrize(
    ("year", "born", "age"),
    [
        (2007, date(2007, 6, 15), 18),
        (2007, date(2007, 6, 16), 17.997),
        (2025, date(2025, 6, 5), 0.027),
        (2020, None, 4.454),
        (2025, None, 0),
        (2080, None, None),
        (1850, None, None),
    ],
)
def test_age_is_counted_by_birthdays_and_is_never_overstated(year, born, age):
    assert age_years(Person("p", None, year, born), NOW.date()) == pytest.approx(age, abs=0.002)


@pytest.mark.parametrize(
    ("age", "kg", "days"), [(0.05, 3, 7), (0.5, 7, 30), (6, 20, 180), (50, 80, 365), (None, 9, 30)]
)
def test_a_weight_holds_for_longer_the_older_the_patient(age, kg, days):
    weighed = [
        HealthEvent("p", "LOINC:29463-7", "lab", NOW - timedelta(ago), weight_kg=kg)
        for ago in (days, days + 1)
    ]
    assert [dosing_weight(each, age, NOW.date()) for each in weighed] == [kg, None]
