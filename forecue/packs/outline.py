"""A pack's doses, timers, rules and key times, in sentences that an educator can check."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from forecue.procedure.medicine import ALWAYS, ARREST, GuidelineDose, KeyTime, Phase, Rule, State
from forecue.procedure.scenario import Item, Scenario, Timer, Treatment
from forecue.procedure.values import Demographics, Dose

_PHASES: dict[Phase, str] = {
    "pulse": "with a pulse",
    "arrest": "in an arrest of unknown rhythm",
    "shockable": "in a shockable rhythm",
    "non_shockable": "in a non-shockable rhythm",
    "rosc": "once the pulse is back",
}


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    what: str
    when: str


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    lines: list[Line]
    shared: bool = False  # every pack has it


@dataclass(frozen=True, slots=True)
class Outline:
    checklist: list[Line]
    sections: list[Section]


def outline(pack: Scenario) -> Outline:
    words, medicine = _Wording(pack), pack.medicine
    assert medicine is not None
    dosed = (each for each in pack.treatments if each.dose or each.how)
    in_arrest = [each for each in pack.timers if set(each.during) <= set(ARREST)]
    rules = (*pack.rules, *(ban.as_rule() for ban in pack.never))
    advised = {
        (pack.drug_of(each.concept, each.drug) or each.concept, phase)
        for each in pack.treatments
        for phase in each.during
    }
    for_children = (
        each
        for each in medicine.children
        if each.guideline in (None, medicine.guideline)
        and any((each.of, phase) in advised for phase in each.during)
    )
    sections = (
        Section("The case", list(words.case())),
        Section("Doses", [words.treatment(each) for each in dosed]),
        Section("Doses for a child", [words.childs_dose(each) for each in for_children]),
        Section("Rules", [words.rule(each) for each in rules]),
        Section("Timers", [words.timer(each) for each in pack.timers if each not in in_arrest]),
        Section("Timers in a cardiac arrest", [words.timer(each) for each in in_arrest]),
        Section("States", [words.state(*each) for each in pack.states.items()]),
        Section("Key times", [words.key_time(k) for k in pack.key_times + medicine.arrest_times]),
        Section("Rules of every pack", [words.rule(each) for each in medicine.rules], shared=True),
    )
    return Outline(
        checklist=[Line(item.text, "", _joined(words.expected(item))) for item in pack.checklist],
        sections=[each for each in sections if each.lines],
    )


class _Wording:
    def __init__(self, pack: Scenario) -> None:
        self._pack = pack

    def case(self) -> Iterator[Line]:
        pack, patient = self._pack, self._pack.patient or Demographics(group="adult")
        age = "" if patient.age is None else f"{patient.age:g} years old"
        about = patient.group or "", age, f"{patient.weight:g} kg" if patient.weight else ""
        yield Line("Patient", _joined(about), "Unless the session or the record says otherwise")
        if pack.diagnosis:
            yield Line("Diagnosis", self._name(pack.diagnosis), "The rules assume it throughout")
        if pack.ordered:
            yield Line("Order", "The debrief asks about steps that leave the course's order", "")

    def expected(self, item: Item) -> Iterator[str]:
        if item.optional:
            yield "not always expected"
        if item.during:
            yield _during(item.during)
        yield self._phrase("after", item.after)
        yield self._phrase("unless", item.unless)
        if item.routes:
            yield f"only {' or '.join(item.routes)}"

    def treatment(self, each: Treatment) -> Line:
        when = [
            _during(each.during),
            "for a child" if each.for_children else "",
            _from_dose(each.after_doses),
            self._phrase("with", each.needs, " and "),
            self._phrase("unless", each.unless),
            f"once not {self._label(each.without)}" if each.without else "",
            f"at least {_span(each.interval_s)} apart" if each.interval_s else "",
        ]
        name = _joined([self._pack.label(each.concept, each.drug)])
        return Line(name, _dose(each.dose, each.cap, each.how), _joined(when))

    def childs_dose(self, each: GuidelineDose) -> Line:
        limits = (each.years, "years"), (each.kilograms, "kg")
        when = [
            f"a team may give up to {each.up_to:g}" if each.up_to else "",
            "" if each.during == ALWAYS else _during(each.during),
            _from_dose(each.after_doses),
            self._phrase("with", each.finding),
            *(f"from {span[0]:g} to under {span[1]:g} {unit}" for span, unit in limits if span),
        ]
        return Line(self._name(each.of), _dose(each.dose, each.cap, each.how), _joined(when))

    def timer(self, each: Timer) -> Line:
        delays = (("prepare", each.prepare_s), ("due", each.due_s))
        times = (f"{k} {f'at {_span(s)}' if s else 'at once'}" for k, s in delays if s is not None)
        when = [
            _during(each.during),
            self._phrase("with", each.needs, " and "),
            self._phrase("unless", each.unless),
            *(f"after {n} or more of {self._label(name)}" for name, n in each.at_least.items()),
            *(
                f"up to {n} of {self._label(name)}" if n else f"before any {self._label(name)}"
                for name, n in each.at_most.items()
            ),
        ]
        what = f"{self._phrase('After', each.after)}: {', '.join(times)}"
        return Line(self._name(each.advise), what, f"{_joined([each.why])}. {_joined(when)}.")

    def rule(self, each: Rule) -> Line:
        limits = [
            "never" if each.forbids else "",
            self._phrase("only after", each.requires),
            *(f"only after {n} of {self._label(name)}" for name, n in each.after.items()),
            f"at least {_span(each.interval_s)} apart" if each.interval_s else "",
            f"at most {each.most}" if each.most else "",
            f"at most {each.most_in_all} in all" if each.most_in_all else "",
            f"none after dose {each.most_doses}" if each.most_doses else "",
        ]
        when = [
            _during(each.during),
            " or ".join(each.routes),
            f"for dose {each.dose_number}" if each.dose_number else "",
            f"above {each.safe_up_to}" if each.safe_up_to else "",
            f"above {each.strongest_percent:g}%" if each.strongest_percent else "",
            f"for {' or '.join(each.ages)} patients" if len(each.ages) < 3 else "",
            self._phrase("with", each.finding),
            self._phrase("unless", (*each.unless, *each.unless_done)),
            self._phrase("except", (*each.except_drugs, *each.except_routes)),
        ]
        weight = " A critical error." * each.critical + " It limits only advice." * each.advice_only
        name = _joined([self._phrase("", each.of) or "any drug"])
        return Line(name, f"{_joined(limits)}: {each.why}", f"{_joined(when)}.{weight}")

    def state(self, name: str, each: State) -> Line:
        made_of = [
            self._phrase("", each.all, " and "),
            self._phrase("", each.any),
            self._phrase("said to be without", each.absent, " and "),
        ]
        return Line(self._name(name), _joined(made_of), self._phrase("Unless", each.unless))

    def key_time(self, each: KeyTime) -> Line:
        start = _during(each.during) or self._phrase("from", each.after) or "from the start"
        target = "No target" if each.within_s is None else f"Within {_span(each.within_s)}"
        name = _joined([each.title or self._label(each.concept)])
        return Line(name, target, _joined([start, self._phrase("also met by", each.instead)]))

    def _phrase(self, lead: str, names: Sequence[str], between: str = " or ") -> str:
        return f"{lead} {between.join(map(self._label, names))}".strip() if names else ""

    def _label(self, name: str) -> str:
        """A rule can also name a drug, a class or a state, which is no concept."""
        concept = self._pack.concepts.get(name)
        return concept.label if concept else name.replace("_", " ")

    def _name(self, concept: str) -> str:
        return _joined([self._label(concept)])


def _dose(dose: Dose | None, cap: float | None, how: str) -> str:
    capped = f"at most {cap:g} {dose.unit}" if dose and dose.per and cap else ""
    return _joined([str(dose or ""), capped, how])


def _from_dose(after_doses: int) -> str:
    return f"from dose {after_doses + 1}" if after_doses else ""


def _during(phases: tuple[Phase, ...]) -> str:
    if set(phases) == set(_PHASES):
        return "in any state"
    whole = set(ARREST) <= set(phases)
    others = (_PHASES[phase] for phase in phases if not (whole and phase in ARREST))
    return " or ".join([*(["in any arrest"] if whole else []), *others])


def _span(seconds: float) -> str:
    return f"{seconds / 60:g} min" if seconds >= 60 and seconds % 30 == 0 else f"{seconds:g} s"


def _joined(parts: Iterable[str]) -> str:
    text = ", ".join(filter(None, parts))
    return text[:1].upper() + text[1:]
