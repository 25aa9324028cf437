"""The vocabulary, formulary and rules that every scenario has, whatever its pack says."""

from dataclasses import replace
from functools import cache, lru_cache

from pydantic import RootModel

from forecue.packs.documents import CONTENT, Document
from forecue.packs.own_drugs import tied
from forecue.procedure.concepts import Concept, ConceptId
from forecue.procedure.events import SessionStarted
from forecue.procedure.medicine import Medicine
from forecue.procedure.scenario import Scenario
from forecue.procedure.state import Procedure, begin
from forecue.procedure.values import DEFAULT_GUIDELINE, GUIDELINES, Guideline

Vocabulary = dict[str, Concept]

PARTS = "core", "context", "extra", "curriculum"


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
    shared = shared_concepts(base)
    own = {name: _as_shared(name, each, base) for name, each in scenario.concepts.items()}
    # A state of the same name would stand in for a finding that the rules need.
    states = {name: each for name, each in scenario.states.items() if name not in shared}
    changes = {"medicine": medicine(base), "concepts": shared | own, "states": states}
    whole = tied(scenario.model_copy(update=changes), shared)
    return scenario if whole == scenario else whole


def begin_with_medicine(started: SessionStarted) -> Procedure:
    """A session that engine 1 stored pinned no medicine, so it takes today's."""
    scenario = started.scenario if started.scenario.medicine else with_medicine(started.scenario)
    return replace(begin(started), scenario=scenario)


def _as_shared(name: str, own: Concept, guideline: Guideline) -> Concept:
    """A pack may reword a step of the curriculum. The rules still hear it, and a drug stays one."""
    if usual := vocabulary("curriculum", guideline).get(name):
        if own == usual or usual.kind != "finding" or own.kind != "finding":
            return own
        forms = "phrases", "stated", "absent", "decoys", "implies"
        both = {f: tuple(dict.fromkeys((*getattr(own, f), *getattr(usual, f)))) for f in forms}
        return own.model_copy(update=both | {"lasting": own.lasting or usual.lasting})
    usual = next(filter(None, (vocabulary(part, guideline).get(name) for part in PARTS)), own)
    is_drug = usual.kind == "drug" and own.kind != "drug"
    return own.model_copy(update={"kind": "drug"}) if is_drug else own
