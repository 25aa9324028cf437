"""What each role may reach. A path that is not named here is for instructors and administrators."""

import re

from forecue.console.accounts import User

RATERS_HOME = "/blind"

_ANYONES = re.compile(r"/login|/(static|display)/.*")
_OWN_ACCOUNT = re.compile(r"GET /account(/login)?|POST /(account|logout)")
_RATERS = re.compile(
    r"GET /blind|GET /sessions/.+/(blind|blind/signed|audio|video)|POST /sessions/.+/grades"
)
_ADMINISTRATORS = re.compile(
    r"\w+ /accounts|POST /(data/|uploads/(records|risk-model))|GET /data/erasures"
)


def is_open(path: str) -> bool:
    """Whether a path needs no login."""
    return bool(_ANYONES.fullmatch(path))


def refusal(user: User, method: str, path: str) -> str | None:
    """Say why a user may not make a request, if they may not."""
    asked = f"{method} {path}"
    if is_open(path) or _OWN_ACCOUNT.fullmatch(asked):
        return None
    if user.is_rater and not _RATERS.fullmatch(asked):
        return "A rater's account opens only the blind sheets."
    if not user.is_administrator and _ADMINISTRATORS.match(asked):
        return "Only an administrator can do that."
    return None
