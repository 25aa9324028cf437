"""Ties what a pack advises to the formulary, so that no name or wording escapes the rules."""

import re
from collections.abc import Iterator
from typing import get_args

from forecue.procedure.concepts import Concept
from forecue.procedure.formulary import Drug, Formulary
from forecue.procedure.phrases import examples
from forecue.procedure.quantities import converted, is_plausible
from forecue.procedure.scenario import Item, Scenario, Treatment
from forecue.procedure.values import Dose, Route, Unit
from forecue.procedure.words import MARKS, words

_ROUTES = "|".join(sorted(set(get_args(Route)) - {"infusion", "IV/IO"}))
_ROUTE = re.compile(rf"\b({_ROUTES})\b")
_UNITS: dict[str, Unit] = {
    **dict.fromkeys(("mg", "milligram"), "mg"),
    **dict.fromkeys(("mcg", "ug", "\N{MICRO SIGN}g", "microgram"), "micrograms"),
    **dict.fromkeys(("g", "gram"), "g"),
    "unit": "units",
    "ml": "mL",
}
# A strength ("1 mg/mL", "1 mg in 10 mL") and a rate are no amounts.
_AMOUNT = re.compile(
    r"(?P<number>[1-9]\d{0,2},\d{3}(?:\.\d+)?|\d{0,7}[.,]?\d{1,7})"
    rf" ?(?P<unit>(?i:{'|'.join(_UNITS)}))s?\b"
    r"(?P<per> ?(?:/|per )kg\b)?(?! ?/| in \d| (?:per|an?|each) )"
    rf"(?: (?P<route>IV/IO|infusion|{_ROUTES})\b)?"
)
_A_LIMIT = re.compile(r"\b(?:max\w*|up to|at most|total|more than)\D{0,12}$", re.IGNORECASE)
_MOST_AMOUNTS = 10  # in one `how`
_GIVING = frozenset(("give", "gives", "administer", "administers", "bolus", "dose", "of", "the"))


def tied(scenario: Scenario, shared: dict[str, Concept]) -> Scenario:
    """Return a scenario that has its medicine, with each concept and treatment given its drug."""
    assert scenario.medicine is not None
    known, formulary = scenario.medicine.formulary, dict(scenario.formulary)
    twins = second_names(scenario)
    treatments = [_dosed_by_its_words(scenario, known, each) for each in scenario.treatments]
    dosed = {each.concept for each in treatments if each.dose and each.dose.unit != "J"}
    advised, concepts = {each.concept for each in treatments}, dict(scenario.concepts)
    for name, concept in scenario.concepts.items():
        usual = shared[name] if name in shared and shared[name].kind == "drug" else None
        bare = _without_amounts(concept.label) or concept.label
        by_name = name in advised and name not in shared and _is_only_a_drug(known, bare)
        if not (usual or concept.kind == "drug" or name in dosed or by_name):
            continue
        drug = _sole_drug(known, bare) if not usual or bare != usual.label else None
        if not drug and usual:
            drug = usual.drug
        elif not drug and concept.drug in scenario.drugs.drugs:
            drug = twins.get(concept.drug, concept.drug)
        elif not drug:
            found = _formulary_drug(scenario.drugs, name, concept)
            drug = name if isinstance(found, Drug) else found
            formulary |= {name: found} if isinstance(found, Drug) else {}
        label = bare if name in advised else concept.label
        concepts[name] = concept.model_copy(update={"drug": drug, "label": label})
    scenario = scenario.model_copy(update={"concepts": concepts, "formulary": formulary})
    treatments = [
        _with_safe_wording(scenario, _with_its_drug(scenario, each, twins)) for each in treatments
    ]
    checklist = tuple(_with_its_routes(scenario, each) for each in scenario.checklist)
    return scenario.model_copy(update={"treatments": tuple(treatments), "checklist": checklist})


def second_names(scenario: Scenario) -> dict[str, str]:
    """Map each of a pack's own drugs that forecue's formulary has already to its id there."""
    known = scenario.medicine.formulary if scenario.medicine else Formulary()
    labels = {name: scenario.drugs.label(name) for name in scenario.formulary}
    twins = {name: _sole_drug(known, label) for name, label in labels.items()}
    return {name: twin for name, twin in twins.items() if twin}


def _sole_drug(formulary: Formulary, label: str) -> str | None:
    """Return the one drug that a label names. "Potassium in saline" is not saline."""
    named = formulary.named_in(re.split(r" in (?!\d)", label)[0])
    return named[0] if len(named) == 1 else None


def _is_only_a_drug(formulary: Formulary, label: str) -> bool:
    """ "Give aspirin" is a drug whatever its kind, and "stop the insulin" is not."""
    said = words(_ROUTE.sub("", label))
    named = {at for match in formulary.spot(said) for at in range(match.start, match.end)}
    others = {word.text for at, word in enumerate(said) if at not in named}
    return bool(named) and others <= _GIVING | MARKS


