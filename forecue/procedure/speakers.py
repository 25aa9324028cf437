"""Who a speaker is, as far as their name tells."""

import re
from functools import lru_cache
from typing import Literal

Role = Literal["team", "facilitator", "patient", "relative", "device"]

_NAMES: dict[Role, str] = {
    "facilitator": r"facilitator|instructor|faculty|examiner|assessor|educator|tutor|trainer|"
    r"narrator|operator|control( room)?|sim tech\w*|voice of god|proctor|moderator",
    "relative": r"wife|husband|partner|mother|father|mum|mom|dad|parent|son|daughter|relative|"
    r"sister of|brother|friend|family|bystander",
    "patient": r"patient|pt|manikin|mannequin|simman|casualty|victim",
    "device": r"aed|defib(rillator)?|monitor|zoll|lifepak|device",
}
# "Defib nurse" and "Patient care tech" are jobs.
_A_JOB = re.compile(r"\b(nurse|tech|doctor|leader|student|learner|medic|rn)\b", re.IGNORECASE)


@lru_cache(maxsize=1024)
def role_of(speaker: str | None) -> Role:
    """Anyone who is not named as something else is of the team."""
    for role, names in _NAMES.items():
        named = re.search(rf"\b({names})\b", (speaker or "").replace("_", " "), re.IGNORECASE)
        if named and (role == "facilitator" or not _A_JOB.search(speaker or "")):
            return role
    return "team"


def is_outsider(speaker: str | None) -> bool:
    """Whether their words give findings, and earn the team no tick."""
    return role_of(speaker) in ("facilitator", "patient", "relative")
