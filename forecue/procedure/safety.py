"""The one evaluator of the rules, for what forecue would advise and for what a team did."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from typing import Literal, NamedTuple

from forecue.procedure.allergies import ruled_out
from forecue.procedure.circulation import RHYTHMS, SIGNS_OF_ARREST
from forecue.procedure.clock import Clock
from forecue.procedure.events import ActionRecorded
from forecue.procedure.facts import Fact, position_of
from forecue.procedure.findings import FRESH_S, heard_at, is_fresh, is_present
from forecue.procedure.medicine import ARREST, Rule
from forecue.procedure.quantities import (
    amount_in,
    converted,
    for_weight,
    is_plausible,
    is_volume,
    worked_out,
)
from forecue.procedure.state import ORDER_GRACE_S, Procedure
from forecue.procedure.values import Dose, same_route

LEAD_S = 90  # how long before an action is allowed it may be prepared
SLACK_S = 15  # a dose is timed by the words around it, so an interval is only this exact
ALLERGY = "nothing_the_patient_reacts_to"
IMPLAUSIBLE = "dose_must_be_plausible"
USUAL_KG = 70

Stage = Literal["prepare", "due", "done"]
Verdict = Literal["indication", "route", "dose", "order", "early"]


class Given(NamedTuple):
    """A step that was done, or may have been."""

    time_s: float
    action: ActionRecorded
    this_episode: bool  # in this arrest, or this time with a pulse


@dataclass(frozen=True, slots=True)
class Breach:
    rule: str
    why: str
    verdict: Verdict
    critical: bool = False
    certain: bool = True  # all that it rests on was heard, and was still fresh


@dataclass(frozen=True)
class Step:
    """Something to advise, or that was done, with all that was known just before it."""

    concept: str
    drug: str | None
    dose: Dose | None
    stage: Stage
    state: Procedure
    clock: Clock
    mg_per_ml: float | None = None
    followed_by: frozenset[str] = frozenset()  # in hindsight, what was heard in the next minutes

    @cached_property
    def tags(self) -> frozenset[str]:
        tags = self.state.scenario.tags(self.concept, self.drug)
        is_shock = (
            self.dose
            and self.dose.unit == "J"
            and tags.isdisjoint(("cardioversion", "defib_charge"))
        )
        return tags | {"shock"} if is_shock else tags

    @cached_property
    def quantity(self) -> Dose:
        """The dose in the drug's own unit, as far as it can be worked out."""
        scenario, size = self.state.scenario, self.state.size
        dose = for_weight(self.dose or Dose(), size.kilograms or USUAL_KG)
        drug = scenario.drug_of(self.concept, self.drug)
        child = size.group != "adult"
        return worked_out(dose, scenario.drugs.drugs[drug], child=child) if drug else dose

    def doses(self, tags: tuple[str, ...]) -> list[tuple[Fact, ...]]:
        """List the earlier steps of this kind, in groups that the rules count alike."""
        scenario = self.state.scenario
        concepts = scenario.concepts_with(tags or (self.concept,))
        return [
            facts
            for (name, drug, _), facts in self.state.patient.doses.items()
            if name in concepts and (not tags or scenario.tags(name, drug) & {*tags})
        ]

    def last_given(self, tags: tuple[str, ...]) -> list[Given]:
        """List the last step of each group in time order, then those that may have gone unheard."""
        patient = self.state.patient
        lasts = sorted((facts[-1] for facts in self.doses(tags)), key=position_of)
        heard = [
            Given(
                fact.time_s,
                fact.action,
                (fact.position >= patient.arrest_ended or not patient.in_arrest)
                and (fact.in_arrest == patient.in_arrest or fact.action.concept == "shock"),
            )
            for fact in lasts
        ]
        return heard + self.maybe_given(tags)

    def maybe_given(self, tags: tuple[str, ...]) -> list[Given]:
        """List the steps of this kind that were told as history, or may have been done unheard."""
        state = self.state
        concepts = state.scenario.concepts_with(tags or (self.concept,))
        earlier = [
            Given(told.time_s - (told.ago_s or 0), told, True)
            for told in (*state.earlier.values(), *(state.doubts if self.stage == "due" else ()))
            if told.concept in concepts
        ]
        for order in (*state.lapsed, *state.orders.values()):
            by_s = order.latest.time_s + ORDER_GRACE_S
            # "Prepare" does no harm while a slow order is carried out, so it waits longer.
            patience_s = by_s + ORDER_GRACE_S * (self.stage == "prepare")
            if order.first.concept in concepts and not self.clock.before(patience_s):
                earlier.append(Given(by_s, order.latest, True))
        of = state.scenario.tags
        return [g for g in earlier if not tags or of(g.action.concept, g.action.drug) & {*tags}]


