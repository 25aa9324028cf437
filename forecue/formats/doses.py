"""The dose, unit and route columns of an action log."""

import re
from collections.abc import Sequence
from typing import get_args

from forecue.procedure.values import Dose, Route, Unit
from forecue.tables.files import quote
from forecue.tables.headings import keyword
from forecue.tables.numerals import CellError, DecimalMark, Numerals, is_blank, readings

_UNITS: dict[str, Unit] = {
    **{keyword(unit.lower()): unit for unit in get_args(Unit)},
    **dict.fromkeys(["milligram", "milligrams"], "mg"),
    **dict.fromkeys(["mcg", "ug", "μg", "microgram"], "micrograms"),
    **dict.fromkeys(["gram", "grams"], "g"),
    **dict.fromkeys(["mls", "cc"], "mL"),
    **dict.fromkeys(["litre", "litres", "liter", "liters", "lmin", "lpm"], "L"),
    **dict.fromkeys(["joule", "joules"], "J"),
}
_ROUTES: dict[str, Route] = {
    **{keyword(route): route for route in get_args(Route)},
    **dict.fromkeys(["intravenous", "ivpush", "ivbolus"], "IV"),
    **dict.fromkeys(["in", "intranasal"], "nasal"),
    **dict.fromkeys(["neb", "nebulized"], "nebulised"),
    "intraosseous": "IO",
    "intramuscular": "IM",
    "po": "oral",
}
_DOSE = re.compile(r"([\d.,'\s]*\d(?:[eE][+-]?\d+)?)?\s*(\S*)\s*(.*)", re.DOTALL)


class Doses:
    """Reads doses such as ``1``, ``0,5 mg`` or ``1mg IV``, with or without the other columns."""

    def __init__(self, cells: Sequence[str], separator: str, decimal: DecimalMark | None) -> None:
        self._numerals = Numerals((_parts(cell)[0] for cell in cells), separator, decimal)

    def read(self, dose: str, unit: str, route: str, usual_unit: str) -> Dose | None:
        """``usual_unit`` is the one in the column's name, if any."""
        number, own_unit, own_route = _parts("" if is_blank(dose) else dose)
        amount = self._numerals.read(number) if readings(number) else None
        if not is_blank(dose) and not amount:
            raise CellError(f"{quote(dose)} is not a dose. Write one such as 1 mg, or none.")
        units = {_unit(word) for word in (own_unit, unit) if not is_blank(word)}
        routes = {_route(word) for word in (own_route, route) if not is_blank(word)}
        if len(units) > 1 or len(routes) > 1:
            raise CellError(f"{quote(dose)} disagrees with the unit or route column. Correct one.")
        if amount and usual_unit and not units:
            units = {_unit(usual_unit)}
        if not (amount or units or routes):
            return None
        return Dose(amount=amount, unit=min(units, default=None), route=min(routes, default=None))


def _parts(cell: str) -> tuple[str, str, str]:
    parts = _DOSE.match(cell)
    return (parts[1] or "", parts[2], parts[3]) if parts else ("", "", "")


def _unit(word: str) -> Unit:
    if unit := _UNITS.get(keyword(word.lower())):
        return unit
    raise CellError(f"{quote(word)} is not a unit. Use one of {', '.join(get_args(Unit))}.")


def _route(word: str) -> Route:
    if route := _ROUTES.get(keyword(word)):
        return route
    raise CellError(f"{quote(word)} is not a route. Use one of {', '.join(get_args(Route))}.")
