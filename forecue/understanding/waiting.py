"""What has been asked for and not yet answered, which is all that a bare reply can mean."""

from collections.abc import Iterable, Mapping

from forecue.procedure.concepts import Concept
from forecue.procedure.events import Mention
from forecue.procedure.recording import OPEN_S
from forecue.procedure.values import Status
from forecue.understanding.interpreter import Parsed

BARE_WORDS = 4  # at most, in a reply that says nothing else
READ_BACK_S = 12  # a dose is not drawn up and given this soon after its order
_A_READING_S = 60
_ANSWERS = "given", "all_given", "done", "delivered", "cancel"
_BY_ITS_TURN = 0.7  # the confidence that a bare reply answers the latest order

Found = dict[str, Mention]


class Waiting:
    def __init__(self, concepts: Mapping[str, Concept]) -> None:
        self._concepts = concepts
        self._asked: dict[str, tuple[float, Status]] = {}  # the latest last
        self._measuring: tuple[str, float] | None = None  # begun, and its value not yet heard

    def note(self, mentions: Iterable[Mention], time_s: float) -> None:
        for each in mentions:
            if each.status != "mentioned" and each.note != "not_yet":
                self._asked.pop(each.concept, None)
            if self._concepts[each.concept].reading and each.status in ("ordered", "done"):
                self._measuring = None if each.value else (each.concept, time_s)
            if each.status in ("ordered", "prepare"):
                self._asked[each.concept] = time_s, each.status

    def answered(self, found: Found, line: Parsed, time_s: float, *, plain: bool) -> Found:
        """Hold what the network found against the orders. A ``plain`` line has no strange word."""
        found = {name: self._or_read_back(each, line, time_s) for name, each in found.items()}
        if line.reply == "measured" and not line.spots and self._measuring:
            name, asked_s = self._measuring
            if time_s - asked_s <= _A_READING_S and (name not in found or found[name].note):
                return {name: Mention(concept=name, status="done", confidence=_BY_ITS_TURN)}
        if line.spots or line.length > BARE_WORDS or line.reply not in _ANSWERS:
            return found
        waiting = [
            name
            for name, (asked_s, status) in reversed(self._asked.items())
            if time_s - asked_s <= OPEN_S and (status == "ordered" or line.reply == "given")
        ]
        if line.reply == "cancel":
            return {name: Mention(concept=name, status="negated") for name in waiting[:1]}
        if line.reply in ("given", "all_given"):
            waiting = [name for name in waiting if self._goes_in(name)]
        done = [found[name] for name in waiting if name in found and found[name].status == "done"]
        if line.reply == "all_given" or (plain and not done and line.reply != "delivered"):
            done = [Mention(concept=n, status="done", confidence=_BY_ITS_TURN) for n in waiting]
        if line.reply != "all_given":
            done = sorted(done, key=lambda each: -(each.confidence or 0))[:1]
        others = {name: each for name, each in found.items() if not self._is_new_dose(each)}
        return others | {each.concept: each for each in done}

    def _or_read_back(self, mention: Mention, line: Parsed, time_s: float) -> Mention:
        """A name or an amount, said straight back with no word of giving, is a read-back."""
        asked_s, status = self._asked.get(mention.concept, (0, None))
        phrased = (each for each in line.mentions if each.concept == mention.concept)
        bare = line.reply == "dose" or any(each.status == "ordered" for each in phrased)
        echoed = status == "ordered" and time_s - asked_s <= READ_BACK_S and bare
        if echoed and self._is_new_dose(mention):
            return mention.model_copy(update={"status": "ordered"})
        return mention

    def _goes_in(self, name: str) -> bool:
        return self._concepts[name].kind == "drug" or self._concepts[name].inserted

    def _is_new_dose(self, mention: Mention) -> bool:
        is_drug = self._concepts[mention.concept].kind == "drug"
        return is_drug and mention.status == "done" and mention.note != "recap"