def breaches(step: Step) -> Iterator[Breach]:
    """Yield each rule that a step breaks."""
    yield from _allergy(step)
    for rule in step.state.scenario.rules_of(step.tags):
        if _applies(rule, step) and (breach := _broken(rule, step)):
            yield breach
    yield from _implausible(step)


def interval_rules(step: Step) -> list[Rule]:
    """Return the rules that space this step from the one before."""
    rules = step.state.scenario.rules_of(step.tags)
    return [rule for rule in rules if rule.interval_s and _applies(rule, step)]


def is_allergen(step: Step, *, cross: bool = True) -> bool:
    """Whether an allergy rules the drug out. Advice for a class is ruled out by any member."""
    scenario, blamed = step.state.scenario, step.state.allergens
    if not blamed:
        return False
    drugs = ruled_out(scenario.drugs, blamed, cross=cross)
    if drug := scenario.drug_of(step.concept, step.drug):
        return drug in drugs
    members = [each in drugs for each in scenario.drugs.members(step.concept)]
    return step.concept in blamed or (step.stage != "done" and any(members))


def is_essential(step: Step) -> bool:
    scenario = step.state.scenario
    drug = scenario.drug_of(step.concept, step.drug)
    return drug is not None and scenario.drugs.drugs[drug].essential


def _allergy(step: Step) -> Iterator[Breach]:
    if is_allergen(step) and not is_essential(step):
        direct = is_allergen(step, cross=False)
        why = "the patient is allergic to " + ("it" if direct else "a drug that may cross-react")
        yield Breach(ALLERGY, why, "indication", critical=direct, certain=direct)


def _implausible(step: Step) -> Iterator[Breach]:
    """A dose that a team gave too small is left to the guideline's range."""
    scenario = step.state.scenario
    if name := scenario.drug_of(step.concept, step.drug):
        drug, child = scenario.drugs.drugs[name], step.state.size.group != "adult"
        if is_plausible(step.quantity, drug, child=child) is False:
            _, most = drug.range_for(step.quantity.route) or (0, 0)
            if step.stage != "done" or (amount_in(step.quantity, drug.unit) or 0) > most:
                why = f"nobody is given more than {most:g} {drug.unit} of it at once"
                yield Breach(IMPLAUSIBLE, why, "dose", critical=True)


def _applies(rule: Rule, step: Step) -> bool:
    state, route = step.state, step.quantity.route
    return (
        state.patient.phase in rule.during
        and not (rule.advice_only and step.stage == "done")
        and not (rule.may_prepare and step.stage == "prepare")
        and state.size.group in rule.ages
        and step.tags.isdisjoint(rule.except_drugs)
        and (
            not rule.routes
            or (route != "infusion" and any(same_route(route, r) for r in rule.routes))
        )
        and not any(route == r or (r == "IV" and same_route(route, r)) for r in rule.except_routes)
        and (not rule.finding or any(is_present(state, name) for name in rule.finding))
        and not any(is_present(state, name) for name in rule.unless)
        and not any(n in state.patient.done or n in step.followed_by for n in rule.unless_done)
        and (rule.dose_number is None or rule.dose_number == 1 + doses_so_far(step, rule.of))
        and not (rule.safe_up_to and _exceeds(step.quantity, rule.safe_up_to) is False)
        and (not rule.strongest_percent or (step.mg_per_ml or 0) > 10 * rule.strongest_percent)
    )


def doses_so_far(step: Step, tags: tuple[str, ...] = ()) -> int:
    """Count the doses of this kind of episode: in any arrest, or with a pulse."""
    patient = step.state.patient
    concepts = step.state.scenario.concepts_with(tags or (step.concept,))
    other_kind = sum(
        len(facts)
        for (name, _, in_arrest), facts in patient.doses.items()
        if name in concepts and in_arrest != patient.in_arrest and name != "shock"
    )
    return max(0, sum(map(len, step.doses(tags))) + len(step.maybe_given(tags)) - other_kind)


