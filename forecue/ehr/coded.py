"""A concept as FHIR and HL7 send it: any number of codings, and a text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from forecue.ehr.builder import SkipError, named_code
from forecue.records.allergies import denies_allergy, states_allergy
from forecue.records.codes import CodeError, canonical, known_system
from forecue.records.events import EventKind

# ICD comes first since it brings its hierarchy. Other known systems follow, then local ones.
_PREFERRED = "ICD10", "ICD9", "ICD10PCS", "ICD9PROC", "RXNORM", "LOINC", "SNOMED"
_NO_VALUE = re.compile("NullFlavor|NULLFL|data-absent-reason", re.IGNORECASE)


class Coding(NamedTuple):
    code: str
    display: str
    system: str


class Coded(NamedTuple):
    code: str  # the best that can be read
    name: str
    all_codes: tuple[str, ...] = ()


def read_concept(codings: Sequence[Coding], text: str, kind: EventKind) -> Coded:
    """A drug or an allergy needs only a name."""
    if kind == "allergy":  # "unknown" may stand beside a name or a code that is known
        codings = [each for each in codings if not _NO_VALUE.search(each.system)] or [
            each._replace(code="") for each in codings
        ]
    names = [coding.display for coding in codings if coding.display]
    is_allergy = kind == "allergy" or (
        kind == "diagnosis" and any(map(states_allergy, (*names, text)))
    )
    name = _all_names([*names, text]) if is_allergy else (names or [text])[0]
    fault: SkipError | CodeError = SkipError("no code")
    found = []
    for code, display, system in sorted(codings, key=_rank) if len(codings) > 1 else codings:
        if not code or (kind == "drug" and name and not known_system(system)):
            continue
        system = system or ("" if kind == "diagnosis" else "LOCAL")
        try:
            code = canonical(code, system, procedure=kind == "procedure")
        except CodeError as error:
            fault = error
            continue
        if not is_allergy:
            return Coded(code, display or name)
        found.append(code)
    if found:
        return Coded(found[0], name, tuple(found))
    if name and (is_allergy or kind == "drug"):
        return Coded(named_code("DRUG" if kind == "drug" else "ALLERGY", name), name)
    raise fault


def _rank(coding: Coding) -> int:
    system = known_system(coding.system)
    return _PREFERRED.index(system) if system in _PREFERRED else len(_PREFERRED) + (not system)


def _all_names(names: list[str]) -> str:
    """Any one of an allergy's names may be the one that a safety rule knows."""
    kept: list[str] = []
    names = [name for name in names[:10] if name and not denies_allergy("", name)] or names[:10]
    for name in sorted(names, key=len, reverse=True):
        if not any(name.lower() in longer.lower() for longer in kept):
            kept.append(name)
    return "; ".join(kept)
