"""What a health record says that a patient is allergic to."""

import re
from collections.abc import Iterable

from forecue.records.codes import describe, system_of
from forecue.records.events import HealthEvent

# "Allergy status to penicillin" and its kin, which billing records have in place of a list.
STATUS = "ICD9:V14", "ICD10:Z88"
# SNOMED's "no known allergy": of any kind, to drugs, food, the environment and latex; "not asked".
_NO_ALLERGY_CODES = {
    f"SNOMED:{code}"
    for code in "716186003 160244002 409137002 429625007 428607008 716184000 1631000175102".split()
}
# The whole name must be the denial: "no known allergies except penicillin" is an allergy.
_NO_ALLERGY = re.compile(
    r"nk[dfme]?a|none( known)?|nil( known)?|no|n a|unknown|not (asked|known)"
    r"|(no|denies)( known)?( (drug|food|medication|environmental|latex))? allerg(y|ies)"
    r"( situation| nk[df]?a| on file)?"
)
_STATED = re.compile(
    r"(?!.*\b(family|no|not|test|testing|screening)\b).*\ballergy( (status )?to .*|( \(\w+\))?)",
    re.IGNORECASE,
)


def states_allergy(name: str) -> bool:
    """Whether a diagnosis or a finding is an allergy of the patient's: "Penicillin allergy"."""
    return "llergy" in name.lower() and bool(_STATED.fullmatch(name))


def denies_allergy(code: str, name: str) -> bool:
    """Whether an entry in a list of allergies says that there are none."""
    words = re.findall(r"[^\W_]+", (name or code.removeprefix("ALLERGY:")).lower())
    return code in _NO_ALLERGY_CODES or bool(_NO_ALLERGY.fullmatch(" ".join(words)))


def allergy_name(code: str, name: str) -> str:
    """An allergy goes by its name, since one code such as "allergy to drug" covers many."""
    system, own = system_of(code), code.partition(":")[2] or code
    # Beside a code that is a name, a description that lacks it may be of the reaction.
    apart = system in ("ALLERGY", "DRUG") and not own.isdigit() and own not in name.lower()
    if apart or (not name and system in ("", "ALLERGY", "DRUG")):
        return own
    return name or describe(code) or ""


def allergy_names(events: Iterable[HealthEvent]) -> tuple[str, ...]:
    """Return each allergy once, by the record's own name for it where there is one."""
    names: dict[str, str] = {}
    for _, code, kind, _, _, name in events:
        diagnosed = code.startswith(STATUS) or (
            kind in ("diagnosis", "other") and states_allergy(name)
        )
        if diagnosed or (kind == "allergy" and not denies_allergy(code, name)):
            name = name or describe(code) or re.sub("^(ALLERGY|DRUG):", "", code)
            names.setdefault(name.casefold(), name)
    return tuple(name for _, name in sorted(names.items()))
