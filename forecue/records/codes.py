"""One spelling for each clinical code: its system, a colon, and the code as its maker prints it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from forecue.errors import ForecueError
from forecue.records import icd
from forecue.records.icd import counterparts, describe, hierarchy

__all__ = [
    "HEART_FAILURE",
    "OUTCOMES",
    "CodeError",
    "canonical",
    "counterparts",
    "describe",
    "hierarchy",
    "known_system",
    "matches",
    "outcome_codes",
    "possible_systems",
    "split_label",
    "system_of",
]

MAX_CODE_LENGTH = 200

# Spelled as `_system_key` leaves them: names from HL7 table 0396, OMOP and MEDS, URLs and OIDs.
_ALIASES = {
    "ICD9": "icd9 icd9cm icd9dx i9 i9c i9cdx 9 "
    "2.16.840.1.113883.6.103 2.16.840.1.113883.6.42 2.16.840.1.113883.6.2",
    "ICD10": "icd10 icd10cm icd10gm icd10am icd10ca icd10who i10 i10c 10 "
    "2.16.840.1.113883.6.90 2.16.840.1.113883.6.3",
    "ICD9PROC": "icd9proc icd9pcs icd9cmproc icd9sg i9cp i9p 2.16.840.1.113883.6.104",
    "ICD10PCS": "icd10pcs icd10proc i10p 2.16.840.1.113883.6.4",
    "SNOMED": "snomed snomedct snomedctus sct 2.16.840.1.113883.6.96",
    "RXNORM": "rxnorm rxn rxcui 2.16.840.1.113883.6.88",
    "LOINC": "loinc ln loincorg 2.16.840.1.113883.6.1",
    "NDC": "ndc 2.16.840.1.113883.6.69",
    "CPT": "cpt cpt4 c4 2.16.840.1.113883.6.12",
    "CVX": "cvx 2.16.840.1.113883.12.292",
    "ATC": "atc wc",
    "OMOP": "omop",
    "DRUG": "drug",
    "ALLERGY": "allergy",
}
_SYSTEMS = {alias: system for system, aliases in _ALIASES.items() for alias in aliases.split()}
_NO_REVISION = {"icd", "dx", "diag", "diagnosis"}  # written where a system belongs
_PROCEDURES = {"ICD9": "ICD9PROC", "ICD10": "ICD10PCS"}
_SHAPES = {
    system: re.compile(shape, re.ASCII)
    for system, shape in {
        "ICD9": r"(\d{3}|V\d\d)(\.?\d{1,2})?|E[089]\d\d(\.?\d)?",
        "ICD10": r"[A-Z]\d[\dA-Z](\.?[\dA-Z]{1,4})?",
        "ICD9PROC": r"\d\d(\.?\d{1,2})?",
        "ICD10PCS": r"[\dA-Z]{3,7}",
        "SNOMED": r"[1-9]\d{5,17}",
        "RXNORM": r"\d{1,8}",
        "LOINC": r"[A-Z]{0,3}\d{1,7}-\d",
        "OMOP": r"\d{1,10}",
    }.items()
}
_PREFIX = re.compile(r"[A-Za-z][\w .-]{0,29}", re.ASCII)
_RANGE = re.compile(r"[A-Z]?\d[\dA-Z]{1,2}-[A-Z]?\d[\dA-Z]{1,2}", re.ASCII)
_CODE = r"(?P<code>(?:[A-Za-z][\w-]*:)?[A-Z]?\d[\dA-Z]+(?:[.-][\dA-Z]{1,4}(?![a-z]))?)"
_LABELLED = [
    re.compile(pattern)
    for pattern in (
        _CODE + r"\s*[-\u2013\u2014:|=,]\s*(?P<name>.*[a-zA-Z]{2}.*?)\|?",
        _CODE + r"\s*[(\[](?P<name>.+)[)\]]",
        r"[(\[]" + _CODE + r"[)\]]\s*(?P<name>.+)",
        r"(?P<name>.+?)\s?[(\[]" + _CODE + r"[)\]]",
        r"(?P<name>.+?) [-\u2013\u2014|] " + _CODE,
        r"(?!\d{1,3} )" + _CODE + r" (?P<name>.*[a-zA-Z]{2}.*)",  # but not "100 mg"
    )
]


def _listed(**codes: str) -> tuple[str, ...]:
    return tuple(f"{system}:{code}" for system, some in codes.items() for code in some.split())


HEART_FAILURE = _listed(
    ICD9="428 398.91 402.01 402.11 402.91 404.01 404.03 404.11 404.13 404.91 404.93",
    ICD10="I50 I09.81 I11.0 I13.0 I13.2",
    SNOMED="84114007 88805009 42343007 48447003 56675007 10633002 85232009 128404006 367363000 "
    "417996009 418304008 441481004 441530006 443254009 443343001 443253003 443344007 446221000 "
    "703272007 46113002 10335000 92506005 153931000119109 153941000119100 153951000119103",
    OMOP="316139 4229440 319835 444031 442310 439846 443580 443587 40479192 40479576 40480602 "
    "40480603 40481042 40481043 44782718 44782719 44782733",
)
OUTCOMES = {
    "heart failure": HEART_FAILURE,
    "atrial fibrillation": _listed(ICD9="427.3", ICD10="I48", SNOMED="49436004 5370000"),
    "chronic kidney disease": _listed(
        ICD9="585",
        ICD10="N18",
        SNOMED="709044004 431855005 431856006 433144002 431857002 433146000 46177005",
    ),
    "copd": _listed(ICD9="491 492 496", ICD10="J41-J44", SNOMED="13645005 185086009 87433001"),
    "diabetes": _listed(ICD9="250", ICD10="E08-E13", SNOMED="73211009 44054006 46635009"),
    "hypertension": _listed(ICD9="401-405", ICD10="I10-I15", SNOMED="38341003 59621000"),
    "myocardial infarction": _listed(
        ICD9="410", ICD10="I21 I22", SNOMED="22298006 57054005 401303003 401314000"
    ),
    "stroke": _listed(
        ICD9="430 431 433.01 433.11 433.21 433.31 433.81 433.91 434.01 434.11 434.91 436",
        ICD10="I60 I61 I63 I64",
        SNOMED="230690007 422504002",
    ),
}


class CodeError(ForecueError):
    """``reason`` leaves the code out, so that it can head a tally or go in a log."""

    def __init__(self, code: str, reason: str, advice: str) -> None:
        super().__init__(f"{code[:60]!r} is a {reason}. {advice}")
        self.reason = reason


@lru_cache(maxsize=1 << 17)
def canonical(code: str, system: str | None = None, *, procedure: bool = False) -> str:
    """Return a code's one spelling, or raise ``CodeError``.

    A system written in the code outranks ``system``. With neither, the code is an ICD diagnosis if
    just one revision lists it, an error if both do, and otherwise stays as it is. ``procedure``
    picks the procedure volume of ICD, for sources that use one name for both.
    """
    code = " ".join(code.split())
    prefix, colon, rest = code.partition(":")
    if colon and _PREFIX.fullmatch(prefix):
        system, code = prefix, rest.strip()
    if not code or len(code) > MAX_CODE_LENGTH - 40 or not code.isprintable():
        raise CodeError(code, "code that is empty, too long or not text", "Check its column.")
    if not system or (not procedure and _system_key(system) in _NO_REVISION):
        found = [] if procedure else possible_systems(code)
        if len(found) > 1:
            advice = f"Write it as ICD9:{code} or ICD10:{code}."
            raise CodeError(code, "code of both ICD-9 and ICD-10, with no system", advice)
        return _spelled(code, found[0]) if found else code
    known = known_system(system)
    if known is None:
        return f"{_system_key(system).upper()[:30] or 'LOCAL'}:{code}"
    return _spelled(code, _PROCEDURES.get(known, known) if procedure else known)


def split_label(written: str, system: str | None = None) -> tuple[str, str]:
    """Return the code and the name in "I10 - Hypertension" or "Hypertension (I10)".

    Anything else comes back whole, with no name.
    """
    if known_system(written.partition(":")[0][:30]) in ("DRUG", "ALLERGY"):
        return written, ""
    for pattern in _LABELLED:
        if found := pattern.fullmatch(" ".join(written[:400].split())):
            code = found["code"]
            stated = known_system(system_of(code) or system or "") in _SHAPES
            if stated or possible_systems(code):
                return code, found["name"].strip()
    return written, ""


def known_system(name: str) -> str | None:
    """Return our name for a code system that forecue knows, under any of its aliases."""
    return _SYSTEMS.get(_system_key(name))


def system_of(code: str) -> str:
    """Return the system of a canonical code, or nothing where it has none."""
    prefix, colon, _ = code.partition(":")
    return prefix if colon else ""


def possible_systems(bare: str) -> list[str]:
    """Return the revisions of ICD that list a diagnosis which is written this way."""
    code = bare.upper()
    return [
        system
        for system in icd.DIAGNOSIS_SYSTEMS
        if _SHAPES[system].fullmatch(code) and icd.exists(_spelled(code, system))
    ]


@lru_cache(maxsize=1024)
def _system_key(name: str) -> str:
    name = name.strip().lower().removeprefix("urn:oid:").partition("|")[0].rstrip("/")
    if name.endswith("cms.gov/medicare/coding/icd10"):
        return "icd10pcs"
    if "snomed.info/sct" in name:  # which may go on to name an edition
        return "snomed"
    if re.fullmatch(r"[\d.]+", name):
        return name if name in _SYSTEMS else "oid" + name[-27:]
    return re.sub(r"[^a-z0-9]", "", name.rpartition("/")[2])


def _spelled(code: str, system: str) -> str:
    if system in ("DRUG", "ALLERGY"):
        return f"{system}:{code.lower()}"
    written = code.upper()
    if icd.is_nested(f"{system}:"):
        if _RANGE.fullmatch(written):
            return f"{system}:{written}"
        written = written.rstrip(".*+!†-")  # the marks of dagger and asterisk codes
        whole, dot, part = written.partition(".")
        if whole.isdigit() and system in ("ICD9", "ICD9PROC"):  # a spreadsheet drops leading zeros
            written = whole.zfill(3 if system == "ICD9" else 2) + dot + part
    if system in _SHAPES and not _SHAPES[system].fullmatch(written):
        raise CodeError(code, f"code marked {system} that is not one", "Check its system.")
    if icd.is_nested(f"{system}:"):
        return icd.dotted(system, written.replace(".", ""))
    return f"{system}:{written}"


def matches(code: str, prefixes: Iterable[str]) -> bool:
    """Whether a canonical code is one of these, or an ICD code under one or in its range."""
    if not icd.is_nested(code):
        return code in prefixes
    return any(
        icd.in_range(code, prefix) if "-" in prefix else code.startswith(prefix)
        for prefix in prefixes
        if icd.is_nested(prefix)
    )


def outcome_codes(names_or_codes: Iterable[str]) -> tuple[str, ...]:
    """Return the prefixes for outcomes given by name, or as codes, which are taken as they are."""
    found: list[str] = []
    given = [names_or_codes] if isinstance(names_or_codes, str) else names_or_codes
    for each in (part for whole in given for part in whole.split(",") if part.strip()):
        if named := OUTCOMES.get(" ".join(re.split(r"[\s_-]+", each.strip().lower()))):
            found += named
        elif system_of(code := canonical(each)):
            found.append(code)
        else:
            raise ForecueError(
                f"{each[:60]!r} is not an outcome. Give codes with their system, such as "
                f"ICD10:I50, or one of: {', '.join(OUTCOMES)}."
            )
    return tuple(dict.fromkeys(found))
