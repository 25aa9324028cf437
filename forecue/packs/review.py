"""Warns of what a valid pack will not do in the room, by asking the real spotter and rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from forecue.packs.documents import Document
from forecue.packs.faults import Fault, PackError, in_order
from forecue.packs.loading import parse_pack
from forecue.packs.medicine import vocabulary
from forecue.packs.own_drugs import second_names
from forecue.procedure.clock import Clock
from forecue.procedure.events import Options
from forecue.procedure.medicine import Phase
from forecue.procedure.patient import Patient
from forecue.procedure.phrases import examples
from forecue.procedure.safety import IMPLAUSIBLE, Step, breaches
from forecue.procedure.scenario import Location, Scenario, Timer, Treatment
from forecue.procedure.state import Procedure
from forecue.procedure.values import GUIDELINES, Demographics
from forecue.procedure.words import words
from forecue.understanding.interpreter import interpreter_for

Remark = tuple[Location, str]

_FORMS = ("phrases", "stated", "ordered", "absent")
_UNJUDGED = (
    "its 'how' is not shown, since the rules cannot judge an amount there. "
    "Give each dose as the 'dose' of a treatment."
)


@dataclass(frozen=True)
class Review:
    """A pack runs if it has no errors. ``scenario`` is then its default guideline's."""

    scenario: Scenario | None = field(repr=False)
    errors: tuple[Fault, ...] = ()
    warnings: tuple[Fault, ...] = ()


def review(text: str, path: Path) -> Review:
    try:
        scenarios = parse_pack(text, path)
    except PackError as error:
        return Review(None, errors=error.faults)
    errors, warnings = [], []
    for guideline, scenario in scenarios.items():
        document = Document(path, guideline, text)
        reviewer = _Reviewer(scenario, document)
        errors += [document.fault(*remark) for remark in reviewer.dangers()]
        warnings += [document.fault(*remark) for remark in reviewer.remarks()]
    if errors:
        return Review(None, errors=in_order(errors))
    return Review(scenarios[GUIDELINES[0]], warnings=in_order(warnings))