def _broken(rule: Rule, step: Step) -> Breach | None:
    def breach(verdict: Verdict, *, heard: bool = True) -> Breach:
        stated = heard and step.stage == "done" and not rule.only_asked
        certain = stated and _conditions_were_heard(rule, step)
        return Breach(rule.logged_as, rule.why, verdict, rule.critical, certain)

    patient = step.state.patient
    if rule.requires:
        # Whatever comes first may have been done in silence.
        met = any(name in patient.done for name in rule.requires)
        return None if met else breach("order", heard=False)
    if rule.after:
        return breach("order", heard=False) if too_few(rule, step) else None
    if rule.most:
        over = _exceeds(step.quantity, rule.most)
        unmeasured = over is None and step.stage != "done" and is_volume(step.quantity)
        return breach("dose", heard=rule.dose_number is None) if over or unmeasured else None
    if rule.forbids:
        return breach("route" if rule.routes and rule.of else "indication")

    tags = rule.counting or rule.of
    if rule.interval_s:
        given = step.last_given(tags)
        # Before "give it now", a dose from before the arrest counts too.
        given = [g for g in given if g.this_episode or (step.stage == "due" and not rule.counting)]
        wait_s = rule.interval_s - {"prepare": LEAD_S, "due": 0, "done": SLACK_S}[step.stage]
        soon = given and step.clock.before(max(each.time_s for each in given) + wait_s)
        return breach("early", heard=given[-1].action.is_sure) if soon else None
    groups, maybe = step.doses(tags), step.maybe_given(tags)

    def earlier() -> Iterator[ActionRecorded]:
        return (each.action for each in chain[Fact | Given](*groups, maybe))

    # Only what a team did can be certain, so advice need not read every earlier dose.
    sure = step.stage == "done" and all(action.is_sure for action in earlier())
    if rule.most_in_all:
        unit, most = rule.most_in_all.unit, rule.most_in_all.amount or 0

        def amounts() -> Iterator[float | None]:
            doses = chain((action.dose for action in earlier()), [step.quantity])
            return (amount_in(dose, unit) for dose in doses)

        totals = accumulate(amount or amount_in(rule.unnamed, unit) or 0 for amount in amounts())
        over = any(round(total, 6) > most for total in totals)
        return breach("dose", heard=sure and None not in amounts()) if over else None
    in_all = sum(map(len, groups)) + len(maybe)
    count = doses_so_far(step, tags) if rule.depends_on_phase else in_all
    return breach("dose", heard=sure) if count >= rule.most_doses else None


def too_few(rule: Rule, step: Step) -> bool:
    """Whether a count falls short. One short, a drug may be drawn up."""
    patient = step.state.patient

    def count(name: str) -> int:
        # In recurrent VF, a team may rightly count the earlier arrest's shocks too.
        in_all = len(patient.done.get(name, ())) if step.stage == "done" else 0
        return max(patient.counts.get(name, 0), in_all if patient.had_pulse_back else 0)

    return any(count(name) < n - (step.stage == "prepare") for name, n in rule.after.items())


def _exceeds(dose: Dose, limit: Dose) -> bool | None:
    amount = converted(dose.amount, dose.unit, limit.unit) if dose.per == limit.per else None
    return None if amount is None else amount > (limit.amount or 0)


def _conditions_were_heard(rule: Rule, step: Step) -> bool:
    """Whether the state and the finding that a rule names were known, and not just presumed."""
    state, now_s = step.state, step.clock.now_s
    if state.size.doubted and len(rule.ages) < 3:
        return False
    if rule.finding and not any(is_fresh(state, name, now_s) for name in rule.finding):
        return False
    return not rule.depends_on_phase or phase_was_heard(step, rule.during)


def phase_was_heard(step: Step, during: tuple[str, ...] = ARREST) -> bool:
    state = step.state
    if not state.patient.in_arrest:  # the line that began an arrest may have gone unheard
        return step.followed_by.isdisjoint((*SIGNS_OF_ARREST, "rosc", "asystole", "pea"))
    signs = (*RHYTHMS, *SIGNS_OF_ARREST) if set(ARREST) <= set(during) else RHYTHMS
    times = (heard_at(state, name) for name in signs)
    return any(at_s is not None and step.clock.now_s - at_s <= FRESH_S for at_s in times)
