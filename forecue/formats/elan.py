"""ELAN annotation files (.eaf)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import Columns
from forecue.formats.entries import TimedEntry
from forecue.formats.tiers import Tier, is_named_for_actions, read_tiers
from forecue.tables.elements import MAX_DEPTH, Element, read_elements
from forecue.tables.files import quote, stem_of, tidy
from forecue.tables.numerals import readings


@dataclass(frozen=True, slots=True)
class _WrittenTier:
    name: str
    type: str
    participant: str
    dependent: bool
    annotations: list[tuple[Element, str]]


@dataclass(frozen=True, slots=True)
class _Document:
    path: Path
    tiers: list[_WrittenTier] = field(default_factory=list)
    slots: dict[str, float] = field(default_factory=dict)
    annotations: dict[str, Element] = field(default_factory=dict)
    coded_types: set[str] = field(default_factory=set)  # those with a controlled vocabulary

    def resolved(self, tier: _WrittenTier) -> Tier:
        coded = tier.type in self.coded_types or is_named_for_actions(f"{tier.name} {tier.type}")
        session = stem_of(self.path)
        annotations = [
            TimedEntry(element.line, session, *self.span(element), text=value)
            for element, value in tier.annotations
        ]
        return Tier(tier.name, tier.participant, coded, tier.dependent, annotations)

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


def read_elan(path: Path, columns: Columns) -> Iterator[TimedEntry]:
    document = _parse(path)
    return read_tiers(path, [document.resolved(tier) for tier in document.tiers], columns)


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
                document.tiers.append(_WrittenTier(name, kind, participant, dependent, annotations))
                annotations = []
            case "LINGUISTIC_TYPE" if get("CONTROLLED_VOCABULARY_REF"):
                document.coded_types.add(get("LINGUISTIC_TYPE_ID", ""))
    return document


def _seconds(path: Path, line: int, milliseconds: str) -> float:
    if abs(value := readings(milliseconds).get("point", math.inf)) < 1e15:
        return value / 1000
    cause = f"{quote(milliseconds)} is not a time in milliseconds. Correct it."
    raise FileError(path, cause, line=line)
