"""Which entries of a record are not true of its patient, by their status or their wording."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from forecue.records.allergies import is_allergy
from forecue.records.codes import describe, system_of
from forecue.records.events import HealthEvent, Retraction


class Untrue(NamedTuple):
    reason: str
    retracts: bool = False  # an earlier export may have had it as true


VOID = Untrue("cancelled, refuted or in error", retracts=True)
OVER = Untrue("allergy that is resolved or inactive", retracts=True)
ABSENT = Untrue("negative finding")
FAMILY = Untrue("family history")
SUSPECTED = Untrue("diagnosis that is only suspected")
PLANNED = Untrue("only drafted or planned")

# Spelled without spaces and marks. None is for a status that leaves an entry true.
_STATUSES: dict[str, Untrue | None] = {
    word: meaning
    for meaning, words in {
        VOID: "enteredinerror error inerror erroneous refuted cancelled canceled deleted ruledout "
        "excluded notdone nottaken notgiven declined void voided disproved",
        OVER: "resolved inactive",
        ABSENT: "negative neg negated absent knownabsent notpresent notdetected denied denies "
        "noknownreactionrisk",
        SUSPECTED: "suspected suspect possible probable provisional unconfirmed differential "
        "notconfirmed ruleout ro query questionable uncertain presumed hypothetical",
        PLANNED: "draft preparation registered intended planned",
        None: "active confirmed present positive final completed complete current chronic acute "
        "recurrence relapse remission amended corrected verified affirmed patient self",
    }.items()
    for word in words.split()
}
_RELATIVE = re.compile(
    r"fam(ily)?(h|m|$)|fhx?$|(mother|father|parent|sibling|brother|sister|relative)$"
)
_WORDINGS = {
    FAMILY: re.compile(r"\b(family (history|hx)|fam hx|fhx)\b|^fh\b", re.IGNORECASE),
    ABSENT: re.compile(
        r"^(no (history|evidence|signs?) of|negative for|denies)\b|\bruled out\W*$", re.IGNORECASE
    ),
    SUSPECTED: re.compile(r"^(rule out\b|r/o\b|\?)", re.IGNORECASE),
}
_NO = {"no", "n", "false"}


def why_untrue(event: HealthEvent, statuses: Iterable[str] = (), text: str = "") -> Untrue | None:
    """An allergy is kept while it is only suspected, and a diagnosis when it is over.

    ``text`` is what the clinician wrote, where that is not the event's name.
    """
    meanings = set(map(_meaning, filter(None, statuses)))
    if event.kind in ("diagnosis", "other"):
        meanings |= {_wording(event.code, event.name), _wording(event.code, text)}
    if meanings <= {None}:
        return None
    # A test was done whatever it found, but a disease may be sent as a test that found none.
    is_test = event.kind == "lab" and system_of(event.code) not in ("SNOMED", "ICD9", "ICD10")
    applies = {
        VOID: True,
        OVER: event.kind == "allergy",
        FAMILY: True,
        ABSENT: not is_test,
        SUSPECTED: not is_test and not is_allergy(event),
        PLANNED: event.kind != "allergy",
    }
    return next((each for each, holds in applies.items() if holds and each in meanings), None)


def retraction_of(event: HealthEvent, why: Untrue | None) -> Retraction | None:
    """Return what takes back an earlier copy of an entry, where one is known to be outdated."""
    if event.entry_id:
        return Retraction(*event[:4], entry_id=event.entry_id)
    if why and why.retracts and (event.time or event.kind == "allergy"):
        return Retraction(*event[:4], earlier_too=event.kind == "allergy")
    return None


@lru_cache(maxsize=1024)
def status_of_answer(value: str) -> str:
    """Return the status that an observation's value implies, as "No" does."""
    return "negative" if _word(value) in _NO or _meaning(value) is ABSENT else ""


def is_void(status: str) -> bool:
    return _meaning(status) is VOID


def is_known_status(status: str) -> bool:
    return _word(status) in _STATUSES or _meaning(status) is not None


@lru_cache(maxsize=1024)
def _meaning(status: str) -> Untrue | None:
    word = _word(status)
    return FAMILY if _RELATIVE.match(word) else _STATUSES.get(word)


def _word(status: str) -> str:
    """Leave out marks, the tag that SNOMED puts after a name, and what the status is of."""
    return re.sub(r"\(.*| (diagnosis|finding|result)$|[^a-z]", "", status[:100].lower())


@lru_cache(maxsize=1 << 16)
def _wording(code: str, name: str) -> Untrue | None:
    """ICD has codes of its own for a family history. Those mislead nobody, and stay."""
    for meaning, pattern in _WORDINGS.items():
        if pattern.search(name) and not pattern.search(describe(code) or ""):
            return meaning
    return None
