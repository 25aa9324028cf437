"""The right dose for this patient: what to advise, and whether a team's dose was right."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from forecue.procedure.circulation import SHOCKS
from forecue.procedure.findings import is_present
from forecue.procedure.medicine import ALWAYS, GuidelineDose
from forecue.procedure.quantities import amount_in, for_weight, is_volume
from forecue.procedure.safety import USUAL_KG, Breach, Step, doses_so_far, phase_was_heard, too_few
from forecue.procedure.scenario import Treatment
from forecue.procedure.values import Dose, Route, same_route

DANGEROUS_OVER, DANGEROUS_UNDER = 3, 5  # times the most, and times below the least
ADULT_DOSES_FROM_YEARS = 12  # from here on a team may rightly treat a child as an adult
_ROUNDING = {"adult": 0.1, "child": 0.25}
_AN_AMOUNT = re.compile(
    r"\d\s*(?:J|joules?|mg|micrograms?|mcg|g|mL|L|units?|mA|%)(?!\w)|\d:\d", re.I
)
_HAVE_AN_ENERGY = frozenset((*SHOCKS, "defib_charge"))
_RULE = "dose_follows_the_guideline"


@dataclass(frozen=True, slots=True)
class Allowed:
    """A right dose, from the least to the most."""

    least: Dose
    most: Dose
    by_guideline: bool = True  # or else only by the pack's own treatment

    def __str__(self) -> str:
        return str(self.most) if self.least == self.most else f"{self.least.amount:g}-{self.most}"

    def ratio(self, dose: Dose) -> float | None:
        """Return 1 within the range, or else how many times its nearer end the dose is."""
        amount = amount_in(dose, self.most.unit)
        if amount is None or not (self.least.amount and self.most.amount):
            return None
        return amount / min(max(amount, self.least.amount), self.most.amount)


def for_the_patient(treatment: Treatment, step: Step) -> tuple[Treatment, str | None]:
    """Return a treatment with this patient's dose, or without an amount and with the reason."""
    size, dose = step.state.size, treatment.dose
    own = size.group == "adult" or (size.group == "child" and _suits_the_child(treatment, step))
    if own and not size.doubted and not (dose and dose.per == "kg" and not size.kilograms):
        dose = dose and for_weight(dose, size.kilograms or 0, cap=treatment.cap)
        return treatment.model_copy(update={"dose": dose}), None
    if size.group == "adult":  # a dose for each kilogram is advised as it is written
        return treatment, None

    route = dose.route if dose else None
    usable = size.group == "child" and not size.doubted
    for each in _fitting(step, _children(step)) if usable else ():
        if each.dose is None:
            return treatment.model_copy(update={"how": each.how}), None
        if same_route(each.dose.route, route) and _allowed(each, size.kilograms):
            child_dose = for_weight(each.dose, size.kilograms or 0, each.least, each.cap)
            basis = _basis(step) if each.dose.per or each.kilograms else ""
            how = ", ".join(filter(None, (basis, each.how)))
            return treatment.model_copy(update={"dose": child_dose, "how": how}), None
    how = "" if dose or _AN_AMOUNT.search(treatment.how) else treatment.how
    dosed = dose or step.tags & _HAVE_AN_ENERGY
    bare = {"dose": Dose(route=route) if route else None, "how": how}
    return treatment.model_copy(update=bare), _why_no_amount(step) if dosed else None


def _suits_the_child(treatment: Treatment, step: Step) -> bool:
    """A pack's own dose for children needs this child's size, and never exceeds the guideline's."""
    size, dose = step.state.size, treatment.dose
    if not treatment.for_children or dose is None:
        return treatment.for_children and not (step.tags & _HAVE_AN_ENERGY or _drug(step))
    if size.kilograms is None and size.years is None:
        return False
    whenever = {"during": ALWAYS, "finding": (), "after_doses": 0}
    table = _fitting(step, (each.model_copy(update=whenever) for each in _children(step)))
    alike = [each for each in table if each.dose and same_route(each.dose.route, dose.route)]
    whole = replace(
        step,
        dose=for_weight(dose, size.kilograms or 0, cap=treatment.cap) if size.kilograms else dose,
    )
    limits = (_allowed(each, size.kilograms) for each in alike or table)
    return not table or any(each and 0 < (each.ratio(whole.quantity) or 0) <= 1 for each in limits)


