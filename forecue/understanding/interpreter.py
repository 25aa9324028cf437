"""Turns an utterance, or the label of a logged action, into mentions of a scenario's concepts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from math import inf

from forecue.procedure.concepts import Concept
from forecue.procedure.events import ActionReported, InputUnderstood, Mention, SpeechHeard
from forecue.procedure.scenario import Scenario
from forecue.procedure.words import Word, words
from forecue.understanding.clauses import Clause, clauses
from forecue.understanding.doses import read_ago, read_dose, read_nth, read_value
from forecue.understanding.moods import moods
from forecue.understanding.replies import misheard_subject, reply_in
from forecue.understanding.spotting import Spotter
from forecue.understanding.status import Verdict, verdicts

LEAST_LIKENESS = 50
_ENDING = re.compile(r"(.+) (?:end|ends|ended|off)")  # the label "CPR end"


class Interpreter:
    def __init__(self, concepts: Mapping[str, Concept]) -> None:
        self._concepts = concepts
        self._spotter = Spotter(concepts)
        drugs = {name: concept for name, concept in concepts.items() if concept.kind == "drug"}
        self._drugs = {sound: name for name, drug in drugs.items() for sound in drug.sounds}
        self._by_label = {_spaced(concept.label): name for name, concept in concepts.items()}
        self._by_label |= {_spaced(name): name for name in concepts}

    def understand(self, event: SpeechHeard | ActionReported) -> InputUnderstood:
        if isinstance(event, ActionReported):
            return InputUnderstood(
                time_s=event.time_s,
                evidence=event.evidence or event.concept,
                mentions=self._reported(event),
                spoken=False,
            )
        parts = self.clauses(event.text)
        plain = [clause for clause in parts if clause.mood == "real"]
        # After a concept is named, "it" means that concept.
        first = next((clause.start for clause in parts if clause.spots), inf)
        replies = ((reply, c) for c in plain if c.start < first and (reply := reply_in(c)))
        # In "One milligram, given", the dose is not the reply.
        reply, clause = min(replies, key=lambda found: found[0] == "dose", default=(None, None))
        mentions = self._mentions(parts) or tuple(self._unsure(plain))
        if mentions and reply in ("dose", "measured"):
            reply, clause = None, None
        value = read_value(clause.words) if clause else None
        return InputUnderstood(
            time_s=event.time_s,
            evidence=event.text,
            mentions=mentions,
            reply=reply,
            value=value[0] if value else None,
        )

    def mentions(self, text: str) -> tuple[Mention, ...]:
        """Return each concept that the text names, once."""
        return self._mentions(self.clauses(text))

    def clauses(self, text: str) -> list[Clause]:
        said = self._spotter.sounds.mend(words(text))
        parts = clauses(said, self._spotter.spot(said))
        for clause, mood in zip(parts, list(moods(parts)), strict=True):
            clause.mood = mood
        return parts

    def _mentions(self, parts: Sequence[Clause]) -> tuple[Mention, ...]:
        found: dict[str, Mention] = {}
        for mention in (each for verdict in verdicts(parts) for each in _yielded(verdict)):
            earlier = found.get(mention.concept)
            if earlier is None or self._overrides(mention, earlier):
                found[mention.concept] = mention
        return tuple(found.values())

    def _unsure(self, plain: Iterable[Clause]) -> Iterator[Mention]:
        """Yield the drugs that the subject of "… has gone in" is somewhat like."""
        for subject in filter(None, map(misheard_subject, plain)):
            for likeness, sound in self._spotter.sounds.alike(subject):
                if likeness < LEAST_LIKENESS or sound == subject:  # heard well, and not ours
                    break
                if sound in self._drugs:
                    yield Mention(concept=self._drugs[sound], status="done", note="unsure")

    def _overrides(self, later: Mention, earlier: Mention) -> bool:
        """Whether the later of two statements about one concept is the one that counts."""
        if later.status in ("mentioned", earlier.status):
            return later.note == "allergy"
        if self._concepts[later.concept].kind == "finding":
            return True
        return earlier.status != "done" and (earlier.status, later.status) != ("prepare", "negated")

    def _reported(self, event: ActionReported) -> tuple[Mention, ...]:
        """Read a label such as ``Give epi`` or ``attach_defib_pads``. An unknown one is kept."""
        label = _spaced(event.concept)
        if label not in self._by_label and (ended := _ENDING.fullmatch(label)):
            label = f"stop {ended[1]}"
        named = () if label in self._by_label else self.mentions(label)
        return tuple(
            Mention(
                concept=mention.concept,
                # A log's labels are often imperatives, and still record what was done.
                status=mention.status if _qualifies(mention) else event.status,
                dose=event.dose or mention.dose,
                note=mention.note,
            )
            for mention in named
            or [Mention(concept=self._by_label.get(label, event.concept), status=event.status)]
        )


@lru_cache(maxsize=64)
def interpreter_for(scenario: Scenario) -> Interpreter:
    return Interpreter(scenario.concepts)


def _qualifies(mention: Mention) -> bool:
    return mention.status in ("prepare", "negated", "mentioned")


def _spaced(label: str) -> str:
    return re.sub(r"[\s_-]+", " ", label).strip().lower()


def _yielded(verdict: Verdict) -> Iterator[Mention]:
    """Yield a verdict's own mention, then those that it implies or shows."""
    spot, status = verdict.spot, verdict.status
    concept = spot.concept
    said, at = _own_words(verdict)
    earlier = verdict.note == "earlier"
    dosed = concept.kind == "drug" and (status != "mentioned" or earlier)
    counted = status == "done" and (concept.kind == "drug" or spot.name == "shock")
    yield Mention(
        concept=spot.name,
        status=status,
        dose=read_dose(said, at) if dosed else None,
        note=verdict.note,
        nth=read_nth(said, at) if counted else None,
        ago_s=read_ago(said) if earlier else None,
    )
    for name in concept.implies:
        # A pulse that is there has been checked, as much as one that is not.
        found = concept.kind == "finding" and spot.form == "absent" and status == "negated"
        yield Mention(concept=name, status="done" if found else status)
    if concept.reading and status == "done" and (value := read_value(said[at:])):
        yield Mention(concept=concept.reading.finding, status=concept.reading.status(*value))


def _own_words(verdict: Verdict) -> tuple[list[Word], int]:
    """Return the words that can hold a concept's numbers, and its place among them."""
    spot, clause = verdict.spot, verdict.clause
    texts = [word.text for word in clause.words]
    at, first, last = spot.start - clause.start, 0, len(texts)
    if len({each.name for each in clause.spots}) > 1:
        lists = [i for i, text in enumerate(texts) if text in ("and", "or", "plus")]
        first = max((i for i in lists if i < at), default=first)
        last = min((i for i in lists if i > at), default=last)
    said = clause.words[first:last]
    if last == len(texts):
        for later in takewhile(lambda each: each.link == ",", verdict.tail):
            said += later.words
    return said, at - first
