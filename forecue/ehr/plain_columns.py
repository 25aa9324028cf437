"""What each column of a plain table of health records holds, going by its heading."""

import re
from collections.abc import Collection
from functools import lru_cache

from forecue.records.codes import known_system
from forecue.records.events import EventKind

# Each role's headings, the most telling first. A stay's codes are known at its end.
ROLES = {
    "patient": "patient patientid patid ptid pid subjectid personid mrn patientnumber patientno "
    "subject person memberid",
    "time": "recordeddate recorded recordedat dischargedate dischargetime dischtime discharged "
    "datetime timestamp date eventdate eventtime diagnosisdate visitdate encounterdate "
    "servicedate time start startdate starttime admissiondate admitdate admittime",
    "visit": "visit visitnumber visitno visitnum visitindex visitid encounter encounterid",
    "system": "system codesystem codingsystem vocabulary vocabularyid icdversion codetype",
    "kind": "kind eventtype type category domain",
    "name": "description display codename codedescription",
    "entry_id": "entryid allergyid",
    "value": "value numericvalue result resultvalue",
    "unit": "unit units valueuom",
    "weight": "weightkg bodyweightkg weightkgs weightlb weightlbs weightg bodyweight weight",
    "sex": "sex gender",
    "born": "birthyear yearofbirth yob birthdate dateofbirth dob born",
}
# A table may have several of these, and each may say that a row is not true of its patient.
STATUS_HEADINGS = (
    "status clinicalstatus verificationstatus diagnosisstatus conditionstatus allergystatus "
    "problemstatus dxstatus certainty assertion experiencer"
).split()
# Where the cell says yes, the heading is the status.
FLAG_HEADINGS = "negated ruledout suspected familyhistory".split()
KINDS: dict[str, EventKind] = {
    **dict.fromkeys("diagnosis diagnoses diag dx condition conditions".split(), "diagnosis"),
    **dict.fromkeys("procedure procedures".split(), "procedure"),
    **dict.fromkeys("drug drugs medication medications prescription prescriptions".split(), "drug"),
    **dict.fromkeys("lab labs measurement observation observations".split(), "lab"),
    **dict.fromkeys("allergy allergies allergen allergyintolerance".split(), "allergy"),
}
_CODE_HEADING = re.compile(
    r"(?:(?:primary|principal|secondary|main|other|known|drug|medication|food)(?=[a-z]))??"
    rf"(?P<of>{'|'.join(KINDS)}|icd(?:9|10)(?:cm)?(?:dx)?|icd|event|concept|^)(?:codes?)?\d{{0,2}}"
)
_NAME_HEADING = re.compile(r"(?P<of>drug|medication|allergy|allergen)(?:names?|list)")


def score(names: Collection[str]) -> int:
    """Say how much a row looks like the header of events, or of a list of patients."""
    roles, codes = roles_of(names), code_columns(names)
    usable = "patient" in roles and (codes or roles.keys() & {"sex", "born", "weight"})
    return len(roles) + len(codes) if usable else 0


def roles_of(names: Collection[str]) -> dict[str, str]:
    found = {role: [n for n in known.split() if n in names] for role, known in ROLES.items()}
    if "id" in names and (found["sex"] or found["born"]) and not code_columns(names):
        found["patient"].append("id")  # in a table of events it could be the row's
    return {role: present[0] for role, present in found.items() if present}


def code_columns(names: Collection[str]) -> list[str]:
    if "code" in names:  # beside it, "diagnosis" or "drug" describes the code
        return ["code", *(n for n in names if kind_in(n) == "allergy" and _stands_alone(n, names))]
    return [
        name
        for name in names
        if (system_in(name) or _CODE_HEADING.fullmatch(name) or kind_in(name))
        and name[:1].isalpha()
        and _stands_alone(name, names)
    ]


def _stands_alone(heading: str, names: Collection[str]) -> bool:
    """Of a column of codes and one of their names, read the codes. Allergies go by name."""
    stem = re.sub("(name|code)$", "", heading)
    endings = ("name", "", "code") if kind_in(heading) == "allergy" else ("code", "", "name")
    return heading == next(stem + each for each in endings if stem + each in names)


@lru_cache(maxsize=1024)
def kind_in(heading: str) -> EventKind | None:
    found = _CODE_HEADING.fullmatch(heading) or _NAME_HEADING.fullmatch(heading)
    return KINDS.get(found["of"]) if found else None


def system_in(heading: str) -> str | None:
    return known_system(re.sub(r"codes?\d*$", "", heading))
