"""What is known of the patient: a fold, in time order, of what was done and found.

A late fact or a correction is folded in at its own time. The facts after it are read again only
until they lead to the circulation that they led to before.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from heapq import merge
from typing import Literal, NamedTuple

from forecue.procedure.circulation import OF_THE_RHYTHM, Circulation, Position, unproven
from forecue.procedure.events import ActionRecorded
from forecue.procedure.facts import Fact, index_from, latest, position_of, regrouped
from forecue.procedure.medicine import ARREST, Phase

Change = Literal["began", "ended"]  # of an arrest

BEGINNING = Position(0)


class DoseKind(NamedTuple):
    """Steps that the rules count alike."""

    concept: str
    drug: str | None
    in_arrest: bool


@dataclass(frozen=True, slots=True)
class Patient:
    expects_arrest: bool = False
    phase: Phase = "pulse"
    facts: int = 0
    arrest_began: Position = BEGINNING  # of the fact that began the latest arrest
    arrest_ended: Position = BEGINNING  # and of the one that last brought the circulation back
    done: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict)
    doses: Mapping[DoseKind, tuple[Fact, ...]] = field(default_factory=dict)  # the same, by kind
    stated: Mapping[str, Fact] = field(default_factory=dict)  # the last word on each concept
    counts: Mapping[str, int] = field(default_factory=dict)  # since the latest arrest began
    _denied: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict)
    _changes: Mapping[Change, tuple[Fact, ...]] = field(default_factory=dict)
    _stacked: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict)
    _numbered: Mapping[str, tuple[Fact, ...]] = field(default_factory=dict)  # "the fourth shock"
    _last: Fact | None = None
    _arrivals: int = 0

    @property
    def in_arrest(self) -> bool:
        return self.phase in ARREST

    @property
    def had_pulse_back(self) -> bool:
        return "ended" in self._changes

    def last(self, *concepts: str) -> Fact | None:
        """Return the latest time that any of the concepts was done or found."""
        return latest(self.done[name][-1] for name in concepts if name in self.done)

    def last_since_pulse(self, concept: str) -> Fact | None:
        """Return the latest time that it was done, unless an arrest has ended since."""
        fact = self.last(concept)
        return fact if fact and fact.position >= self.arrest_ended else None

    def last_word(self, *concepts: str) -> Fact | None:
        return latest(self.stated[name] for name in concepts if name in self.stated)

    def has(self, *findings: str) -> bool:
        return any(name in self.stated and self.stated[name].present for name in findings)

    def would_change_phase(self, action: ActionRecorded) -> bool:
        """Whether an action would, if it were the newest."""
        word = self.last_word(*OF_THE_RHYTHM)
        in_doubt = unproven(word.action, word.position) if word else None
        now = self._circulation_after(self._last)._replace(unproven=in_doubt)
        return now.phase_after(action) != self.phase

    def after(self, action: ActionRecorded) -> "Patient":
        """Add a fact at its time, after those that have the same."""
        position = Position(action.time_s, self._arrivals + 1)
        before = self._circulation_before(position)
        fact = Fact(position, action, before, before.after(action, position))
        old, new = self._read_again(position, before, fact.after)
        return self._replaced(old, [fact, *new])

    def without(self, action: ActionRecorded) -> "Patient":
        """Take a fact back, if it is one."""
        facts = (self.done if action.status == "done" else self._denied).get(action.concept, ())
        at_its_time = facts[index_from(facts, Position(action.time_s)) :]
        fact = next((each for each in at_its_time if each.action is action), None)
        if fact is None:
            return self
        following = Position(action.time_s, fact.position.arrival + 1)
        old, new = self._read_again(following, fact.after, fact.before)
        return self._replaced([fact, *old], new)

    def _circulation_after(self, fact: Fact | None) -> Circulation:
        return fact.after if fact else Circulation(self.expects_arrest)

    def _circulation_before(self, position: Position) -> Circulation:
        following = next(self._facts_from(position), None)
        return following.before if following else self._circulation_after(self._last)

    def _facts_from(self, position: Position) -> Iterator[Fact]:
        if self._last is None or self._last.position < position:
            return iter(())
        groups = (*self.done.values(), *self._denied.values())
        tails = (map(g.__getitem__, range(index_from(g, position), len(g))) for g in groups)
        return merge(*tails, key=position_of)

    def _read_again(
        self, position: Position, was: Circulation, now: Circulation
    ) -> tuple[list[Fact], list[Fact]]:
        """Return the facts from a position on that change, as they were and as they now are."""
        old, new = list[Fact](), list[Fact]()
        for fact in self._facts_from(position) if now != was else ():
            if now == fact.before:
                break
            old.append(fact)
            new.append(Fact(fact.position, fact.action, now, now.after(fact.action, fact.position)))
            now = new[-1].after
        return old, new

    def _replaced(self, old: Sequence[Fact], new: Sequence[Fact]) -> "Patient":
        done = regrouped(self.done, lambda f: f.action.concept if f.present else None, old, new)
        denied = regrouped(
            self._denied, lambda f: None if f.present else f.action.concept, old, new
        )
        stacked = regrouped(self._stacked, _stacked_concept, old, new)
        numbered = regrouped(self._numbered, _numbered_concept, old, new)
        changes = regrouped(self._changes, _change, old, new)
        concepts = {fact.action.concept for fact in (*old, *new)}
        stated, counts = dict(self.stated), dict(self.counts)
        for name in concepts:
            stated.pop(name, None)
            if word := latest(each[name][-1] for each in (done, denied) if name in each):
                stated[name] = word
        last, beginning = latest(stated.values()), _last_change(changes, "began")
        if beginning != _last_change(self._changes, "began"):
            counts, concepts = {}, set(done)
        for name in concepts:
            own = done.get(name, ()), stacked.get(name, ()), numbered.get(name, ())
            counts.pop(name, None)
            if count := _count(*own, beginning):
                counts[name] = count
        return replace(
            self,
            phase=self._circulation_after(last).phase,
            facts=self.facts + len(new) - len(old),
            arrest_began=_dated(changes["began"][-1]) if "began" in changes else BEGINNING,
            arrest_ended=_last_change(changes, "ended"),
            done=done,
            doses=regrouped(self.doses, _dose_kind, old, new),
            stated=stated,
            counts=counts,
            _denied=denied,
            _changes=changes,
            _stacked=stacked,
            _numbered=numbered,
            _last=last,
            _arrivals=self._arrivals + 1,
        )


def _dose_kind(fact: Fact) -> DoseKind | None:
    return DoseKind(fact.action.concept, fact.action.drug, fact.in_arrest) if fact.present else None


def _stacked_concept(fact: Fact) -> str | None:
    return fact.action.concept if fact.present and fact.before.stacks(fact.action) else None


def _numbered_concept(fact: Fact) -> str | None:
    counted = fact.present and not fact.before.stacks(fact.action)
    return fact.action.concept if counted and fact.action.nth else None


def _change(fact: Fact) -> Change | None:
    if fact.in_arrest:
        return "ended" if fact.after.phase == "rosc" else None
    return "began" if fact.after.in_arrest else None


def _last_change(changes: Mapping[Change, tuple[Fact, ...]], change: Change) -> Position:
    return changes[change][-1].position if change in changes else BEGINNING


def _dated(beginning: Fact) -> Position:
    """An arrest dates from its rhythm, even if a later sign was needed to believe it."""
    return (beginning.before.unproven_at(beginning.time_s) or beginning).position


def _count(
    done: Sequence[Fact], stacked: Sequence[Fact], numbered: Sequence[Fact], since: Position
) -> int:
    """A stack counts once, and "the fourth shock" tells of any that went unheard."""

    def counted_from(position: Position) -> int:
        return len(done) - index_from(done, position) - len(stacked) + index_from(stacked, position)

    told = numbered[index_from(numbered, since) :]
    return max(
        [counted_from(since), *((f.action.nth or 0) - 1 + counted_from(f.position) for f in told)]
    )