def _basis(step: Step) -> str:
    size = step.state.size
    return f"for {'about ' * size.estimated}{size.kilograms:g} kg"


def _why_no_amount(step: Step) -> str:
    size = step.state.size
    if size.doubted:
        return f"the patient may be a {size.group}: set their age and weight"
    if size.group == "newborn":
        return "forecue has no doses for a newborn"
    if size.kilograms is None:
        return "the child's weight is not known"
    return "forecue has no child's dose for this"


def misdosed(step: Step) -> Breach | None:
    """Judge a dose that was given. A part of it that went unspoken is not wrong."""
    dose, size = step.quantity, step.state.size
    if step.dose and step.dose.per and not size.kilograms:
        return None
    allowed = [each for each in _right_doses(step) if _may_go(dose.route, each.most.route)]
    ratios = [(ratio, each) for each in allowed if (ratio := each.ratio(dose))]
    if not ratios:
        return _wrong_route(step) or _adult_sized(step) or _unverified(step, allowed)
    ratio, nearest = min(ratios, key=lambda found: max(found[0], 1 / found[0]))
    if abs(ratio - 1) <= _ROUNDING.get(size.group, 0) * (2 if size.estimated else 1):
        return None
    dangerous = ratio >= DANGEROUS_OVER or ratio <= 1 / DANGEROUS_UNDER
    certain = (
        (dangerous or (nearest.by_guideline and not size.estimated))
        and not size.doubted
        and not _fits_a_later_dose(step)
        and (step.state.patient.in_arrest or not _fits_an_arrest(step) or phase_was_heard(step))
    )
    source = "the guideline" if nearest.by_guideline else "the pack"
    whose = f" {_basis(step)}" if size.group == "child" and size.kilograms else ""
    return Breach(_RULE, f"{source} gives {nearest}{whose}", "dose", dangerous, certain)


def is_verified(step: Step) -> bool:
    """Whether the amount was heard, and could be held against a right dose."""
    return any(each.ratio(step.quantity) for each in _right_doses(step))


def may_be_a_volume(step: Step) -> bool:
    """Whether a bare number, taken as millilitres of some usual strength, is a right dose."""
    drug, said = _drug(step), step.dose
    if drug is None or said is None or said.amount is None:
        return False
    own = step.state.scenario.drugs.drugs[drug]
    doses = [Dose(amount=said.amount * each.per_ml, unit=own.unit) for each in own.stock]
    return any(_is_near(right, dose) for right in _right_doses(step) for dose in doses)


def _is_near(right: Allowed, dose: Dose) -> bool:
    return abs((right.ratio(dose) or 0) - 1) <= _ROUNDING["adult"]


def _may_go(route: Route | None, allowed: Route | None) -> bool:
    if "infusion" in (route, allowed):
        return route in (allowed, None)
    return route is None or allowed is None or same_route(route, allowed)


def _wrong_route(step: Step) -> Breach | None:
    scenario, route = step.state.scenario, step.quantity.route
    drug = scenario.drug_of(step.concept, step.drug)
    usual = scenario.drugs.drugs[drug].plausible if drug else {}
    if route and usual and not any(same_route(route, each) for each in usual):
        why = f"it is given {' or '.join(usual)}"
        return Breach("route_follows_the_formulary", why, "route", certain=False)
    return None


def _adult_sized(step: Step) -> Breach | None:
    """With no child's dose to go by, ask about one far above any adult's, weight for weight."""
    size, name = step.state.size, _drug(step)
    if name is None or size.group == "adult" or not size.kilograms:
        return None
    drug = step.state.scenario.drugs.drugs[name]
    limits, amount = drug.range_for(step.quantity.route), amount_in(step.quantity, drug.unit)
    if limits and amount and amount / size.kilograms > DANGEROUS_OVER * limits[1] / USUAL_KG:
        why = f"{_basis(step)} that is several times the most that an adult is given, by weight"
        return Breach(_RULE, why, "dose", critical=True, certain=False)
    return None


