"""Decides what a clause says of a concept: done, ordered, prepare, negated or only mentioned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from forecue.procedure.events import Note
from forecue.procedure.phrases import FILLERS
from forecue.procedure.values import Status
from forecue.procedure.words import NUMBER, PAUSE
from forecue.understanding.clauses import Clause, Mark
from forecue.understanding.markers import Marker
from forecue.understanding.notes import is_allergy, note_on
from forecue.understanding.shapes import status_by_shape
from forecue.understanding.spotting import Spot

MAX_TAIL = 5
_NOT_COMMANDED_AFTER = frozenset(
    "i have has had been is was are were the a an another his her this that they to first second "
    "third fourth fifth last".split()
)
_ONLY_ABOUT = frozenset("for of about from against versus than cause causes".split())
_NO_EFFECT = frozenset("working work worked helping help helped doing touching kicked".split())
_ENDED = frozenset("gone terminated converted broken stopped settled over".split())
_GIVING = frozenset(("give", "push", "start", "run"))


@dataclass(frozen=True, slots=True)
class Verdict:
    spot: Spot
    clause: Clause
    tail: Sequence[Clause]  # the clauses after it that name nothing of their own
    status: Status
    note: Note | None


def verdicts(clauses: Sequence[Clause]) -> Iterator[Verdict]:
    last: Verdict | None = None
    for i, clause in enumerate(clauses):
        tail = list(takewhile(lambda later: not later.spots, clauses[i + 1 : i + 1 + MAX_TAIL]))
        for spot in clause.spots:
            said = _Said(spot, clause, tail, clauses[i - 1] if i else None)
            status = said.marked() or said.unmarked(last)
            last = Verdict(spot, clause, tail, status, note_on(spot, clause, tail, status))
            yield last


@dataclass(frozen=True, slots=True)
class _Said:
    """One concept among the markers of its clause."""

    spot: Spot
    clause: Clause
    tail: Sequence[Clause]
    previous: Clause | None

    def marked(self) -> Status | None:
        """Return the status that markers give, the strongest first; ``None`` if there are none."""
        concept = self.spot.concept
        if concept.by_saying and self.spot.form == "stated":
            return "done"
        if concept.lasting and self.clause.has(Marker.SINCE):  # "because of his transplant"
            return "done"
        if self.clause.mood in ("asked", "condition") or is_allergy(self.spot, self.clause):
            return "mentioned"
        denied, asked_for = self._denied(), self._asked_for()
        prepared = concept.kind != "finding" and self._prepared()
        if self.clause.mood == "hangs" and not (denied and asked_for):
            return (
                "prepare"
                if prepared and self.clause.words[0].text not in ("i", "we")
                else "mentioned"
            )
        if denied:
            return denied
        if concept.lasting:
            return "done"
        if self.clause.has(Marker.MAYBE) and not prepared and not asked_for:
            return "mentioned"
        if self.clause.mood == "past" and not asked_for:
            return "mentioned"
        if concept.kind == "finding":
            return self._finding(asked_for)
        return self._action(asked_for, prepared)

    def unmarked(self, last: Verdict | None) -> Status:
        """Return the status of a concept that stands bare, from the clauses around it."""
        clause = self.clause
        for later in self.tail:
            if later.sentence > clause.sentence + 1 or len(later.words) > 5 or later.question_mark:
                break
            if later.has(Marker.NOT, Marker.REFUSE):
                if _denies_it(later) and self.spot.concept.kind != "measurement":
                    return "negated"
                break
            if later.has(Marker.PREPARE):
                return "prepare"
            if later.has(Marker.REQUEST, Marker.COMMAND):
                break
            if later.has(Marker.DONE) or _ends_in_place(later):
                return "done"
        shape = status_by_shape(self.spot, clause, self.tail)
        listed = clause.link in ("and", "or", "nor", "then", PAUSE) and shape == "ordered"
        if listed and self.previous and not self.previous.spots and clause.link == "and":
            return "prepare" if self.previous.has(Marker.PREPARE) else shape
        if last and listed and last.clause.sentence == clause.sentence:
            alike = last.spot.concept.kind != "finding" and last.spot.form == "phrases"
            shared = last.status not in ("negated", "done") or clause.link in ("or", "nor")
            if alike and (shared or last.note == "recap") and not clause.has(Marker.URGE):
                return last.status
        return shape

    def _before(self, *wanted: Marker) -> bool:
        return self.clause.has(*wanted, end=self.spot.end)

    def _after(self, *wanted: Marker) -> bool:
        return self.clause.has(*wanted, start=self.spot.start + 1)

    def _finding(self, asked_for: bool) -> Status:
        at = self.spot.start - 1
        while self.clause.text(at) in FILLERS:
            at -= 1
        before, after = self.clause.text(at), self.clause.words[self.spot.end - self.clause.start :]
        if _ENDED.intersection(word.text for word in after[:2]) and self.spot.form == "phrases":
            return "negated"
        about = before in _ONLY_ABOUT and not (before == "of" and self._before(Marker.STATE))
        about |= self.spot.form == "phrases" and self._was()
        foreseen = self._before(Marker.PREPARE, Marker.INTENT) or self.clause.has(Marker.LATER)
        told = self.spot.form == "stated" and not self._before(Marker.REQUEST)
        if about or foreseen or (asked_for and not told):
            return "mentioned"
        return "negated" if self.spot.form == "absent" else "done"

    def _was(self) -> bool:
        """Whether it is told in the past tense: "the rhythm was asystole"."""
        earlier = self.clause.words[: self.spot.start - self.clause.start]
        return any(w.text in ("was", "were", "had") for w in earlier) and not self._before(
            Marker.JUST
        )

    def _action(self, asked_for: bool, prepared: bool) -> Status | None:
        spot, clause = self.spot, self.clause
        rest = [later for later in self.tail if later.sentence == clause.sentence]
        if spot.form in ("absent", "ordered"):
            return "negated" if spot.form == "absent" else "ordered"
        if prepared:
            return "ordered" if any(map(_gives_it, rest)) else "prepare"
        if asked_for or self._before(Marker.INTENT):
            readying = self.previous and self.previous.has(Marker.PREPARE) and clause.link == "so"
            if readying or any(map(_holds_it_back, rest)):
                return "prepare"
            return "mentioned" if clause.has(Marker.LATER) else "ordered"
        polite = any(each.has(Marker.PLEASE) for each in (clause, *rest[:3]))
        if polite and not (self._before(Marker.STATE) or self._reported()):
            return "prepare" if any(map(_holds_it_back, rest)) else "ordered"
        if spot.form == "stated":
            return "done"
        if clause.has(Marker.LATER):
            return "mentioned"
        if self._after(Marker.IN_PLACE) and not self._reported() and self._goes_on_ordering():
            return "ordered"
        if clause.has(Marker.DONE) or self._after(Marker.IN_PLACE) or self._held():
            only_opened = any(later.has(Marker.PREPARE) and len(later.words) == 1 for later in rest)
            return "prepare" if only_opened else "done"
        return None

    def _denied(self) -> Status | None:
        spot, clause = self.spot, self.clause
        is_finding = spot.concept.kind == "finding"
        denies = self._before(Marker.NOT)
        if denies and is_finding and any(map(self._is_what_is_denied, clause.spots)):
            return "mentioned"  # "you don't shock PEA"
        refusal = next((m for m in clause.marks if m.meaning is Marker.REFUSE), None)
        refuses = refusal is not None and refusal.start < spot.end and not is_finding
        if denies and refuses and refusal and clause.has(Marker.NOT, end=refusal.start):
            return "ordered"  # "don't stop compressions"
        if denies or (refuses and not self._prepared()):
            return "mentioned" if spot.form == "absent" and is_finding else "negated"
        if spot.form != "phrases":
            return None
        if self._after(Marker.UNWANTED) or (self._after(Marker.REFUSE) and not self._reported()):
            return "negated"
        for mark in clause.marks:
            if mark.meaning is Marker.NOT and mark.start >= spot.end:
                if clause.text(mark.end) in _NO_EFFECT and spot.concept.kind == "drug":
                    return "negated" if any(map(_denies_it, self.tail[:1])) else "mentioned"
                # "The pupils aren't reacting" is a result; "haven't been checked" is not.
                if spot.concept.kind != "measurement" or clause.has(Marker.DONE, start=mark.end):
                    return "negated"
        return None

    def _is_what_is_denied(self, other: Spot) -> bool:
        step = other.concept.kind in ("action", "drug") and other.end <= self.spot.start
        return step and self.clause.has(Marker.NOT, end=other.start)

    def _asked_for(self) -> bool:
        commands = (m for m in self.clause.marks if m.meaning is Marker.COMMAND)
        return self.clause.has(Marker.REQUEST) or any(map(self._commands, commands))

    def _commands(self, mark: Mark) -> bool:
        spot, clause = self.spot, self.clause
        before = clause.text(mark.start - 1)
        if before == "just":
            before = clause.text(mark.start - 2)
        if mark.start >= spot.end or before in _NOT_COMMANDED_AFTER or before == NUMBER:
            return False
        if clause.text(mark.start) == "repeat" and (self._reads_out() or self._is_subject()):
            return False
        goes_on = clause.link == "and" and self.previous and self.previous.has(Marker.DONE)
        if goes_on and clause.text(mark.start) in ("put", "hit"):  # "I've called and put…"
            return False
        # "Shock" and "check" are nouns too: "shock delivered", "pulse check done".
        reported = spot.form == "stated" or self._reported()
        is_noun = mark.start > spot.start or (mark.start == spot.start and reported)
        return not (is_noun or clause.has(Marker.DONE, Marker.STATE, end=mark.start))

    def _is_subject(self) -> bool:
        return self.clause.text(self.spot.end) in ("is", "has") and self._reported()

    def _reads_out(self) -> bool:
        """Whether a result follows, as in "repeat finger stick is sixty two"."""
        end = self.spot.end
        at = end + (self.clause.text(end) in ("is", "was"))
        measured = self.spot.concept.kind == "measurement"
        rest = self.clause.words[at - self.clause.start :] or [
            w for c in self.tail[:1] for w in c.words
        ]
        return measured and [word.text for word in rest] == [NUMBER]

    def _goes_on_ordering(self) -> bool:
        """Whether "pads on" follows "I need oxygen on and", or goes on "as soon as…"."""
        previous = self.previous if self.clause.link == "and" else None
        timed = any(later.opens_with(Marker.WHEN) for later in self.tail[:1])
        return timed or bool(previous and previous.opens_with(Marker.REQUEST, Marker.COMMAND))

    def _reported(self) -> bool:
        """Whether a verb after the concept, not a bare "in" or "on", says that it is done."""
        return any(
            mark.start > self.spot.start
            and mark.end >= self.spot.end
            and mark.meaning in (Marker.DONE, Marker.IN_PLACE)
            and self.clause.text(mark.start) not in ("in", "on")
            for mark in self.clause.marks
        )

    def _prepared(self) -> bool:
        marks = (m for m in self.clause.marks if m.meaning is Marker.PREPARE)
        return any(m.start < self.spot.start or m.end > self.spot.end for m in marks)

    def _held(self) -> bool:
        """Whether "I've got", "that's" or "she's had" says that it is in place."""
        opener = self.clause.words[0].text
        if self._before(Marker.RECAP) and opener not in ("that", "it"):
            return True
        if self._before(Marker.COMMAND) and self._before(Marker.STATE):  # "I've put"
            return True
        if self.spot.concept.kind != "drug":
            return self._before(Marker.STATE)
        return opener == "that" and self.clause.has_number()


def _ends_in_place(later: Clause) -> bool:
    """Whether it is "it's on", rather than "on pressure bags"."""
    placed = (mark for mark in later.marks if mark.meaning is Marker.IN_PLACE)
    return any(mark.end == later.end or mark.end - mark.start > 1 for mark in placed)


def _denies_it(later: Clause) -> bool:
    """Whether a name is followed by "not yet", "don't give it" or "leave it"."""
    verb = later.has(Marker.NOT_YET, Marker.COMMAND, Marker.DONE)
    return later.has(Marker.REFUSE) or (later.has(Marker.NOT) and verb)


def _gives_it(later: Clause) -> bool:
    """Whether "draw it up" goes on "and give it"."""
    return later.words[0].text in _GIVING and not later.has(Marker.PREPARE, Marker.LATER)


def _holds_it_back(later: Clause) -> bool:
    """Whether an order goes on "and keep it ready" or "but don't give it yet"."""
    if later.opens_with(Marker.IF, Marker.WHEN) and len(later.words) > 2:
        return False
    of_it = len(later.words) <= 4 or any(w.text in ("it", "them") for w in later.words)
    waits = later.link == "but" and later.has(Marker.NOT, Marker.REFUSE)
    return of_it and (waits or (later.has(Marker.PREPARE) and not later.has(Marker.NOT)))
