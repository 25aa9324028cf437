"""What makes a patient a case."""

from dataclasses import dataclass
from typing import Self

from forecue.records.codes import HEART_FAILURE, OUTCOMES, matches, outcome_codes
from forecue.records.histories import Cohort
from forecue.records.icd import is_nested


@dataclass(frozen=True, slots=True)
class Outcome:
    name: str = "heart failure"
    codes: tuple[str, ...] = HEART_FAILURE  # none where only a cohort's labels say who has it

    @classmethod
    def of(cls, names_or_codes: str) -> Self:
        codes = outcome_codes([names_or_codes])
        known = (name for name, listed in OUTCOMES.items() if listed == codes)
        return cls(next(known, names_or_codes.strip()), codes)

    def includes(self, code: str) -> bool:
        return matches(code, self.codes)


def namesakes(cohort: Cohort) -> list[str]:
    """Warn of codes in the histories that bear the outcome's name.

    Only ICD comes with its hierarchy, so a narrower code of another system makes no case.
    """
    named = cohort.outcome.casefold() if cohort.outcome_codes else None
    used = {code for history in cohort.histories for code in history.codes}
    found = [
        f"{code} ({name})"
        for code in sorted(used)
        if named
        and named in (name := cohort.names.get(code, "")).casefold()
        and not is_nested(code)
    ]
    note = (
        f"Named like the outcome, and not counted as it: {', '.join(found[:5])}"
        f"{', and others' * (len(found) > 5)}. Add to --outcome any that mean it."
    )
    return [note] if found else []
