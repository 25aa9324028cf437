"""Says in plain words what is wrong with a form's field."""

from collections.abc import Mapping
from typing import Any

# By the start of pydantic's name for the fault. The first that fits is used.
_REMEDIES = {
    "missing": "is missing. Fill it in",
    "string_too_short": "is too short. Use {min_length} or more characters",
    "string_too_long": "is too long. Use at most {max_length} characters",
    "string_pattern": "has a character that cannot be used. Type it again",
    "too_long": "has too many entries. Give at most {max_length}",
    "greater_than_equal": "must be {ge} or more",
    "greater_than": "must be more than {gt}",
    "less_than_equal": "must be {le} or less",
    "less_than": "must be less than {lt}",
    "int_": "must be a whole number, such as 30",
    "float_": "must be a number, such as 2.5",
    "finite_": "must be a number, such as 2.5",
    "date": "must be a date, such as 2027-01-31",
    "literal_": "must be one of {expected}",
}
_LABELS = {
    "tau": "the model's threshold",
    "k": "the number of steps ahead",
    "days": "the number of days",
    "since": "the first date",
    "until": "the last date",
    "page": "the page number",
    "overall": "the overall grade",
    "rater": "your name",
    "files": "a file",
}
_UNREADABLE = "That could not be read. Reload the page, and try again."


def in_plain_words(fault: Mapping[str, Any]) -> str:
    """``fault`` is one of the errors of a pydantic validation."""
    if fault["type"] == "value_error":  # one of forecue's own checks, which gives its reason
        return f"That cannot be used: {str(fault['ctx']['error']).rstrip('.')}."
    names = [part for part in fault["loc"] if isinstance(part, str) and part != "body"]
    remedy = next(
        (each for kind, each in _REMEDIES.items() if fault["type"].startswith(kind)), None
    )
    if not (names and remedy):
        return _UNREADABLE
    label = _LABELS.get(names[-1]) or f"the {names[-1].removesuffix('_s').replace('_', ' ')}"
    limits = {
        name: f"{limit:g}" if isinstance(limit, float) else limit
        for name, limit in fault.get("ctx", {}).items()
    }
    return f"{label.capitalize()} {remedy.format(**limits)}."
