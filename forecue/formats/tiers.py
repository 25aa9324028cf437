"""ELAN's tiers, from its own files or its tables: which to read, and as speech or as actions."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.entries import TimedEntry
from forecue.tables.files import listing, quote
from forecue.tables.headings import find_named, words_of

_ACTION_WORDS = {
    *("action", "actions", "activity", "activities", "event", "events", "task", "tasks"),
    *("step", "steps", "keystep", "keysteps", "behavior", "behaviour", "checklist"),
}


@dataclass(frozen=True, slots=True)
class Tier:
    name: str
    participant: str
    holds_actions: bool
    dependent: bool
    annotations: list[TimedEntry]  # each with its value as text


def is_named_for_actions(name: str) -> bool:
    return not _ACTION_WORDS.isdisjoint(words_of(name))


def read_tiers(path: Path, tiers: list[Tier], columns: Columns) -> Iterator[TimedEntry]:
    for tier in _choose(path, tiers, columns):
        as_actions = columns.kind == "actions" if columns.kind else tier.holds_actions
        for annotation in tier.annotations:
            entry = annotation._replace(actor=tier.participant, participant=tier.participant)
            yield entry._replace(action=entry.text, text="") if as_actions else entry


def _choose(path: Path, tiers: list[Tier], columns: Columns) -> list[Tier]:
    names = list(dict.fromkeys(tier.name for tier in tiers))
    if not names:
        raise FileError(path, "no tier has annotations. Annotate it and save it in ELAN.")
    chosen: set[str] = set()
    for wanted in columns.tiers:
        if (at := find_named(names, wanted)) is None:
            cause = f"no tier {quote(wanted)} has annotations. Give --tier one of {listing(names)}."
            raise FileError(path, cause)
        chosen.add(names[at])
    if chosen:
        return [tier for tier in tiers if tier.name in chosen]
    # Dependent tiers repeat their parent in pieces or in translation, so none is a default.
    top = [tier for tier in tiers if not tier.dependent]
    coded = [tier for tier in top if tier.holds_actions]
    free = [tier for tier in top if not tier.holds_actions]
    # A free tier with no participant, beside others, may hold the annotator's comments.
    spoken = [tier for tier in free if tier.participant or len(free) == 1]
    if columns.kind == "actions":
        default = coded or spoken
    else:
        default = spoken or ([] if free or columns.kind else coded)
    if not default:
        cause = f"it is not clear which tier to read. Give --tier any of {listing(names)}."
        raise FileError(path, cause)
    return default
