"""ELAN annotation files (.eaf). A tier is read as speech or as actions."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.entries import Entry
from forecue.tables.elements import MAX_DEPTH, Element, read_elements
from forecue.tables.files import listing, quote, stem_of, tidy
from forecue.tables.headings import find_named, words_of

_ACTION_WORDS = {
    *("action", "actions", "activity", "activities", "event", "events", "task", "tasks"),
    *("step", "steps", "keystep", "keysteps", "behavior", "behaviour", "checklist"),
}


@dataclass(frozen=True, slots=True)
class _Tier:
    name: str
    type: str
    participant: str
    dependent: bool
    annotations: list[tuple[Element, str]]


@dataclass(frozen=True, slots=True)
class _Document:
    path: Path
    tiers: list[_Tier] = field(default_factory=list)
    slots: dict[str, float] = field(default_factory=dict)
    annotations: dict[str, Element] = field(default_factory=dict)
    coded_types: set[str] = field(default_factory=set)  # those with a controlled vocabulary

    def holds_actions(self, tier: _Tier) -> bool:
        named = _ACTION_WORDS.intersection(words_of(f"{tier.name} {tier.type}"))
        return bool(named) or tier.type in self.coded_types

    def span(self, annotation: Element) -> tuple[float, float]:
        """A reference annotation has the times of the one that it refers to."""
        timed = annotation
        for _ in range(MAX_DEPTH):
            timed = self.annotations.get(timed.attributes.get("ANNOTATION_REF", ""), timed)
            start, end = (timed.attributes.get(f"TIME_SLOT_REF{side}") for side in "12")
            if start in self.slots and end in self.slots:
                return self.slots[start], self.slots[end]
        cause = "the annotation refers to a time that is missing. Open and save the file in ELAN."
        raise FileError(self.path, cause, line=annotation.line)


def read_elan(path: Path, columns: Columns) -> Iterator[Entry]:
    document = _parse(path)
    session = stem_of(path)
    for tier in _choose(document, columns):
        as_actions = columns.kind == "actions" if columns.kind else document.holds_actions(tier)
        for annotation, value in tier.annotations:
            yield Entry(
                annotation.line,
                session,
                *document.span(annotation),
                action=value if as_actions else "",
                text="" if as_actions else value,
                actor=tier.participant,
                participant=tier.participant,
            )


def _parse(path: Path) -> _Document:
    document = _Document(path)
    latest, value = 0.0, ""
    annotations: list[tuple[Element, str]] = []
    for element in read_elements(path, "ANNOTATION_DOCUMENT"):
        get = element.attributes.get
        match element.tag:
            case "HEADER" if get("TIME_UNITS", "milliseconds") != "milliseconds":
                cause = "the times count frames, not milliseconds. Open and save the file in ELAN."
                raise FileError(path, cause, line=element.line)
            case "TIME_SLOT":
                # Slots are in order, and one that is not aligned shares the time before it.
                if (milliseconds := get("TIME_VALUE")) is not None:
                    latest = _seconds(path, element.line, milliseconds.strip())
                document.slots[get("TIME_SLOT_ID", "")] = latest
            case "ANNOTATION_VALUE":
                value = tidy(element.text)
            case "ALIGNABLE_ANNOTATION" | "REF_ANNOTATION":
                if identifier := get("ANNOTATION_ID"):
                    document.annotations[identifier] = element
                if value:
                    annotations.append((element, value))
                value = ""
            case "TIER" if annotations:
                name, kind = get("TIER_ID", ""), get("LINGUISTIC_TYPE_REF", "")
                participant, dependent = tidy(get("PARTICIPANT", "")), bool(get("PARENT_REF"))
                document.tiers.append(_Tier(name, kind, participant, dependent, annotations))
                annotations = []
            case "LINGUISTIC_TYPE" if get("CONTROLLED_VOCABULARY_REF"):
                document.coded_types.add(get("LINGUISTIC_TYPE_ID", ""))
    return document


def _seconds(path: Path, line: int, milliseconds: str) -> float:
    if milliseconds.isdecimal() and len(milliseconds) < 15:
        return int(milliseconds) / 1000
    cause = f"{quote(milliseconds)} is not a time in milliseconds. Correct it."
    raise FileError(path, cause, line=line)


def _choose(document: _Document, columns: Columns) -> list[_Tier]:
    names = [tier.name for tier in document.tiers]
    if not names:
        raise FileError(document.path, "no tier has annotations. Annotate it and save it in ELAN.")
    chosen: set[int] = set()
    for wanted in columns.tiers:
        if (at := find_named(names, wanted)) is None:
            cause = f"no tier {quote(wanted)} has annotations. Give --tier one of {listing(names)}."
            raise FileError(document.path, cause)
        chosen.add(at)
    if chosen:
        return [document.tiers[at] for at in sorted(chosen)]
    # Dependent tiers repeat their parent in pieces or in translation, so none is a default.
    top = [tier for tier in document.tiers if not tier.dependent]
    coded = [tier for tier in top if document.holds_actions(tier)]
    free = [tier for tier in top if not document.holds_actions(tier)]
    # A free tier with no participant, beside others, may hold the annotator's comments.
    spoken = [tier for tier in free if tier.participant or len(free) == 1]
    if columns.kind == "actions":
        default = coded or spoken
    else:
        default = spoken or ([] if free or columns.kind else coded)
    if not default:
        cause = f"it is not clear which tier to read. Give --tier any of {listing(names)}."
        raise FileError(document.path, cause)
    return default