def _unverified(step: Step, allowed: list[Allowed]) -> Breach | None:
    """Ask about a number that fits no unit, since it may be a tenfold error."""
    dose = step.quantity
    injected = dose.route not in ("oral", "buccal", "sublingual")  # or it may count tablets
    if dose.amount and dose.unit is None and not dose.per and injected and step.drug is None:
        amounts = (each for each in allowed if each.by_guideline and each.most.unit != "J")
        if right := next(amounts, None):
            why = f"the amount could not be worked out, and the guideline gives {right}"
            return Breach(_RULE, why, "dose", certain=False)
    return None


def _fits_a_later_dose(step: Step) -> bool:
    """Whether it would be right had an earlier dose gone unheard, and there was time for one."""
    so_far = doses_so_far(step)
    dose, right = step.quantity, _right_doses(step, so_far + 1)
    later = (r for r in right if _may_go(dose.route, r.most.route) and r.ratio(dose) == 1)
    rules = step.state.scenario.rules_of(step.tags)
    too_soon = any(r.dose_number == so_far + 2 and too_few(r, step) for r in rules)
    return any(later) and not too_soon


def _fits_an_arrest(step: Step) -> bool:
    state = replace(step.state, patient=replace(step.state.patient, phase="shockable"))
    right = _right_doses(replace(step, state=state))
    return any(_is_near(each, step.quantity) for each in right)


def _right_doses(step: Step, so_far: int | None = None) -> Iterator[Allowed]:
    state, medicine = step.state, step.state.scenario.medicine
    size = state.size
    so_far = doses_so_far(step) if so_far is None else so_far
    if size.group == "newborn" or medicine is None:
        return
    grown = size.group == "adult" or (size.years or 0) >= ADULT_DOSES_FROM_YEARS
    table = [
        *(_children(step) if size.group == "child" else ()),
        *(medicine.adults if grown else ()),
    ]
    fitting = _fitting(step, table, so_far)
    yield from filter(None, (_allowed(each, size.kilograms) for each in fitting))
    own = [
        each
        for each in state.scenario.treatments
        if each.concept == step.concept and state.patient.phase in each.during
        if each.after_doses <= so_far and (each.for_children != grown)
        if state.scenario.drug_of(each.concept, each.drug) == _drug(step)
    ]
    for each in own:
        latest = each.after_doses == max(other.after_doses for other in own)
        if latest and each.dose and not is_volume(each.dose) and each.dose.unit != "units":
            dose = for_weight(each.dose, size.kilograms or 0, cap=each.cap)
            if size.kilograms or not each.dose.per:
                yield Allowed(dose, dose, by_guideline=False)


def _drug(step: Step) -> str | None:
    return step.state.scenario.drug_of(step.concept, step.drug)


def _children(step: Step) -> tuple[GuidelineDose, ...]:
    medicine = step.state.scenario.medicine
    return medicine.children if medicine else ()


def _fitting(
    step: Step, table: Iterable[GuidelineDose], so_far: int | None = None
) -> list[GuidelineDose]:
    state, size = step.state, step.state.size
    assert state.scenario.medicine is not None
    so_far = doses_so_far(step) if so_far is None else so_far

    def within(value: float | None, limits: tuple[float, float] | None) -> bool:
        return limits is None or (value is not None and limits[0] <= value < limits[1])

    fitting = [
        each
        for each in table
        if each.of == (_drug(step) or step.concept)
        and each.guideline in (None, state.scenario.medicine.guideline)
        and state.patient.phase in each.during
        and each.after_doses <= so_far
        and within(size.years, each.years)
        and within(size.kilograms, each.kilograms)
        and (not each.finding or any(is_present(state, name) for name in each.finding))
    ]
    latest = max((each.after_doses for each in fitting), default=0)
    return [each for each in fitting if each.after_doses == latest]


def _allowed(entry: GuidelineDose, kilograms: float | None) -> Allowed | None:
    dose = entry.dose
    if dose is None or (dose.per == "kg" and not kilograms):
        return None
    least, most = (
        for_weight(dose.model_copy(update={"amount": each}), kilograms or 0, entry.least, entry.cap)
        for each in (entry.down_to or dose.amount, entry.up_to or dose.amount)
    )
    return Allowed(least, most)
