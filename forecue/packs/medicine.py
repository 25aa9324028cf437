"""The vocabulary, formulary and rules that every scenario has, whatever its pack says."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from typing import get_args

from pydantic import RootModel

from forecue.packs.documents import CONTENT, Document
from forecue.procedure.concepts import Concept, ConceptId
from forecue.procedure.events import SessionStarted
from forecue.procedure.formulary import Drug, Formulary
from forecue.procedure.medicine import Medicine
from forecue.procedure.phrases import examples
from forecue.procedure.quantities import is_plausible
from forecue.procedure.scenario import Item, Scenario, Treatment
from forecue.procedure.state import Procedure, begin
from forecue.procedure.values import DEFAULT_GUIDELINE, GUIDELINES, Guideline, Route
from forecue.procedure.words import words

Vocabulary = dict[str, Concept]

PARTS = "core", "context", "extra", "curriculum"
_ROUTE = re.compile(r"\b({})\b".format("|".join(set(get_args(Route)) - {"infusion", "IV/IO"})))


@cache
def medicine(guideline: Guideline = DEFAULT_GUIDELINE) -> Medicine:
    def written(name: str) -> dict[str, object]:
        return dict(Document(CONTENT / "medicine" / f"{name}.yaml", guideline).whole())

    parts = {"formulary": written("formulary"), **written("rules"), **written("doses")}
    return Medicine.model_validate({"guideline": guideline, **parts})


@cache
def vocabulary(part: str, guideline: Guideline = DEFAULT_GUIDELINE) -> Vocabulary:
    """Return one of the ``PARTS``. A drug's concept is also named by its formulary's names."""
    document = Document(CONTENT / "vocabulary" / f"{part}.yaml", guideline)
    formulary, concepts = medicine(guideline).formulary, {}
    for name, concept in document.read(RootModel[dict[ConceptId, Concept]]).root.items():
        names = (phrase for drug in formulary.members(name) for phrase in formulary.phrases(drug))
        drug = concept.drug or (name if name in formulary.drugs else None)
        changes = {"phrases": (*names, *concept.phrases), "drug": drug}
        concepts[name] = concept.model_copy(update=changes)
    return concepts


def shared_concepts(guideline: Guideline = DEFAULT_GUIDELINE) -> Vocabulary:
    return {name: each for part in PARTS for name, each in vocabulary(part, guideline).items()}


@lru_cache(maxsize=64)
def with_medicine(scenario: Scenario) -> Scenario:
    """Give a scenario today's medicine, and tie each of its own drugs to the formulary."""
    base = (scenario.medicine or scenario).guideline
    base = base if base in GUIDELINES else DEFAULT_GUIDELINE
    shared, formulary = shared_concepts(base), dict(scenario.formulary)
    known = scenario.model_copy(update={"medicine": medicine(base)}).drugs
    dosed = {each.concept for each in scenario.treatments if each.dose and each.dose.unit != "J"}
    concepts = shared | scenario.concepts
    for name, concept in scenario.concepts.items():
        if name in shared and shared[name].kind == "drug":
            concepts[name] = concept.model_copy(update={"drug": shared[name].drug})
        elif (concept.kind == "drug" or name in dosed) and concept.drug not in known.drugs:
            drug = _formulary_drug(known, name, concept)
            if isinstance(drug, Drug):
                formulary[name], drug = drug, name
            concepts[name] = concept.model_copy(update={"drug": drug})
    changes = {"medicine": medicine(base), "concepts": concepts, "formulary": formulary}
    tied = scenario.model_copy(update=changes)
    treatments = tuple(_with_its_drug(tied, each) for each in scenario.treatments)
    checklist = tuple(_with_its_routes(tied, each) for each in scenario.checklist)
    tied = tied.model_copy(update={"treatments": treatments, "checklist": checklist})
    return scenario if tied == scenario else tied


def begin_with_medicine(started: SessionStarted) -> Procedure:
    """A session that engine 1 stored pinned no medicine, so it takes today's."""
    scenario = started.scenario if started.scenario.medicine else with_medicine(started.scenario)
    return replace(begin(started), scenario=scenario)


def _formulary_drug(formulary: Formulary, name: str, concept: Concept) -> str | Drug:
    """Return the drug that a pack's own concept names, or else a new one made of all it names."""
    title = f"{concept.label}, {name.replace('_', ' ')}"
    wordings = (said for phrase in (*concept.phrases, *concept.stated) for said in examples(phrase))
    text = ", ".join((title, *wordings))
    named = formulary.named_in(text)
    if len(named) == 1:
        return named[0]
    classes = set(formulary.classes_in(words(text)))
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


def _with_its_drug(scenario: Scenario, treatment: Treatment) -> Treatment:
    """Advice names a drug, never its class. Find the member that a treatment must mean."""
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
