"""A concept as FHIR and HL7 send it: any number of codings, and a text."""

from collections.abc import Sequence
from typing import NamedTuple

from forecue.ehr.reading import SkipError, named_code
from forecue.records.allergies import states_allergy
from forecue.records.codes import CodeError, canonical, known_system
from forecue.records.events import EventKind

# ICD comes first since it brings its hierarchy. Other known systems follow, then local ones.
_PREFERRED = "ICD10", "ICD9", "ICD10PCS", "ICD9PROC", "RXNORM", "LOINC", "SNOMED"


class Coding(NamedTuple):
    code: str
    display: str
    system: str


def code_and_name(codings: Sequence[Coding], text: str, kind: EventKind) -> tuple[str, str]:
    """Return the best code that can be read. A drug or an allergy needs only a name."""
    displays = [coding.display for coding in codings if coding.display]
    name = _all_names([*displays, text]) if kind == "allergy" else (displays or [text])[0]
    is_procedure = kind == "procedure"
    fault: SkipError | CodeError = SkipError("no code")
    for code, display, system in sorted(codings, key=_rank) if len(codings) > 1 else codings:
        if not code or (kind == "drug" and name and not known_system(system)):
            continue
        try:
            code = canonical(
                code, system or (None if kind == "diagnosis" else "LOCAL"), procedure=is_procedure
            )
        except CodeError as error:
            fault = error
        else:
            return code, name if kind == "allergy" else display or name
    if name and kind in ("drug", "allergy"):
        return named_code(kind.upper(), name), name
    if kind == "diagnosis" and states_allergy(name):
        return named_code("ALLERGY", name), name
    raise fault


def _rank(coding: Coding) -> int:
    system = known_system(coding.system)
    return _PREFERRED.index(system) if system in _PREFERRED else len(_PREFERRED) + (not system)


def _all_names(names: list[str]) -> str:
    """Any one of an allergy's names may be the one that a safety rule knows."""
    kept: list[str] = []
    for name in sorted(names[:10], key=len, reverse=True):
        if not any(name.lower() in longer.lower() for longer in kept):
            kept.append(name)
    return "; ".join(kept)
