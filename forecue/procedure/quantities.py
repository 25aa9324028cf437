"""A dose as a quantity: converting it, and working it out from what was said."""

from forecue.procedure.formulary import Drug
from forecue.procedure.values import Dose, Unit, same_route

# Each unit's dimension, and its size in that dimension's usual unit.
_SIZES: dict[Unit, tuple[str, float]] = {
    "g": ("mass", 1000),
    "mg": ("mass", 1),
    "micrograms": ("mass", 0.001),
    "L": ("volume", 1000),
    "mL": ("volume", 1),
}
_SMALLEST_CHILD = 0.05  # as a share of the least that an adult is given


def converted(amount: float | None, unit: Unit | None, to: Unit | None) -> float | None:
    """Return an amount in another unit, or ``None`` if the two measure different things."""
    if amount is None or unit is None or to is None:
        return None
    (kind, size), (wanted, wanted_size) = _SIZES.get(unit, (unit, 1)), _SIZES.get(to, (to, 1))
    return round(amount * size / wanted_size, 9) if kind == wanted else None


def amount_in(dose: Dose | None, unit: Unit | None) -> float | None:
    """Return what one whole dose comes to. A rate, or a dose for each kilogram, comes to none."""
    return converted(dose.amount, dose.unit, unit) if dose and not dose.per else None


def is_volume(dose: Dose) -> bool:
    return dose.unit in ("mL", "L")


def for_weight(dose: Dose, kilograms: float, least: float = 0, cap: float | None = None) -> Dose:
    """Multiply a dose for each kilogram out, to the three figures that a syringe can measure."""
    if dose.per != "kg" or dose.amount is None:
        return dose
    amount = max(float(f"{dose.amount * kilograms:.3g}"), least)
    return dose.model_copy(update={"amount": min(amount, cap or amount), "per": None})


def worked_out(
    dose: Dose, drug: Drug, mg_per_ml: float | None = None, *, child: bool = False
) -> Dose:
    """Turn a volume or a bare number into an amount of the drug, where only one is plausible.

    Otherwise the dose comes back as it was said, and is not verified.
    """
    if dose.amount is None or dose.per:
        return dose
    if dose.unit is None:
        kind = _SIZES.get(drug.unit, (drug.unit, 1))[0]
        units = [unit for unit, size in _SIZES.items() if size[0] == kind] or [drug.unit]
        readings = [dose.model_copy(update={"unit": unit}) for unit in units]
    elif (millilitres := amount_in(dose, "mL")) and converted(1, "mg", drug.unit):
        said = converted(mg_per_ml, "mg", drug.unit)
        readings = [
            dose.model_copy(update={"amount": round(millilitres * each, 9), "unit": drug.unit})
            for each in ([said] if said else _strengths(dose, drug))
        ]
        if len(readings) == 1:
            return readings[0]
    else:
        return dose
    plausible = [each for each in readings if is_plausible(each, drug, child=child)]
    if len(plausible) > 1:  # the smallest child's doses are a last resort
        plausible = [each for each in plausible if is_plausible(each, drug)]
    return plausible[0] if len(plausible) == 1 else dose


def _strengths(dose: Dose, drug: Drug) -> list[float]:
    return [
        stock.per_ml
        for stock in drug.stock
        if not (stock.routes and dose.route) or any(same_route(dose.route, r) for r in stock.routes)
    ]


def is_plausible(dose: Dose, drug: Drug, *, child: bool = False) -> bool | None:
    """Whether anyone gives this much at once, or ``None`` where the formulary cannot tell."""
    limits, amount = drug.range_for(dose.route), amount_in(dose, drug.unit)
    if limits is None or amount is None:
        return None
    return limits[0] * (_SMALLEST_CHILD if child else 1) <= amount <= limits[1]
