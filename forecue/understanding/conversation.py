"""Understands each line of one session in the light of those before it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from forecue.models.reader.inputs import PARTS, SAID, Floats
from forecue.models.reader.model import reader_in
from forecue.procedure.circulation import SHOCKABLE, SHOCKS, SIGNS_OF_ARREST
from forecue.procedure.events import InputUnderstood, Mention, Scene, SpeechHeard
from forecue.procedure.scenario import Scenario
from forecue.settings import Settings
from forecue.understanding import allergies
from forecue.understanding.belief import BELIEVED_OF_A_DOSE, DOUBTED, believed
from forecue.understanding.details import detailed
from forecue.understanding.features import ALLERGY, Features, Line, Past
from forecue.understanding.interpreter import Parsed, interpreter_for
from forecue.understanding.pieces import pieces
from forecue.understanding.scenes import Scenes
from forecue.understanding.waiting import BARE_WORDS, Found, Waiting

REMEMBERED_LINES = 150  # a session that is read back is followed again from this far back
_TALKED_OF_S = 180  # a concept that was not trained on can go unnamed for this long
_A_SHORT_LINE = 8  # words
_LIKE_A_DRUG = 55  # out of 100
# These go unnamed only once something that leads to them has been named.
_LEADS_TO = {
    "shock": (
        "shock",
        "defib_charge",
        "stand_clear",
        "pads",
        "cardioversion",
        "sync_on",
        *SHOCKABLE,
    ),
    "rosc": (*SIGNS_OF_ARREST, "vf", "asystole", "pea"),
}
_NOT_GIVING = frozenset("checking getting doing taking opening looking finding".split())


class Understanding:
    """What all conversations of one scenario share."""

    def __init__(self, scenario: Scenario, reader: Path | None) -> None:
        self.reader, self.interpreter = reader_in(reader), interpreter_for(scenario)
        self.features = Features(scenario.concepts, self.reader.tokenizer)
        known, names = self.reader.descriptions, self.features.names
        self.untrained = {name for name in names if name not in known}
        described = {n: self.reader.describe(self.features.label_tokens(n)) for n in self.untrained}
        described |= known
        self.descriptions: Floats = np.stack([described[name] for name in names])
        # A pack's own name for a drug takes the place of the class that would have recorded it.
        self.stands_for = {
            name: scenario.drugs.concept_of(each.drug)
            for name, each in scenario.concepts.items()
            if name in self.untrained and each.drug in scenario.drugs.drugs
        }


_understanding = lru_cache(maxsize=64)(Understanding)


def understanding_for(scenario: Scenario) -> Understanding:
    return _understanding(scenario, Settings().reader)


class Conversation:
    def __init__(self, scenario: Scenario) -> None:
        self._shared = understanding_for(scenario)
        self._concepts = self._shared.features.concepts
        self._memory: Sequence[Floats] | None = None
        self._past, self._waiting, self._scenes = Past(), Waiting(self._concepts), Scenes()

    def hear(self, heard: SpeechHeard, *, child: bool = False) -> InputUnderstood:
        """``child`` says whether a reading is held to a child's normal range."""
        texts = pieces(heard.text)
        lines = [self._line(heard.model_copy(update={"text": each}), child) for each in texts]
        return InputUnderstood(
            time_s=heard.time_s,
            evidence=heard.text,
            mentions=tuple(mention for mentions, _ in lines for mention in mentions),
            speaker=heard.speaker,
            scene=next((scene for _, scene in reversed(lines) if scene), None),
        )

    def _line(self, heard: SpeechHeard, child: bool) -> tuple[list[Mention], Scene | None]:
        shared = self._shared
        line = shared.interpreter.parse(heard.text)
        given = shared.features.of(Line(heard, line), self._past)
        answer = shared.reader.read(given, shared.descriptions, self._memory)
        self._memory = answer.memory
        self._past.add(Line(heard, line))

        said = self._with_shocks_told_apart(answer.said)
        strange = shared.interpreter.spotter.sounds.strange_subjects(line.words, line.spots)
        found = {each.concept: each for each in self._mentions(heard, line, said, strange)}
        found = self._waiting.answered(found, line, heard.time_s, plain=not strange)
        if "pea" in found and found["pea"].status == "done":
            found.pop("organised_rhythm", None)  # PEA says that, and more
        for own, usual in shared.stands_for.items():
            if own in found and own != usual:
                found.pop(usual, None)
        blamed = self._allergies(line, said[shared.features.names.index(ALLERGY)], found)
        found = {n: m for n, m in found.items() if n not in blamed.values() or m.status == "done"}

        steps = sum(each.status == "done" for each in found.values())
        parts = dict(zip(PARTS, answer.part.tolist(), strict=True))
        mentions = detailed(list(found.values()), line, shared.interpreter, child=child)
        self._waiting.note(mentions, heard.time_s)
        scene = self._scenes.after(line.words, parts, steps)
        return [*mentions, *allergies.as_mentions(blamed)], scene

    def _with_shocks_told_apart(self, said: Floats) -> Floats:
        """One discharge is one shock or the other, and is synchronised only if someone said so."""
        rows = [self._shared.features.names.index(name) for name in SHOCKS]
        synchronised = not self._past.named.keys().isdisjoint(("cardioversion", "sync_on"))
        done = said[rows, SAID.index("done")]
        kept, dropped = rows[::-1] if synchronised and done[1] > done[0] else rows
        if done.min() >= DOUBTED or not synchronised:
            said[kept] = said[rows[int(done.argmax())]] if done.max() >= DOUBTED else said[kept]
            said[dropped] = np.array(SAID) == "nothing"
        return said

    def _mentions(
        self, heard: SpeechHeard, line: Parsed, said: Floats, strange: Sequence[str]
    ) -> Iterator[Mention]:
        """Yield what the line says of each concept, in the order in which it names them."""
        names, untrained = self._shared.features.names, self._shared.untrained
        phrased = {each.concept: each for each in line.mentions}
        likely = {names[row] for row in np.flatnonzero(said[:, 0] <= 1 - DOUBTED)}
        for name in (*phrased, *sorted(likely - phrased.keys() - {ALLERGY})):
            own = phrased.get(name)
            if own and own.note == "allergy":
                continue
            if own and name in untrained:
                yield own
            elif own or self._may_go_unnamed(name, heard, line, strange):
                mention = believed(name, self._concepts[name], said[names.index(name)], own, line)
                yield from filter(None, [mention])

    def _may_go_unnamed(
        self, name: str, heard: SpeechHeard, line: Parsed, strange: Sequence[str]
    ) -> bool:
        """A drug that forecue does not know never becomes one that it does."""
        concept, named = self._concepts[name], self._past.named.get(name)
        lately = named and heard.time_s - named.line.heard.time_s <= _TALKED_OF_S
        if name in self._shared.untrained and (concept.kind == "finding" or not lately):
            return False
        if name in _LEADS_TO and self._past.named.keys().isdisjoint(_LEADS_TO[name]):
            return False
        if name == "other_drug" or (concept.kind != "drug" and line.length > _A_SHORT_LINE):
            return True
        handles = line.reply == "acted" and any(word.text in _NOT_GIVING for word in line.words)
        if concept.kind == "drug" and handles:
            return False
        # A strange word may still be a drug that was just spoken of, and is now badly misheard.
        own, alike = (
            {*concept.sounds, *concept.phrases},
            self._shared.interpreter.spotter.sounds.alike,
        )
        return all(
            lately and any(score >= _LIKE_A_DRUG and each in own for score, each in alike(word)[:4])
            for word in strange
        )

    def _allergies(self, line: Parsed, said: Floats, found: Found) -> dict[str, str]:
        interpreter, asked = self._shared.interpreter, self._past.named.get("allergy_check")
        told = allergies.told_allergies(line, interpreter)
        just_asked = asked is not None and asked.number == self._past.lines - 1
        denies = any(each.status == "negated" for each in line.mentions)
        answers = just_asked and line.length <= BARE_WORDS and not denies
        if told or not (answers or said[SAID.index("done")] >= BELIEVED_OF_A_DOSE):
            return told
        return allergies.named_allergies(line, interpreter, () if answers else found)
