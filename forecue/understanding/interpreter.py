"""Reads one line by the phrases of a scenario's concepts, and by its grammar."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from forecue.procedure.concepts import Concept
from forecue.procedure.events import Mention, Reply
from forecue.procedure.formulary import Formulary
from forecue.procedure.scenario import Scenario
from forecue.procedure.words import MARKS, Word, words
from forecue.understanding.clauses import clauses
from forecue.understanding.markers import Marker
from forecue.understanding.moods import moods
from forecue.understanding.replies import reply_in
from forecue.understanding.spotting import Spot, Spotter
from forecue.understanding.status import Verdict, verdicts

MAX_WORDS = 400  # of one line. An utterance is cut into lines long before this.


class Parsed(NamedTuple):
    """What the phrases and the grammar make of one line, with no context."""

    words: list[Word]
    verdicts: list[Verdict]
    mentions: tuple[Mention, ...]
    reply: Reply | None
    numbers: frozenset[float]
    decoyed: frozenset[str]  # concepts that it only seems to name
    tells: bool  # it has a clause that neither asks, supposes nor denies

    @property
    def length(self) -> int:
        return sum(word.text not in MARKS for word in self.words)

    @property
    def spots(self) -> list[Spot]:
        return [verdict.spot for verdict in self.verdicts]


class Interpreter:
    def __init__(self, concepts: Mapping[str, Concept], formulary: Formulary) -> None:
        self.concepts, self.formulary = concepts, formulary
        self.spotter = Spotter(concepts, formulary)

    def parse(self, text: str) -> Parsed:
        said = self.spotter.sounds.mend(words(text)[:MAX_WORDS])
        spots, decoyed = self.spotter.spot(said)
        parts = clauses(said, spots)
        for clause, mood in zip(parts, list(moods(parts)), strict=True):
            clause.mood = mood
        # After a concept is named, "it" means that concept.
        first = next((clause.start for clause in parts if clause.spots), inf)
        plain = (clause for clause in parts if clause.mood == "real" and clause.start < first)
        # In "One milligram, given", the dose is not the reply.
        replies = filter(None, map(reply_in, plain))
        reply = min(replies, key=lambda each: each == "dose", default=None)
        judged = list(verdicts(parts))
        tells = any(c.mood == "real" and not c.has(Marker.NOT, Marker.REFUSE) for c in parts)
        numbers = frozenset(word.value for word in said if word.value and word.value != 1)
        return Parsed(said, judged, self._mentions(judged), reply, numbers, decoyed, tells)

    def _mentions(self, judged: Sequence[Verdict]) -> tuple[Mention, ...]:
        found: dict[str, Mention] = {}
        for mention in (each for verdict in judged for each in _yielded(verdict)):
            earlier = found.get(mention.concept)
            if earlier is None or self._overrides(mention, earlier):
                found[mention.concept] = mention
        return tuple(found.values())

    def _overrides(self, later: Mention, earlier: Mention) -> bool:
        """Whether the later of two statements about one concept is the one that counts."""
        if later.status in ("mentioned", earlier.status):
            return later.note == "allergy"
        if self.concepts[later.concept].kind == "finding":
            return True
        return earlier.status != "done" and (earlier.status, later.status) != ("prepare", "negated")


@lru_cache(maxsize=64)
def interpreter_for(scenario: Scenario) -> Interpreter:
    return Interpreter(scenario.concepts, scenario.drugs)


def _yielded(verdict: Verdict) -> Iterator[Mention]:
    """Yield a verdict's own mention, then those that it implies."""
    spot, status = verdict.spot, verdict.status
    yield Mention(concept=spot.name, status=status, note=verdict.note)
    for name in spot.concept.implies:
        # A pulse that is there has been checked, as much as one that is not.
        found = spot.concept.kind == "finding" and spot.form == "absent" and status == "negated"
        yield Mention(concept=name, status="done" if found else status)
