"""A dose as the room said it: over several lines, and in part."""

from forecue.procedure.circulation import SHOCKS
from forecue.procedure.events import Mention
from forecue.procedure.quantities import for_weight, is_volume, worked_out
from forecue.procedure.state import Procedure
from forecue.procedure.values import Dose


def with_quantity(state: Procedure, said: Mention) -> Mention:
    """Work the dose out, and note if that rests on the strength that the drug usually has."""
    dose = _quantity(state, said)
    by_volume = dose and said.dose and is_volume(said.dose) and not is_volume(dose)
    guessed = said.guessed or ("strength" if by_volume and not said.mg_per_ml else None)
    return said.model_copy(update={"dose": dose, "guessed": guessed})


def _quantity(state: Procedure, said: Mention) -> Dose | None:
    """A shock has the energy that it was charged to."""
    drug, size = state.scenario.drug_of(said.concept, said.drug), state.size
    dose, charge = said.dose, state.patient.last("defib_charge")
    if dose is None and said.concept in SHOCKS and charge:
        fired = state.patient.last(*SHOCKS)
        dose = None if fired and fired.position > charge.position else charge.action.dose
    if dose and size.kilograms and not size.estimated:
        dose = for_weight(dose, size.kilograms)
    if dose is None or drug is None or state.scenario.concept(said.concept).once:
        return dose
    return worked_out(
        dose, state.scenario.drugs.drugs[drug], said.mg_per_ml, child=size.group != "adult"
    )


def like_the_last(state: Procedure, mention: Mention) -> Mention:
    """Read "another hundred" as of the drug last given, and in its unit."""
    last = state.patient.last(mention.concept) if mention.note == "another" else None
    if last is None or mention.drug not in (None, last.action.drug):
        return mention
    dose, before = mention.dose, last.action.dose
    if dose and before and dose.unit is None and dose.amount == before.amount:
        dose = dose.model_copy(update={"unit": before.unit})
    return mention.model_copy(update={"drug": last.action.drug, "dose": dose})


def completed(said: Mention, order: Mention) -> Mention:
    """Fill in what a read-back or a confirmation leaves out from its order."""
    if said.drug and order.drug and said.drug != order.drug:
        return said
    dose, ordered, guessed = said.dose or Dose(), order.dose or Dose(), said.guessed
    # A stray number, or a volume of no stated strength, says less than the order did.
    vague = guessed == "drug" or (
        is_volume(dose) and not is_volume(ordered) and not (said.mg_per_ml or order.mg_per_ml)
    )
    if dose.amount is None or (ordered.amount and (vague or dose.amount == ordered.amount)):
        echoed = dose.amount is not None and dose.amount == ordered.amount
        guessed = "unit" if echoed and order.guessed in ("unit", "drug") else order.guessed
        unit = dose.unit if echoed and dose.unit and not vague else ordered.unit
        dose = ordered.model_copy(update={"unit": unit, "route": dose.route or ordered.route})
    else:
        dose = dose.model_copy(update={"route": dose.route or ordered.route})
    filled = {"drug": said.drug or order.drug, "mg_per_ml": said.mg_per_ml or order.mg_per_ml}
    return said.model_copy(
        update={**filled, "guessed": guessed, "dose": dose if str(dose) else None}
    )
