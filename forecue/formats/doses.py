"""The dose, unit and route that a log gives an action. What is not plain is left unread."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from forecue.procedure.values import Dose, Route, Unit
from forecue.tables.headings import keyword
from forecue.tables.numerals import CellError, DecimalMark, Numerals, is_blank

_UNITS: dict[str, Unit] = {
    **{unit.lower(): unit for unit in get_args(Unit)},
    **dict.fromkeys(["milligram", "milligrams", "mgs"], "mg"),
    **dict.fromkeys(["mcg", "ug", "μg", "microgram"], "micrograms"),
    **dict.fromkeys(["gram", "grams"], "g"),
    **dict.fromkeys(["mls", "cc"], "mL"),
    **dict.fromkeys(["litre", "litres", "liter", "liters", "lpm"], "L"),
    **dict.fromkeys(["joule", "joules"], "J"),
    **dict.fromkeys(["unit", "iu"], "units"),
}
_ROUTES: dict[str, Route] = {
    **{keyword(route): route for route in get_args(Route)},
    **dict.fromkeys(["intravenous", "ivp", "ivpush", "ivbolus"], "IV"),
    **dict.fromkeys(["in", "intranasal"], "nasal"),
    **dict.fromkeys(["neb", "nebulized"], "nebulised"),
    "intraosseous": "IO",
    "intramuscular": "IM",
    "po": "oral",
}
_Per = Literal["kg", "min", "kg/min"]
_PER: dict[tuple[str, ...], _Per | None] = {
    (): None,
    ("kg",): "kg",
    ("min",): "min",
    ("kg", "min"): "kg/min",
}
_DIVISORS = {"kilo": "kg", "kilogram": "kg", "minute": "min"}
_MG_IN = {"g": 1000, "mg": 1, "micrograms": 0.001}

_NUMBER = r"(?:\d{1,3}(?:[ '\u2019]\d{3})+(?!\d)|[.,]?\d)(?:[.,]?\d)*(?:e[+-]?\d+)?"
_WORD = r"[^\W\d_]+"
_DIVISOR = rf"(?: ?/ ?| per | (?=kg))({_WORD})(?:-1)?"
_QUANTITY = re.compile(rf"(-?{_NUMBER}) ?({_WORD})?((?:{_DIVISOR})*)")
_RATIO = re.compile(r"\b1 ?(?::|in) ?(10{0,2})[ ,.]?000\b(?! ?ml)")  # grams in millilitres
_PERCENT = re.compile(rf"({_NUMBER}) ?%")
_STRENGTH = re.compile(rf"({_NUMBER}) ?({_WORD}) ?/ ?({_NUMBER})? ?ml\b")
_LEAST_DRUG_PERCENT = 10  # weaker solutions are fluids, which are dosed by volume
_LONGEST_DOSE = 200


class _Quantity(NamedTuple):
    number: str
    word: str
    divisors: tuple[str, ...]


class Doses:
    """Reads doses such as ``1``, ``0,5 mg``, ``10 mL of 1:10,000 IV`` or ``0.01 mg/kg``."""

    def __init__(self, cells: Iterable[str], separator: str, decimal: DecimalMark | None) -> None:
        numbers = (each.number for cell in cells for each in _quantities(_plain(cell)))
        self._numerals = Numerals(list(numbers), separator, decimal)

    def read(self, dose: str, unit: str, route: str, usual_unit: str) -> Dose | None:
        """``usual_unit`` is the one in the column's name, if any."""
        text = _plain(dose)
        routes = _routes(text) | _routes(_plain(route))
        known_route = routes.pop() if len(routes) == 1 else None
        try:
            amount, known_unit, per = self._amount(text, _plain(unit), _plain(usual_unit))
        except CellError:
            return Dose(route=known_route) if known_route else None
        return Dose(amount=amount, unit=known_unit, route=known_route, per=per)

    def _amount(self, text: str, unit: str, usual: str) -> tuple[float, Unit | None, _Per | None]:
        undiluted = _PERCENT.sub(" ", _RATIO.sub(" ", text))
        # "1 mg/10 mL" alone is the whole syringe. Beside another quantity it is a strength.
        rest = _STRENGTH.sub(" ", undiluted)
        number, word, divisors = _the_dose(_quantities(rest) or _syringe(undiluted))
        if not word:
            [(_, word, divisors)] = _quantities(f"1 {unit or usual}")[:1]
        elif unit and _UNITS.get(word) != _UNITS.get(_quantities(f"1 {unit}")[0].word):
            raise CellError(text)
        amount, known = self._numerals.read(number), _UNITS.get(word)
        if amount <= 0 or (word and not known) or divisors not in _PER:
            raise CellError(text)
        if known == "mL" and (mg_per_ml := self._strength(text)):
            amount, known = round(amount * mg_per_ml, 9), "mg"
        is_gas_flow = known == "L" and divisors == ("min",)
        return amount, known, None if is_gas_flow else _PER[divisors]

    def _strength(self, text: str) -> float | None:
        """Return the milligrams in a millilitre."""
        read = self._numerals.read
        if ratio := _RATIO.search(text):
            return 1 / int(ratio[1])
        if (found := _STRENGTH.search(text)) and (unit := _UNITS.get(found[2])) in _MG_IN:
            return read(found[1]) * _MG_IN[unit] / (read(found[3] or "1") or 1)
        if (percent := _PERCENT.search(text)) and read(percent[1]) >= _LEAST_DRUG_PERCENT:
            return 10 * read(percent[1])
        return None


