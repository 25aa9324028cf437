"""One line as the reader's network takes it: its words, what phrases found, and who spoke when."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import log1p
from typing import NamedTuple, get_args

import numpy as np
from tokenizers import Tokenizer

from forecue.models.reader.inputs import LineInput
from forecue.procedure.concepts import Concept, Kind
from forecue.procedure.events import Reply, SpeechHeard
from forecue.procedure.speakers import Role, role_of
from forecue.procedure.values import Status
from forecue.understanding.interpreter import Parsed

# No concept of a pack: the line names what the patient is allergic to.
ALLERGY = "allergy"
MAX_TOKENS = 96

_NOTES = "recap", "not_yet", "allergy", "earlier"
_FORMS = "phrases", "stated", "absent", "ordered"
_TRAITS = "once", "by_saying", "inserted", "lasting"
_GAPS_S = 3, 8, 20, 60, 120
# Of the last line that named a concept, which "it" or a bare number may go back to.
_NAMED = (
    "named",
    "lines since",
    "seconds since",
    "last of its kind",
    "by this speaker",
    "same number",
    "was asked for",
    "was done",
)
PHRASED = (
    *get_args(Status),
    *_NOTES,
    *(f"form {each}" for each in _FORMS),
    *get_args(Kind),
    *_TRAITS,
    *_NAMED,
)
SETTING = (
    *("gap", "first line", "same speaker", "other speaker"),
    *(f"gap over {gap_s}" for gap_s in _GAPS_S),
    *get_args(Role),
    *(f"reply {reply}" for reply in get_args(Reply)),
)


class Line(NamedTuple):
    heard: SpeechHeard
    parsed: Parsed


class Naming(NamedTuple):
    number: int  # of the line
    line: Line
    status: Status


@dataclass(slots=True)
class Past:
    """The lines so far, as far as the next one can lean on them."""

    lines: int = 0
    last: SpeechHeard | None = None
    named: dict[str, Naming] = field(default_factory=dict)

    def add(self, line: Line) -> None:
        self.lines, self.last = self.lines + 1, line.heard
        for each in line.parsed.mentions:
            self.named[each.concept] = Naming(self.lines, line, each.status)


class Features:
    def __init__(self, concepts: Mapping[str, Concept], tokenizer: Tokenizer) -> None:
        self.concepts = {**concepts, ALLERGY: Concept(label="allergy", kind="finding")}
        self.names = list(self.concepts)
        self._rows = {name: row for row, name in enumerate(self.names)}
        self._tokenizer = tokenizer
        self._traits = np.zeros((len(self.names), len(PHRASED)), np.float32)
        for row, concept in enumerate(self.concepts.values()):
            for trait in (concept.kind, *(each for each in _TRAITS if getattr(concept, each))):
                self._traits[row, PHRASED.index(trait)] = 1

    def of(self, line: Line, past: Past) -> LineInput:
        parsed = line.parsed
        texts = [word.text if word.value is None else f"{word.value:g}" for word in parsed.words]
        encoded = self._tokenizer.encode(texts, is_pretokenized=True)
        tokens = np.array(encoded.ids[:MAX_TOKENS], np.int64)
        of_word = np.array([-1 if at is None else at for at in encoded.word_ids[:MAX_TOKENS]])
        spots = np.zeros((len(self.names), len(tokens)), np.float32)
        phrased = self._traits.copy()
        for spot in parsed.spots:
            spots[self._rows[spot.name], (of_word >= spot.start) & (of_word < spot.end)] = 1
            phrased[self._rows[spot.name], PHRASED.index(f"form {spot.form}")] = 1
        for mention in parsed.mentions:
            row = self._rows[ALLERGY if mention.note == "allergy" else mention.concept]
            for feature in filter(None, (mention.status, mention.note)):
                if feature in PHRASED:
                    phrased[row, PHRASED.index(feature)] = 1
        latest = {
            self.concepts[name].kind: each.number
            for name, each in sorted(past.named.items(), key=lambda each: each[1].number)
        }
        for name, naming in past.named.items():
            is_latest = naming.number == latest[self.concepts[name].kind]
            phrased[self._rows[name], -len(_NAMED) :] = _named(line, naming, past, is_latest)
        return LineInput(tokens, spots, phrased, _setting(line, past.last))

    def label_tokens(self, name: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(self.concepts[name].label).ids
        return tokens[:MAX_TOKENS]


def _named(line: Line, naming: Naming, past: Past, is_latest: bool) -> list[float]:
    heard, then = line.heard, naming.line.heard
    values: dict[str, float] = {
        "named": 1,
        "lines since": 2 / (2 + past.lines - naming.number),
        "seconds since": 40 / (40 + abs(heard.time_s - then.time_s)),
        "last of its kind": is_latest,
        "by this speaker": heard.speaker is not None and heard.speaker == then.speaker,
        "same number": not line.parsed.numbers.isdisjoint(naming.line.parsed.numbers),
        "was asked for": naming.status in ("ordered", "prepare"),
        "was done": naming.status == "done",
    }
    return [values[name] for name in _NAMED]


def _setting(line: Line, before: SpeechHeard | None) -> np.ndarray:
    heard = line.heard
    gap_s = abs(heard.time_s - before.time_s) if before else 0
    named = bool(heard.speaker and before and before.speaker)
    values: dict[str, float] = {
        "gap": log1p(min(gap_s, 600)) / 3,
        "first line": before is None,
        "same speaker": named and before is not None and heard.speaker == before.speaker,
        "other speaker": named and before is not None and heard.speaker != before.speaker,
        **{f"gap over {each}": gap_s > each for each in _GAPS_S},
        role_of(heard.speaker): bool(heard.speaker),
        f"reply {line.parsed.reply}": 1,
    }
    return np.array([values.get(name, 0) for name in SETTING], np.float32)