def _amounts(text: str) -> Iterator[tuple[re.Match[str], Dose]]:
    for found in _AMOUNT.finditer(text):
        number = float(re.sub(r"^([1-9]\d*),(?=\d{3}\b)", r"\1", found["number"]).replace(",", "."))
        if number and not _A_LIMIT.search(text, max(0, found.start() - 30), found.start()):
            dose = {
                "amount": number,
                "unit": _UNITS[found["unit"].lower()],
                "route": found["route"],
                "per": "kg" if found["per"] else None,
            }
            yield found, Dose.model_validate(dose)


def _without_amounts(text: str) -> str:
    return re.sub(r"\(\s*\)", "", _AMOUNT.sub("", text)).replace("  ", " ").strip(" ,")


def _dosed_by_its_words(scenario: Scenario, known: Formulary, treatment: Treatment) -> Treatment:
    """A drug's dose that stands in its label or in ``how`` is judged as any other."""
    label = scenario.concept(treatment.concept).label
    if treatment.dose or not _is_only_a_drug(known, _without_amounts(label)):
        return treatment
    text = f"{label}, {treatment.how}"
    for _, dose in _amounts(text):
        route = _ROUTE.search(text)
        dose = Dose.model_validate(dict(dose) | {"route": dose.route or (route and route[1])})
        how = _without_amounts(treatment.how)
        how = "" if _is_only_a_drug(known, how) else how
        return treatment.model_copy(update={"dose": dose, "how": how})
    return treatment


def _with_safe_wording(scenario: Scenario, treatment: Treatment) -> Treatment:
    """Leave out a ``how`` that advises more than the dose, or a dose of something else."""
    amounts = list(_amounts(treatment.how))
    safe = len(amounts) <= _MOST_AMOUNTS and all(
        _is_covered(scenario, treatment, *each) for each in amounts
    )
    return treatment if safe else treatment.model_copy(update={"how": ""})


def _is_covered(scenario: Scenario, treatment: Treatment, found: re.Match[str], said: Dose) -> bool:
    """Whether the rules, in judging a treatment, have judged this amount in its ``how`` too."""
    formulary, dose, how = scenario.drugs, treatment.dose, treatment.how
    own = scenario.drug_of(treatment.concept, treatment.drug)
    to_the_clauses_end = how[: found.end()] + re.split(r"[,;]", how[found.end() :])[0]
    named = (name for name in formulary.named_in(to_the_clauses_end) if name != own)
    if others := [formulary.drugs[name] for name in named if not formulary.drugs[name].diluent]:
        # "Or midazolam 10 mg IM", beside lorazepam, is ruled out by all that rules lorazepam out.
        kin = {name for name, each in formulary.classes.items() if each.shared}
        kin.intersection_update(formulary.drugs[own].classes if own else ())
        return not treatment.for_children and all(
            kin.intersection(each.classes) and is_plausible(said, each) for each in others
        )
    if said.unit == "mL":  # of the solution, a flush or a diluent
        return True
    most = converted(dose.amount, dose.unit, said.unit) if dose and dose.per == said.per else None
    return most is not None and (said.amount or 0) <= most


def _formulary_drug(formulary: Formulary, name: str, concept: Concept) -> str | Drug:
    """Return the drug that a pack's own concept names, or else a new one made of all it names."""
    title = f"{concept.label}, {name.replace('_', ' ')}"
    wordings = (said for phrase in (*concept.phrases, *concept.stated) for said in examples(phrase))
    text = ", ".join((title, *wordings))
    named = formulary.named_in(text)
    if len(named) == 1:
        return named[0]
    classes = set(formulary.classes_in(words(text)))
    if not named:
        classes.update(*(formulary.classes_by_stem(word.text) for word in words(title)))
    # A class brings the rules of its concept too: a benzodiazepine is a sedative.
    classes |= {d.concept for d in formulary.drugs.values() if d.concept and classes & {*d.classes}}
    spelled = re.sub(r"[^\w ]+", " ", concept.label).strip() or name
    return Drug(
        label=spelled,
        concept=name,
        names=concept.phrases,
        classes=tuple(sorted(classes)),
        ingredients=tuple(named),
    )


def _with_its_drug(scenario: Scenario, treatment: Treatment, twins: dict[str, str]) -> Treatment:
    """Advice names a drug, never its class. Find the member that a treatment must mean."""
    if treatment.drug in twins:
        return treatment.model_copy(update={"drug": twins[treatment.drug]})
    formulary, dose = scenario.drugs, treatment.dose
    members = formulary.members(treatment.concept)
    if treatment.drug or dose is None or len(members) < 2:
        return treatment
    items = (item.text for item in scenario.checklist if item.concept == treatment.concept)
    named = [
        d for text in (treatment.how, *items) for d in formulary.named_in(text) if d in members
    ]
    fitting = [drug for drug in members if is_plausible(dose, formulary.drugs[drug])]
    usual = scenario.drug_of(treatment.concept)
    meant = named[:1] or ([] if usual or len(fitting) != 1 else fitting)
    return treatment.model_copy(update={"drug": meant[0]}) if meant else treatment


def _with_its_routes(scenario: Scenario, item: Item) -> Item:
    """An item whose words claim a route is ticked by no other."""
    if item.routes or scenario.concept(item.concept).kind != "drug":
        return item
    return item.model_copy(update={"routes": tuple(_ROUTE.findall(item.text))})
