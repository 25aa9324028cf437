"""Numbers and units as they are spoken: "one fifty", "point five", "a hundred and fourteen"."""

import re
from collections.abc import Sequence

from forecue.procedure.values import Unit

_SPELLINGS: dict[Unit, str] = {
    "mg": "mg mgs mig migs milligram milligrams milligramme milligrammes",
    "micrograms": "mcg ug mic mics mike mikes microgram micrograms",
    "g": "g gram grams gramme grammes",
    "mL": "ml mls mil mils mill mills cc ccs millilitre millilitres milliliter milliliters",
    "L": "l litre litres liter liters",
    "J": "j joule joules jewels jules",
    "units": "unit units iu",
    "mmol": "mmol millimole millimoles meq",
}
UNITS: dict[str, Unit] = {w: unit for unit, forms in _SPELLINGS.items() for w in forms.split()}

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())} | {"nought": 0, "naught": 0}
_VALUES |= {word: 20 + 10 * i for i, word in enumerate(_TENS.split())}
_DIGITS = {word: value for word, value in _VALUES.items() if value < 10} | {"oh": 0}
_SCALES = {"hundred": 100, "thousand": 1000}
_WRITTEN = re.compile(r"[0-9]*\.?[0-9]+")


def read_number(tokens: Sequence[str], at: int) -> tuple[float, int] | None:
    """Return the number that starts at a token, and the position after it."""
    first, second = tokens[at], _token(tokens, at + 1)
    if _WRITTEN.fullmatch(first):
        return _with_half(tokens, float(first), at + 1)
    if first == "half" and second == "a":
        return 0.5, at + 2
    whole, end = _whole(tokens, at)
    if _token(tokens, end) == "point" and end == at and _token(tokens, end + 1).isdecimal():
        return float(f"0.{tokens[end + 1]}"), end + 2  # "point 5"
    digits = ""
    if _token(tokens, end) == "point":
        while (digit := _token(tokens, end + 1 + len(digits))) in _DIGITS:
            digits += str(_DIGITS[digit])
    if digits:
        return float(f"{whole}.{digits}"), end + 1 + len(digits)
    return _with_half(tokens, whole, end) if end > at else None


def _with_half(tokens: Sequence[str], value: float, end: int) -> tuple[float, int]:
    half = list(tokens[end : end + 3]) == ["and", "a", "half"]
    return (value + 0.5, end + 3) if half else (value, end)


def _whole(tokens: Sequence[str], at: int) -> tuple[int, int]:
    value, end = _below_hundred(tokens, at)
    if end == at and tokens[at] == "a" and _token(tokens, at + 1) in _SCALES:
        end += 1
    if scale := _SCALES.get(_token(tokens, end)):
        value, end = (value or 1) * scale, end + 1
        start = end + (_token(tokens, end) == "and")
        rest, after = _below_hundred(tokens, start)
        if after > start and _token(tokens, after) not in _SCALES:
            return value + rest, after
    elif 1 <= value <= 3:  # "one fifty", "three sixty", "one oh five"
        oh = _token(tokens, end) == "oh"
        rest, after = _below_hundred(tokens, end + oh)
        if 0 < rest < 10 if oh else rest >= 10:
            return 100 * value + rest, after
    return value, end


def _below_hundred(tokens: Sequence[str], at: int) -> tuple[int, int]:
    value = _VALUES.get(_token(tokens, at))
    if value is None:
        return 0, at
    ones = _VALUES.get(_token(tokens, at + 1), 0)
    return (value + ones, at + 2) if value >= 20 and 0 < ones < 10 else (value, at + 1)


def _token(tokens: Sequence[str], at: int) -> str:
    return tokens[at] if at < len(tokens) else ""
