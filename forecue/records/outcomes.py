"""What makes a patient a case."""

from dataclasses import dataclass
from typing import Self

from forecue.records.codes import HEART_FAILURE, OUTCOMES, matches, outcome_codes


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
