"""What a health record says that a patient is allergic to."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from forecue.records.codes import canonical, describe, known_system, system_of
from forecue.records.events import HealthEvent

MAX_NAME_IN_CODE = 150
# A diagnosis that states an allergy has one of these words in its name, or starts with one of
# these codes: "allergy status", or "adverse effect of" a drug. A store can look for those first.
TELLING_WORDS = "allerg", "hypersens", "adverse", "anaphyla", "intoleran", "angio"
TELLING_CODES = (
    "ICD9:V14",
    "ICD9:V15.0",
    "ICD10:Z88",
    "ICD10:Z91.0",
    "ICD10:T3",
    "ICD10:T4",
    "ICD10:T50",
)

_BY_NAME = "", "ALLERGY", "DRUG"  # the systems whose codes are names
# SNOMED's "no known allergy": of any kind, to drugs, food, the environment and latex; "not asked".
_NO_ALLERGY_CODES = {
    f"SNOMED:{code}"
    for code in "716186003 160244002 409137002 429625007 428607008 716184000 1631000175102".split()
}
# The whole name must be the denial: "no known allergies except penicillin" is an allergy.
_NO_ALLERGY = re.compile(
    r"nk[dfme]?a|none( known)?|nil( known)?|no|n a|unk(nown)?|not (asked|known)"
    r"|(no|denies)( known)?( (drug|food|medication|environmental|latex))? allerg(y|ies)"
    r"( situation| nk[df]?a| on file)?"
)
_REACTION = (
    r"(allerg(y|ies)( status)?|(allergic|adverse|anaphylactic|hypersensitivity)( drug)? "
    r"(reactions?|effects?|shock)|hypersensitivity|intolerance|anaphylaxis|angio-?o?edema)"
)
_STATED = re.compile(
    rf"\b({_REACTION}|allergic) (to|of|from|with|after|following|caused by|due to) \w"
    rf"|\w[ -]{_REACTION}( \(.*\)|[,:;].*| - .*)?$"
    r"|^(allerg(y|ies)|allergic disposition)( \(.*\)|[:;].*| - .*)?$"
    r"|^(allergic|adverse)( drug)? reactions? ?[:(-]+ ?\w"
)
_NOT_STATED = re.compile(
    r"^[^(:,]*\b(family|no|not|tests?|testing|screening|desensiti[sz]ation|counsell?ing)\b"
    r"|\b(glucose|exercise|activity|cold|heat|orthostatic|feeding|sinus|dentine?|light) "
    r"(intolerance|hypersensitivity)|\b(hereditary|idiopathic) "
    rf"|^(acute|severe|mild|recurrent|history of) {_REACTION}( \((disorder|finding)\))?$"
)
_ASKS = re.compile(
    r"(known )?allergies\b|propensity to adverse reactions?( to \w+)?$", re.IGNORECASE
)
_YES = {"", "yes", "y", "true", "present", "positive", "confirmed"}


def states_allergy(name: str) -> bool:
    """Whether a diagnosis or a finding is an allergy: "Anaphylaxis caused by penicillin"."""
    return bool(name) and _states_allergy(name[:500].lower())


@lru_cache(maxsize=1 << 16)
def _states_allergy(name: str) -> bool:
    telling = any(word in name for word in TELLING_WORDS)
    return telling and bool(_STATED.search(name)) and not _NOT_STATED.search(name)


def observed_allergy(question: str, answer: str) -> str:
    """Return the allergy in an observation such as "Allergy to drug" with the value "Latex"."""
    # A test may be named for an intolerance, or for a drug to which a germ is sensitive.
    asks = ("allerg" in question.lower() and states_allergy(question)) or _ASKS.match(question)
    if not asks or answer.replace(".", "").isdigit() or (not answer and _ASKS.match(question)):
        return ""
    if denies_allergy("", answer):
        return answer
    return question if answer.lower() in _YES else f"{question}: {answer}"


def denies_allergy(code: str, name: str) -> bool:
    """Whether an entry in a list of allergies says that there are none."""
    words = re.findall(r"[^\W_]+", (name or code.removeprefix("ALLERGY:")).lower())
    return code in _NO_ALLERGY_CODES or bool(_NO_ALLERGY.fullmatch(" ".join(words)))


def is_allergy(event: HealthEvent) -> bool:
    """Whether an event is in the list of allergies, or is a diagnosis that states one."""
    if event.kind == "allergy":
        return not denies_allergy(event.code, event.name)
    if event.code.startswith(TELLING_CODES):
        official = describe(event.code) or ""
        if "allerg" in official.lower() or official.startswith("Adverse effect of"):
            return True
    return event.kind in ("diagnosis", "other") and states_allergy(event.name)


def named_allergy(event: HealthEvent) -> HealthEvent:
    """Give an allergy its name as its code, since one such as "allergy to drug" covers many."""
    code, name = event.code, event.name
    system, own = system_of(code), code.partition(":")[2] or code
    if code in _NO_ALLERGY_CODES:
        return event
    if system == "RXNORM" and denies_allergy("", name):
        name = ""  # the drug is known, whatever else is not
    # Beside a code that is a name, a description that lacks it may be of the reaction.
    apart = system in ("ALLERGY", "DRUG") and not own.isdigit() and own not in name.lower()
    name = own if apart or (not name and system in _BY_NAME) else name or describe(code) or ""
    if not (short := name[:MAX_NAME_IN_CODE].strip()):
        return event._replace(name="")
    codes = _standard([code, *event.allergen_codes])
    return event._replace(code=canonical(f"ALLERGY:{short}"), name=name, allergen_codes=codes)


def allergies_in(events: Iterable[HealthEvent]) -> dict[str, tuple[str, ...]]:
    """Return each allergy's name, once, with its codes. One that has no name goes by its code."""
    found: dict[str, tuple[str, list[str]]] = {}
    for event in filter(is_allergy, events):
        name = event.name or describe(event.code) or re.sub("^(ALLERGY|DRUG):", "", event.code)
        name = normalize("NFKC", name)
        found.setdefault(name.casefold(), (name, []))[1].extend((event.code, *event.allergen_codes))
    return {name: _standard(codes) for _, (name, codes) in sorted(found.items())}


def _standard(codes: Iterable[str]) -> tuple[str, ...]:
    known = (code for code in codes if known_system(system_of(code)))
    return tuple(sorted({code for code in known if system_of(code) not in _BY_NAME}))
