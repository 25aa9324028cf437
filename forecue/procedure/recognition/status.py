"""Decides what a clause says of a concept: done, ordered, prepare, negated or only mentioned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from forecue.procedure.events import Note
from forecue.procedure.recognition.clauses import Clause, Mark
from forecue.procedure.recognition.doses import is_dose_word
from forecue.procedure.recognition.markers import Marker
from forecue.procedure.recognition.phrases import FILLERS
from forecue.procedure.recognition.spotting import Spot
from forecue.procedure.recognition.words import NUMBER, PAUSE
from forecue.procedure.values import Status

_ASKING_FOR = Marker.REQUEST, Marker.COMMAND
_NOT_COMMANDED_AFTER = frozenset(
    "i have has had been is was are were the a an another his her this that they first second".split()
)
_ONLY_ABOUT = frozenset("for of about from against versus than cause causes".split())
_NO_EFFECT = frozenset("working work worked helping help helped doing touching kicked".split())
_SAME_AGAIN = frozenset(("it", "them", "that", "both"))


@dataclass(frozen=True, slots=True)
class Verdict:
    spot: Spot
    clause: Clause
    tail: Sequence[Clause]  # the clauses after it that name nothing of their own
    status: Status
    note: Note | None = None


def verdicts(clauses: Sequence[Clause]) -> Iterator[Verdict]:
    last: Verdict | None = None
    for i, (clause, unreal) in enumerate(zip(clauses, unreal_clauses(clauses), strict=True)):
        if not clause.spots:
            continue
        tail = list(takewhile(lambda later: not later.spots, clauses[i + 1 : i + 6]))
        past = _is_past(clauses, i)
        for spot in clause.spots:
            said = _Said(spot, clause, tail, clauses[i - 1] if i else None)
            status = said.status(unreal, past) or said.unmarked(last)
            last = Verdict(spot, clause, tail, status, said.note(status))
            yield last


def unreal_clauses(clauses: Sequence[Clause]) -> Iterator[str]:
    """Say of each clause whether it is "asked", is a "condition", hangs on one, or is "" (real)."""
    sentences: dict[int, list[Clause]] = {}
    for clause in clauses:
        sentences.setdefault(clause.sentence, []).append(clause)
    for sentence in sentences.values():
        hangs = sentence[0].opens_with(Marker.WHEN) and len(sentence) > 1
        has_opener = any(_asks(c) or c.has(Marker.REQUEST) for c in sentence)
        asked = sentence[0].question_mark and not has_opener
        for i, clause in enumerate(sentence):
            commands = clause.opens_with(*_ASKING_FOR) and clause.link != "or"
            asked = _asks(clause) or (asked and not commands)
            hangs = hangs or clause.has(Marker.IF)
            if_follows = i + 1 < len(sentence) and sentence[i + 1].opens_with(Marker.IF)
            if clause.opens_with(Marker.IF, Marker.WHEN):
                yield "condition"
            elif asked or (clause.question_mark and not has_opener and not clause.has(Marker.URGE)):
                yield "asked" if asked or not commands or i + 1 == len(sentence) else ""
            else:
                yield "hangs" if hangs or (if_follows and sentence[i + 1].link == "") else ""


def _asks(clause: Clause) -> bool:
    if not clause.opens_with(Marker.ASK) or clause.opens_with(Marker.REQUEST):
        return False
    # "Pads are on and are connected" leaves its subject out; it asks nothing.
    return clause.link != "and" or clause.question_mark


def _is_past(clauses: Sequence[Clause], i: int) -> bool:
    """Whether a clause tells history. Its marker may stand in a clause that runs on with it."""
    clause = clauses[i]
    if clause.has(Marker.JUST, Marker.URGE):
        return False
    around = [clause]
    if i + 1 < len(clauses) and clauses[i + 1].link == "" and not clauses[i + 1].spots:
        around.append(clauses[i + 1])
    if i and clause.link in ("", "and", PAUSE):
        before = clauses[i - 1]
        if (clause.link != PAUSE or len(before.words) <= 3) and not before.spots:
            around.append(before)
    return any(each.has(Marker.PAST) for each in around)


@dataclass(frozen=True, slots=True)
class _Said:
    """One concept among the markers of its clause."""

    spot: Spot
    clause: Clause
    tail: Sequence[Clause]
    previous: Clause | None

    def before(self, *wanted: Marker) -> bool:
        return self.clause.has(*wanted, end=self.spot.end)

    def after(self, *wanted: Marker) -> bool:
        return self.clause.has(*wanted, start=self.spot.start + 1)

    def status(self, unreal: str, past: bool) -> Status | None:
        """Return the status that markers give, the strongest first; ``None`` if there are none."""
        concept, form = self.spot.concept, self.spot.form
        if concept.by_saying and form == "stated":
            return "done"
        if unreal in ("asked", "condition") or self.note("mentioned") == "allergy":
            return "mentioned"
        denied, asked_for = self.denied(), self.asked_for()
        if unreal == "hangs" and not (denied and asked_for):
            return "prepare" if self.prepared() and concept.kind != "finding" else "mentioned"
        if denied:
            return denied
        if concept.lasting:
            return "done"
        if self.clause.has(Marker.MAYBE) and not self.before(Marker.REQUEST):
            doubted = concept.kind == "finding" or not self.clause.opens_with(Marker.COMMAND)
            if doubted and not self.prepared():
                return "mentioned"
        if past and not asked_for:
            return "mentioned"
        if concept.kind == "finding":
            return self.finding(asked_for)
        return self.action(asked_for)

    def finding(self, asked_for: bool) -> Status:
        at = self.spot.start - 1
        while self.clause.text(at) in FILLERS:
            at -= 1
        about = self.clause.text(at) in _ONLY_ABOUT and not self.before(Marker.STATE)
        foreseen = self.before(Marker.PREPARE, Marker.INTENT) or self.clause.has(Marker.LATER)
        if about or foreseen or (asked_for and self.spot.form != "stated"):
            return "mentioned"
        return "negated" if self.spot.form == "absent" else "done"

    def action(self, asked_for: bool) -> Status | None:
        spot, clause = self.spot, self.clause
        if spot.form in ("absent", "ordered"):
            return "negated" if spot.form == "absent" else "ordered"
        if self.prepared():
            return "ordered" if self.tail_says(Marker.COMMAND, of_it=True) else "prepare"
        if asked_for or self.before(Marker.INTENT):
            if self.tail_says(Marker.PREPARE) or self.held_back():
                return "prepare"
            return "mentioned" if clause.has(Marker.LATER) else "ordered"
        if spot.form == "stated":
            return "done"
        if any(c.text(at) == "please" for c in (clause, *self.tail[:2]) for at in _places(c)):
            if not (self.before(Marker.STATE) or self.reported()):
                return "ordered"
        if clause.has(Marker.LATER):
            return "mentioned"
        if clause.has(Marker.DONE) or self.after(Marker.IN_PLACE) or self.held():
            return "done"
        return None

    def unmarked(self, last: Verdict | None) -> Status:
        """Return the status of a concept that stands bare: "Atropine, five hundred"."""
        clause, kind = self.clause, self.spot.concept.kind
        for later in self.tail:
            if later.sentence > clause.sentence + 1 or len(later.words) > 5 or later.question_mark:
                break
            if later.has(Marker.NOT, Marker.REFUSE):
                return "negated" if later.has(Marker.NOT_YET, Marker.COMMAND) else "mentioned"
            if later.has(Marker.PREPARE):
                return "prepare"
            if later.has(*_ASKING_FOR):
                break
            if later.has(Marker.DONE, Marker.IN_PLACE) and kind != "measurement":
                return "done"
        valued = any(word.text == NUMBER for c in (clause, *self.tail[:1]) for word in c.words)
        if kind == "measurement" and (valued or clause.text(self.spot.end) in ("is", "are", "has")):
            return "done"
        if clause.has(Marker.URGE):
            return "ordered"
        if (
            last
            and last.clause.sentence == clause.sentence
            and clause.link in ("and", "or", "then", PAUSE)
        ):
            alike = last.spot.concept.kind != "finding" and last.spot.form == "phrases"
            if alike and (
                last.status not in ("negated", "done")
                or last.note == "recap"
                or clause.link == "or"
            ):
                return last.status
        return self.alone()

    def alone(self) -> Status:
        """A name with nothing but a dose is an order; among other words it is only talked of."""
        spot, clause = self.spot, self.clause
        named = {at for each in clause.spots for at in range(each.start, each.end)}
        rest = [clause.text(at) for at in _places(clause) if at not in named]
        unexplained = [word for word in rest if word not in FILLERS and not is_dose_word(word)]
        if spot.concept.kind == "measurement" and unexplained and not self.before(Marker.STATE):
            return "done" if len(unexplained) <= 4 else "mentioned"
        return "ordered" if len(unexplained) <= 1 + (NUMBER in rest) * 2 else "mentioned"

    def denied(self) -> Status | None:
        spot, clause = self.spot, self.clause
        denies, refuses = self.before(Marker.NOT), self.before(Marker.REFUSE)
        if denies and refuses and not clause.has(Marker.IN_PLACE):
            return "ordered"  # "don't stop compressions"
        if denies or (refuses and spot.concept.kind != "finding"):
            return (
                "mentioned"
                if spot.form == "absent" and spot.concept.kind == "finding"
                else "negated"
            )
        if self.after(Marker.UNWANTED) or (
            self.after(Marker.REFUSE) and not self.after(Marker.DONE)
        ):
            return None if spot.form == "stated" else "negated"
        for mark in clause.marks:
            if mark.meaning is Marker.NOT and mark.start >= spot.end and spot.form == "phrases":
                if clause.text(mark.end) in _NO_EFFECT and spot.concept.kind == "drug":
                    return "mentioned"
                if spot.concept.kind != "measurement" or clause.has(Marker.DONE, start=mark.end):
                    return "negated"
        return None

    def asked_for(self) -> bool:
        if self.clause.has(Marker.REQUEST):
            return True
        return any(self._commands(m) for m in self.clause.marks if m.meaning is Marker.COMMAND)

    def _commands(self, mark: Mark) -> bool:
        spot, clause = self.spot, self.clause
        before = clause.text(mark.start - 1)
        if before == "just":
            before = clause.text(mark.start - 2)
        if mark.start >= spot.end or before in _NOT_COMMANDED_AFTER or before == NUMBER:
            return False
        goes_on = clause.link == "and" and self.previous and self.previous.has(Marker.DONE)
        if goes_on and clause.text(mark.start) in ("put", "hit"):  # "I've called and put…"
            return False
        # "Shock" and "check" are nouns too: "shock delivered", "pulse check done".
        is_noun = mark.start >= spot.start and (self.reported() or mark.start > spot.start)
        return not (is_noun or clause.has(Marker.DONE, Marker.STATE, end=mark.start))

    def reported(self) -> bool:
        """Whether a verb after the concept, not a bare "in" or "on", says that it is done."""
        return any(
            m.start >= self.spot.end - 1
            and m.start > self.spot.start
            and (m.meaning is Marker.DONE or (m.meaning is Marker.IN_PLACE and m.end > m.start + 1))
            for m in self.clause.marks
        )

    def prepared(self) -> bool:
        marks = [m for m in self.clause.marks if m.meaning is Marker.PREPARE]
        return any(m.start < self.spot.start or m.end > self.spot.end for m in marks)

    def held(self) -> bool:
        """Whether "I've got", "that's" or "she's had" says that it is in place."""
        if self.before(Marker.RECAP) and self.clause.words[0].text not in ("that", "it"):
            return True
        if self.spot.concept.kind != "drug":
            return self.before(Marker.STATE)
        verb = self.before(Marker.COMMAND)  # one that commands nothing: "I've put"
        dosed = self.before(Marker.STATE) and self.clause.words[0].text == "that"
        return verb or (dosed and any(word.text == NUMBER for word in self.clause.words))

    def held_back(self) -> bool:
        """Whether the order is taken half back: "… but don't give it yet"."""
        return any(
            c.link == "but"
            and c.has(Marker.NOT, Marker.REFUSE)
            and c.has(Marker.COMMAND, Marker.NOT_YET)
            for c in self.tail
        )

    def tail_says(self, marker: Marker, *, of_it: bool = False) -> bool:
        return any(
            later.sentence == self.clause.sentence
            and later.has(marker)
            and not later.has(Marker.NOT, Marker.IF, Marker.WHEN)
            and (not of_it or _gives_it(later))
            and (of_it or len(later.words) <= 3 or any(w.text in _SAME_AGAIN for w in later.words))
            for later in self.tail
        )

    def note(self, status: Status) -> Note | None:
        clause, kind = self.clause, self.spot.concept.kind
        if status == "mentioned" and kind == "drug" and clause.has(Marker.ALLERGY):
            return (
                None
                if clause.has(Marker.NOT) or _asks(clause) or clause.question_mark
                else "allergy"
            )
        if status == "negated" and clause.has(Marker.NOT_YET) and not clause.has(Marker.COMMAND):
            return "not_yet"
        recap = clause.has(Marker.RECAP) and not clause.has(Marker.JUST)
        return "recap" if status == "done" and recap and kind in ("drug", "action") else None


def _gives_it(clause: Clause) -> bool:
    words = [word.text for word in clause.words]
    return words[0] in ("give", "push", "start", "run") and not clause.has(
        Marker.PREPARE, Marker.LATER
    )


def _places(clause: Clause) -> range:
    return range(clause.start, clause.start + len(clause.words))
