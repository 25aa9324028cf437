"""An id belongs to whoever assigned it: ``ASSIGNER::id``. A bare id names no assigner."""

from hashlib import sha256

MAX_LENGTH = 200
SEPARATOR = "::"


def assigned_id(assigner: str, value: str) -> str:
    """Return an id with its assigner, or bare where there is none."""
    assigner = assigner.strip().removeprefix("urn:oid:").rstrip(":/")
    if not assigner:
        return value
    room = MAX_LENGTH - len(SEPARATOR) - len(value)
    if len(assigner) > room or SEPARATOR in assigner or not assigner.isprintable():
        assigner = sha256(assigner.encode(errors="replace")).hexdigest()[:7]
    return f"{assigner}{SEPARATOR}{value}"


def assigner_of(id_: str) -> str:
    assigner, _, value = id_.partition(SEPARATOR)
    return assigner if value else ""


def bare(id_: str) -> str:
    """Return an id without its assigner."""
    return id_.partition(SEPARATOR)[2] if assigner_of(id_) else id_


def may_be_same(one: str, other: str) -> bool:
    """Whether two ids are equal, or are so but for an assigner that only one of them names."""
    return one in (other, bare(other)) or other == bare(one)
