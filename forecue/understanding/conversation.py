"""Understands each line of one session in the light of those before it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from forecue.models.reader.inputs import PARTS, SAID, Floats
from forecue.models.reader.model import Answer, Reader, reader_in
from forecue.procedure.allergies import allergens
from forecue.procedure.events import InputUnderstood, Mention, SpeechHeard
from forecue.procedure.recording import OPEN_S
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import Status
from forecue.understanding.belief import BELIEVED_OF_A_DOSE, DOUBTED, believed
from forecue.understanding.details import detailed
from forecue.understanding.features import ALLERGY, Features, Line, Past
from forecue.understanding.interpreter import Parsed, interpreter_for
from forecue.understanding.scenes import Scenes

REMEMBERED_LINES = 150  # a session that is read back is followed again from this far back
_TALKED_OF_S = 180  # a concept that was not trained on can go unnamed for this long
_A_SHORT_LINE = 8  # words
_A_BARE_REPLY = 4  # words
_ANSWERS = "given", "all_given", "done", "delivered", "cancel"
_BY_ITS_TURN = 0.7  # the confidence that a bare reply answers the latest order
_HANDLING = frozenset("checking getting doing taking opening looking finding".split())
_LIKE_A_DRUG = 55  # out of 100


class Listening:
    """What all conversations of one scenario share."""

    def __init__(self, scenario: Scenario, reader: Reader) -> None:
        self.reader, self.interpreter = reader, interpreter_for(scenario)
        self.features = Features(scenario.concepts, reader.tokenizer)
        known = reader.descriptions
        self.untrained = {name for name in self.features.names if name not in known}
        self.descriptions: Floats = np.stack(
            [
                known[name] if name in known else reader.describe(self.features.label_tokens(name))
                for name in self.features.names
            ]
        )
        # A pack's own name for a drug takes the place of the class that would have recorded it.
        self.stands_for = {
            name: scenario.drugs.concept_of(each.drug)
            for name, each in scenario.concepts.items()
            if name in self.untrained and each.drug in scenario.drugs.drugs
        }


@lru_cache(maxsize=64)
def listening_for(scenario: Scenario, reader: Reader | None = None) -> Listening:
    return Listening(scenario, reader or reader_in())


class Conversation:
    def __init__(self, listening: Listening) -> None:
        self._listening = listening
        self._concepts = listening.features.concepts
        self._memory: Sequence[Floats] | None = None
        self._past = Past()
        self._waiting: dict[str, tuple[float, Status]] = {}  # asked for, the latest last
        self._scenes = Scenes()

    def hear(self, heard: SpeechHeard, *, child: bool = False) -> InputUnderstood:
        listening = self._listening
        line = listening.interpreter.parse(heard.text)
        given = listening.features.of(Line(heard, line), self._past)
        answer = listening.reader.read(given, listening.descriptions, self._memory)
        self._memory = answer.memory
        self._past.add(Line(heard, line))

        found = {each.concept: each for each in self._mentions(heard, line, answer)}
        found = self._answered(heard, line, found)
        for own, shared in listening.stands_for.items():
            if own in found and own != shared:
                found.pop(shared, None)
        allergies = list(self._allergies(heard, line, answer, found))
        found = {
            n: m
            for n, m in found.items()
            if all(a.concept != n or m.status == "done" for a in allergies)
        }
        for each in found.values():
            if each.status in ("ordered", "prepare", "done", "negated") and each.note != "not_yet":
                self._waiting.pop(each.concept, None)
            if each.status in ("ordered", "prepare"):
                self._waiting[each.concept] = heard.time_s, each.status
        parts = dict(zip(PARTS, answer.part.tolist(), strict=True))
        steps = sum(each.status == "done" for each in found.values())
        scene = self._scenes.after(line.words, parts, steps)
        mentions = detailed(list(found.values()), line, listening.interpreter, child=child)
        return InputUnderstood(
            time_s=heard.time_s,
            evidence=heard.text,
            mentions=(*mentions, *allergies),
            speaker=heard.speaker,
            scene=scene,
        )

    def _mentions(self, heard: SpeechHeard, line: Parsed, answer: Answer) -> Iterator[Mention]:
        """Yield what the line says of each concept, in the order in which it names them."""
        names, untrained = self._listening.features.names, self._listening.untrained
        phrased = {each.concept: each for each in line.mentions}
        likely = {names[row] for row in np.flatnonzero(answer.said[:, 0] <= 1 - DOUBTED)}
        for name in (*phrased, *sorted(likely - phrased.keys() - {ALLERGY})):
            by_phrase = phrased.get(name)
            if by_phrase and by_phrase.note == "allergy":
                continue
            if by_phrase and name in untrained:
                yield by_phrase
            elif by_phrase or self._may_go_unnamed(name, heard, line):
                chances = answer.said[names.index(name)]
                if mention := believed(name, self._concepts[name], chances, by_phrase, line):
                    yield mention

    def _answered(
        self, heard: SpeechHeard, line: Parsed, found: dict[str, Mention]
    ) -> dict[str, Mention]:
        """A bare "it's in" or "cancel that" can only answer what is waiting, and always does."""
        if line.spots or line.length > _A_BARE_REPLY or line.reply not in _ANSWERS:
            return found
        waiting = [
            name
            for name, (time_s, status) in reversed(self._waiting.items())
            if heard.time_s - time_s <= OPEN_S and (status == "ordered" or line.reply == "given")
        ]
        if line.reply == "cancel":
            return {name: Mention(concept=name, status="negated") for name in waiting[:1]}
        if line.reply in ("given", "all_given"):
            waiting = [
                n for n in waiting if self._concepts[n].kind == "drug" or self._concepts[n].inserted
            ]
        done = [found[name] for name in waiting if name in found and found[name].status == "done"]
        plain = (
            line.reply != "delivered"
            and not self._listening.interpreter.spotter.sounds.strange_subjects(line.words, ())
        )
        if line.reply == "all_given" or (plain and not done):
            done = [
                Mention(concept=name, status="done", confidence=_BY_ITS_TURN) for name in waiting
            ]
        if line.reply != "all_given":
            done = sorted(done, key=lambda each: -(each.confidence or 0))[:1]
        # A shock follows a charge, and an echo changes nothing, so neither needs to be waiting.
        free = {
            n: m
            for n, m in found.items()
            if m.status != "done"
            or m.note == "recap"
            or (self._concepts[n].kind != "drug" and self._past.lines > 1 and self._past.named)
        }
        return free | {each.concept: each for each in done}

    def _may_go_unnamed(self, name: str, heard: SpeechHeard, line: Parsed) -> bool:
        """A drug that forecue does not know never becomes one that it does."""
        concept, spotter = self._concepts[name], self._listening.interpreter.spotter
        if name in self._listening.untrained:
            named = self._past.named.get(name)
            lately = named and heard.time_s - named.line.heard.time_s <= _TALKED_OF_S
            if not lately or concept.kind == "finding":
                return False
        strange = spotter.sounds.strange_subjects(line.words, line.spots)
        if name == "other_drug" or (concept.kind != "drug" and line.length > _A_SHORT_LINE):
            return True
        if (
            concept.kind == "drug"
            and line.reply == "acted"
            and _HANDLING.intersection(w.text for w in line.words)
        ):
            return False  # "I'm checking it"
        own = {*concept.sounds, *concept.phrases} if name in self._past.named else ()
        return all(
            any(
                likeness >= _LIKE_A_DRUG and sound in own
                for likeness, sound in spotter.sounds.alike(word)[:2]
            )
            for word in strange
        )

    def _allergies(
        self, heard: SpeechHeard, line: Parsed, answer: Answer, found: dict[str, Mention]
    ) -> Iterator[Mention]:
        """An allergy is told outright, or is the answer to "any allergies?"."""
        formulary = self._listening.interpreter.formulary
        told = [verdict.spot for verdict in line.verdicts if verdict.note == "allergy"]
        blamed: dict[str, str] = {}
        for spot in told:
            named = [
                m.meaning
                for m in formulary.spot(line.words)
                if m.start < spot.end and m.end > spot.start
            ]
            blamed |= dict.fromkeys(named or [spot.concept.drug or spot.name], spot.name)
        asked = self._past.named.get("allergy_check")
        answers = asked and asked.number == self._past.lines - 1 and line.length <= _A_BARE_REPLY
        answers = answers and all(each.status != "negated" for each in line.mentions)
        if answers or answer.said[-1, SAID.index("done")] >= BELIEVED_OF_A_DOSE:
            # A longer line goes on to what else to give, or to what the patient takes.
            first = formulary.spot(line.words)[:1]
            cut = first[0].end if first and len(line.words) > _A_SHORT_LINE else None
            for name in sorted(allergens(formulary, " ".join(w.text for w in line.words[:cut]))):
                concept = formulary.concept_of(name) if name in formulary.drugs else name
                if (answers or concept not in found) and not (told and name in formulary.drugs):
                    blamed[name] = concept if concept in self._concepts else "other_drug"
        for drug, concept in blamed.items():
            yield Mention(
                concept=concept,
                status="mentioned",
                note="allergy",
                drug=None if drug == concept else drug,
            )