def is_dose(text: str) -> bool:
    """Tell whether a text gives only an amount with its unit, a route, or both."""
    plain = _plain(text)
    quantities = _quantities(_RATIO.sub(" ", plain))
    rest = keyword(_QUANTITY.sub(" ", _RATIO.sub(" ", plain)))
    has_units = all(each.word in _UNITS for each in quantities)
    return has_units and (rest in _ROUTES or (bool(plain) and not rest))


def _plain(cell: str) -> str:
    """A cell too long for a dose is read as none, since a part of it could mislead."""
    return "" if is_blank(cell) or len(cell) > _LONGEST_DOSE else cell.casefold()


def _quantities(text: str) -> list[_Quantity]:
    return [
        _Quantity(
            number,
            "" if word in _ROUTES else word,
            tuple(_DIVISORS.get(each, each) for each in re.findall(_DIVISOR, divisors))
            if word not in _ROUTES
            else (),
        )
        for number, word, divisors, _ in _QUANTITY.findall(text)
    ]


def _syringe(text: str) -> list[_Quantity]:
    return [_Quantity(number, word, ()) for number, word, ml in _STRENGTH.findall(text) if ml]


def _the_dose(quantities: list[_Quantity]) -> _Quantity:
    """Pick the 1 mg of "1 mg in 10 mL over 2 min". "1-2 mg" and "2 x 1 mg" have no one dose."""
    if len(quantities) > 1 and all(each.word not in ("", "x", "to", "or") for each in quantities):
        known = [each for each in quantities if each.word in _UNITS]
        known = [each for each in known if _UNITS[each.word] != "mL"] or known
        quantities = [each for each in known if not each.divisors] or known
    if len(quantities) != 1:
        raise CellError
    return quantities[0]


def _routes(text: str) -> set[Route]:
    if whole := _ROUTES.get(keyword(text)):
        return {whole}
    words = re.findall(rf"iv/io|{_WORD}|\d+", text.replace(".", ""))
    # "In" is the nose only at the end: not in "1 mg in 10 mL".
    words = [word for word in words[:-1] if word != "in"] + words[-1:]
    routes = {route for word in words if (route := _ROUTES.get(keyword(word)))}
    return {"infusion"} if "infusion" in routes else routes
