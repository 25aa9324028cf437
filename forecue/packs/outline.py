"""A pack's treatments, timers and rules, in sentences that an educator can check."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from forecue.procedure.medicine import ARREST, Phase
from forecue.procedure.scenario import Ban, Item, Scenario, Timer, Treatment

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
class Outline:
    checklist: list[Line]
    treatments: list[Line]
    timers: list[Line]
    arrest_timers: list[Line]
    rules: list[Line]


def outline(pack: Scenario) -> Outline:
    words = _Wording(pack)
    return Outline(
        checklist=[Line(item.text, "", _joined(words.expected(item))) for item in pack.checklist],
        treatments=[words.treatment(each) for each in pack.treatments if each.dose or each.how],
        timers=[words.timer(each) for each in pack.timers if set(each.during) - set(ARREST)],
        arrest_timers=[words.timer(t) for t in pack.timers if set(t.during) <= set(ARREST)],
        rules=[words.rule(each) for each in pack.never],
    )


class _Wording:
    def __init__(self, pack: Scenario) -> None:
        self._pack = pack

    def expected(self, item: Item) -> Iterator[str]:
        if item.optional:
            yield "not always expected"
        if item.during:
            yield _during(item.during)
        if item.after:
            yield f"after {self._either(item.after)}"
        if item.unless:
            yield f"unless {self._either(item.unless)}"

    def treatment(self, each: Treatment) -> Line:
        when = [
            _during(each.during),
            f"from dose {each.after_doses + 1}" if each.after_doses else "",
            f"once not {self._either([each.without])}" if each.without else "",
            f"at least {_span(each.interval_s)} apart" if each.interval_s else "",
        ]
        what = ", ".join(filter(None, (str(each.dose or ""), each.how)))
        return Line(self._name(each.concept), what, _joined(when))

    def timer(self, each: Timer) -> Line:
        delays = (("prepare", each.prepare_s), ("due", each.due_s))
        times = (f"{k} {f'at {_span(s)}' if s else 'at once'}" for k, s in delays if s is not None)
        when = [
            _during(each.during),
            *(f"with {self._either([name])}" for name in each.needs),
            *(f"after {n} or more of {self._either([name])}" for name, n in each.at_least.items()),
            *(
                f"up to {n} of {self._either([name])}"
                if n
                else f"before any {self._either([name])}"
                for name, n in each.at_most.items()
            ),
        ]
        what = f"After {self._either(each.after)}: {', '.join(times)}"
        return Line(self._name(each.advise), what, f"{_joined([each.why])}. {_joined(when)}.")

    def rule(self, each: Ban) -> Line:
        when = [
            _during(each.during),
            f"with {self._either([each.finding])}" if each.finding else "",
            f"before {self._either([each.before])}" if each.before else "",
        ]
        return Line(self._name(each.concept), _joined([each.why]), _joined(when))

    def _either(self, names: Iterable[str]) -> str:
        return " or ".join(self._pack.concept(name).label for name in names)

    def _name(self, concept: str) -> str:
        return _joined([self._either([concept])])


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