class _Reviewer:
    def __init__(self, scenario: Scenario, document: Document) -> None:
        self._scenario, self._document = scenario, document
        self._concepts = scenario.concepts
        self._spotter = interpreter_for(scenario).spotter
        named = {name for name in self._concepts if self._can_be_named(name)}
        named |= scenario.all_states.keys()
        self._heard = named | {each for name in named for each in scenario.concept(name).companions}

    def dangers(self) -> Iterator[Remark]:
        """Yield what must be mended. Such a pack still runs, and the rules withhold the advice."""
        scenario, core = self._scenario, vocabulary("core")
        for own, twin in second_names(scenario).items():
            yield ("formulary", own), f"{own!r} is a second name for {twin!r}. Use {twin!r}."
        for i, each in enumerate(scenario.treatments[: len(self._document.section("treatments"))]):
            name = scenario.drug_of(each.concept, each.drug)
            if name is None or each.dose is None:
                continue
            step, drug = self._step(each, each.during[0]), scenario.drugs.drugs[name]
            if any(breach.rule == IMPLAUSIBLE for breach in breaches(step)):
                least, most = drug.range_for(each.dose.route) or (0, 0)
                usual = f"{least:g} to {most:g} {drug.unit}"
                yield (
                    ("treatments", i),
                    f"{each.dose} is no plausible dose of {scenario.drugs.label(name)}, "
                    f"which takes {usual}. Check the amount and its unit.",
                )
            # Timers and checklists count these by their own concept.
            injected = each.dose.route not in ("nebulised", "nasal", "infusion", "oral")
            if (
                name in core
                and each.concept != name
                and injected
                and name not in ("glucose", "salbutamol")
            ):
                yield (
                    ("treatments", i),
                    f"{each.concept!r} is a second name for {name!r}. "
                    f"Use {name!r}, and add your wording to it under 'phrases'.",
                )

    def remarks(self) -> Iterator[Remark]:
        yield from self._of_checklist()
        yield from self._of_phrases()
        # What a pack includes comes after its own entries.
        for i, written in enumerate(self._document.section("treatments").values()):
            treatment = self._scenario.treatments[i]
            if Treatment.model_validate(written).how and not treatment.how:
                yield ("treatments", i), _UNJUDGED
            for cause in self._of_treatment(treatment):
                yield ("treatments", i), cause
        for i in range(len(self._document.section("timers"))):
            for cause in self._of_timer(self._scenario.timers[i]):
                yield ("timers", i), f"this timer can never fire: {cause}."

    def _can_be_named(self, name: str) -> bool:
        concept = self._concepts[name]
        phrases = (*concept.phrases, *concept.stated, *concept.ordered)
        return any(name in self._named_by(said) for each in phrases for said in examples(each))

    def _named_by(self, said: str) -> list[str]:
        """Return the concepts that claim the whole of these words."""
        heard = words(said)
        return [s.name for s in self._spotter.spot(heard)[0] if (s.start, s.end) == (0, len(heard))]

    def _of_checklist(self) -> Iterator[Remark]:
        seen = set()
        for i, item in enumerate(self._scenario.checklist):
            name, place = item.concept, ("checklist", i)
            if name not in self._heard:
                yield place, f"no phrase can tick this. Give {name!r} 'phrases', outside 'decoys'."
            elif item.nth > 1 and self._concepts[name].once:
                cause = f"{name!r} is done only once. For repeats, it needs 'merge_s'"
                yield place, f"nothing can tick this: {cause}."
            elif (name, item.nth) in seen:
                yield place, "an earlier item ticks at the same time. A repeat needs 'nth'."
            seen.add((name, item.nth))

    def _of_phrases(self) -> Iterator[Remark]:
        for name, phrase, place in self._own_phrases():
            for said in examples(phrase):
                own = self._concepts[name]
                # A pack's own name for a drug takes the place of its class, and it may
                # have words of its own for a step of the wider curriculum.
                related = {
                    name,
                    *own.implies,
                    *self._scenario.tags(name),
                    *vocabulary("curriculum"),
                }
                if others := [each for each in self._named_by(said) if each not in related]:
                    cause = f"{said!r} names both {name!r} and {others[0]!r}, so it ticks both"
                    yield place, f"{cause}. Reword it, or use {others[0]!r}."
                    break
        for name in map(str, self._document.section("concepts")):
            for i, sound in enumerate(self._concepts[name].sounds):
                if not self._spotter.spot(words(sound))[0] and not self._in_a_phrase(name, sound):
                    cause = f"{sound!r} under 'sounds' names nothing unless a phrase has it."
                    yield ("concepts", name, "sounds", i), cause

    def _in_a_phrase(self, name: str, word: str) -> bool:
        phrases = (each for form in _FORMS for each in getattr(self._concepts[name], form))
        return any(word.lower() in phrase.lower() for phrase in phrases)

    def _own_phrases(self) -> Iterator[tuple[str, str, Location]]:
        for name in map(str, self._document.section("concepts")):
            for form in _FORMS:
                for i, phrase in enumerate(getattr(self._concepts[name], form)):
                    yield name, phrase, ("concepts", name, form, i)
        for key, phrases in self._document.section("phrases").items():
            for i, phrase in enumerate(phrases if key in self._concepts else ()):
                yield str(key), str(phrase), ("phrases", key, i)

    def _of_treatment(self, treatment: Treatment) -> Iterator[str]:
        name, scenario = treatment.concept, self._scenario
        rules = [self._always_blocked_by(treatment, phase) for phase in treatment.during]
        if rules and all(rules):
            yield f"this is never shown: the safety rule {rules[0]} withholds it in these states."
        timed = any(timer.advise == name for timer in scenario.timers)
        foreseen = treatment.preparation_s is not None and name in scenario.course.concepts()
        if not (timed or foreseen):
            yield (
                f"nothing advises {name!r}. Add a timer, or give it 'preparation_s' and a place "
                "in the course or checklist."
            )

    def _step(self, treatment: Treatment, phase: Phase) -> Step:
        patient = Patient(phase=phase, counts={"shock": 5})  # enough shocks for any drug
        child = Demographics(age=5) if treatment.for_children else Demographics(group="adult")
        state = Procedure(self._scenario, Options(), patient, described=child)
        return Step(treatment.concept, treatment.drug, treatment.dose, "prepare", state, Clock(0))

    def _always_blocked_by(self, treatment: Treatment, phase: Phase) -> str | None:
        """A rule that waits for the team to say or do something lifts later."""
        rules = self._scenario.all_rules
        lifts = {(rule.logged_as, rule.why) for rule in rules if rule.unless or rule.requires}
        broken = breaches(self._step(treatment, phase))
        return next((each.rule for each in broken if (each.rule, each.why) not in lifts), None)

    def _of_timer(self, timer: Timer) -> Iterator[str]:
        if self._heard.isdisjoint(timer.after):
            yield f"no phrase names {' or '.join(map(repr, timer.after))}"
        for name in (*timer.needs, *(name for name, n in timer.at_least.items() if n)):
            if name not in self._heard:
                yield f"no phrase names {name!r}"
        for name, least in timer.at_least.items():
            if least > timer.at_most.get(name, least):
                yield f"at_least is above at_most for {name!r}"
            elif least > 1 and self._concepts[name].once:
                yield f"{name!r} is done only once, unless it has 'merge_s'"
        if all(timer.at_most.get(name) == 0 for name in timer.after):
            yield "at_most rules out what starts it"
        if self._concepts[timer.advise].once and set(timer.after) == {timer.advise}:
            yield f"{timer.advise!r} is done only once, unless it has 'merge_s'"
        fitting = [each for each in self._scenario.treatments if each.concept == timer.advise]
        if all(each.after_doses > timer.at_most.get(timer.advise, 100) for each in fitting):
            yield "its treatment's after_doses is above its at_most"
        for ban in self._scenario.never:
            always = ban.finding is None and ban.before in (None, ban.concept)
            if ban.concept == timer.advise and always and set(timer.during) <= set(ban.during):
                yield f"a rule under 'never' always blocks {timer.advise!r}"
