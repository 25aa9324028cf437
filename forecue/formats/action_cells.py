"""The cells that qualify a log's actions: whether each was done, and BORIS's modifiers."""

import re
from collections.abc import Sequence

from forecue.formats.entries import STATUSES
from forecue.tables.headings import keyword
from forecue.tables.numerals import is_blank

_MODIFIER = re.compile(r"modifiers?\d*")
_ANSWERS = {
    **{word: status == "done" for word, status in STATUSES.items() if word},
    **dict.fromkeys("1 2 x t checked late partial partly ja oui si sí ✓ ✔ ☑ ✅ +".split(), True),
    **dict.fromkeys("0 f unchecked notobserved nein non ✗ ✘ ☐ ❌".split(), False),
}


def modifier_places(header: Sequence[str]) -> dict[str, int]:
    places = (at for at, name in enumerate(header) if _MODIFIER.fullmatch(keyword(name[:100])))
    return {f"modifier {at}": at for at in places}


def with_modifiers(action: str, cells: Sequence[str]) -> tuple[str, str]:
    """Return a label such as ``Drug given: Adrenaline``, and the modifiers that are its dose."""
    from forecue.formats.doses import is_dose

    parts = [part.strip() for cell in cells for part in cell.split("|")]
    modifiers = [part for part in parts if not is_blank(part)]
    named = ", ".join(each for each in modifiers if not is_dose(each))
    label = f"{action}: {named}" if action and named else action
    return label, " ".join(filter(is_dose, modifiers))


def answer_in(cell: str) -> bool | None:
    """Read yes or no, however it is written."""
    return _ANSWERS.get(keyword(cell.removesuffix(".0")) or cell.rstrip("\ufe0f"))
