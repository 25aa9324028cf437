"""Scenario packs: finding one, and resolving it with what it includes into a ``Scenario``."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from forecue.errors import ForecueError
from forecue.packs.documents import CONTENT, Document, Model, read_pack_text
from forecue.packs.faults import Fault, PackError, suggestion
from forecue.packs.medicine import Vocabulary, medicine, shared_concepts, vocabulary, with_medicine
from forecue.procedure.concepts import Concept, ConceptId, Phrase
from forecue.procedure.scenario import (
    MAX_RUN_STEPS,
    Exercise,
    Location,
    Protocol,
    Scenario,
    Stage,
    Timer,
    Treatment,
)
from forecue.procedure.values import DEFAULT_GUIDELINE, GUIDELINES, Guideline, Name

MAX_COURSE_STEPS = 1000
PACK_SUFFIXES = (".yaml", ".yml")
_SPELLINGS = {"cemia": "caemia", "hemorr": "haemorr", "pediatric": "paediatric"}


class Included(Protocol):
    """A file under ``protocols``. A pack's course can name its routines as steps."""

    routines: dict[ConceptId, Stage] = Field({})


class Pack(Exercise):
    """A pack as an educator writes it."""

    include: tuple[Name, ...] = ()
    guidelines: dict[Guideline, Literal["aha", "erc"]] = Field(
        {}, description="Variants of your own, each with the guideline that it starts from."
    )
    concepts: dict[ConceptId, Concept] = Field({}, description="Concepts of the pack's own.")
    phrases: dict[ConceptId, tuple[Phrase, ...]] = Field({}, description="For shared concepts.")
    course: Stage | None = Field(None, description="By default, the checklist in its order.")

    def references(self) -> Iterator[tuple[Location, ConceptId]]:
        yield from super().references()
        for name in self.phrases:
            yield ("phrases", name), name
        for name, concept in self.concepts.items():
            for other in (*concept.companions, *concept.shown_by, *concept.renewed_by):
                yield ("concepts", name), other


def bundled() -> list[str]:
    return _names("scenarios")


def load_scenario(name_or_path: str, guideline: Guideline = DEFAULT_GUIDELINE) -> Scenario:
    """Load a bundled pack by its id, or a user's pack by the path of its YAML file."""
    if (path := pack_path(name_or_path)) is None:
        return load_bundled(name_or_path, guideline)
    return chosen(parse_pack(read_pack_text(path), path), guideline)


def chosen(variants: Mapping[Guideline, Model], guideline: Guideline) -> Model:
    if guideline not in variants:
        raise _no_guideline(guideline, variants)
    return variants[guideline]


def _no_guideline(guideline: Guideline, known: Iterable[Guideline]) -> ForecueError:
    return ForecueError(
        f"This scenario has no guideline {guideline[:30]!r}. The guideline must be "
        f"{' or '.join(known)}."
    )


def pack_path(name_or_path: str) -> Path | None:
    path = Path(name_or_path)
    return path if path.suffix.lower() in PACK_SUFFIXES else None


def parse_pack(text: str, path: Path) -> dict[Guideline, Scenario]:
    """A fault in one guideline's values should not wait for the day that it is chosen."""
    scenarios: dict[Guideline, Scenario] = {}
    faults: list[Fault] = []
    for guideline in (*GUIDELINES, *Document(path, text=text).variants):
        try:
            scenarios[guideline] = resolve(Document(path, guideline, text))
        except PackError as error:
            faults += error.faults
    if faults:
        raise PackError(path, *faults)
    return scenarios


def bundled_path(name: str) -> Path:
    return CONTENT / "scenarios" / f"{name}.yaml"


def as_id(name: str) -> str:
    """Return the id of the bundled scenario that a name spells, or else the name."""
    spelled = name.strip().lower().replace("_", "-").replace(" ", "-")
    for american, british in _SPELLINGS.items():
        spelled = spelled.replace(american, british)
    return spelled if spelled in bundled() else name


def load_bundled(name: str, guideline: Guideline = DEFAULT_GUIDELINE) -> Scenario:
    """Load a bundled pack. Takes no path, so the name may come from a message."""
    spelled = as_id(name)
    if spelled not in _names("scenarios"):
        raise ForecueError(
            f"There is no scenario {name!r}.{suggestion(spelled, bundled())} "
            f"Choose one of {', '.join(bundled())}, or give the path of a .yaml pack."
        )
    if guideline not in GUIDELINES:
        raise _no_guideline(guideline, GUIDELINES)
    return _load_bundled(spelled, guideline)


def refreshed(pinned: Scenario, guideline: Guideline) -> Scenario:
    """Return today's version of a pinned scenario. A user's own pack stays as it was pinned."""
    if pinned.bundled:
        return load_bundled(pinned.id, guideline)
    if guideline != pinned.guideline:
        raise ForecueError(f"To change the guideline, name the pack {pinned.id!r} with --scenario.")
    return pinned


@cache
def _load_bundled(name: str, guideline: Guideline) -> Scenario:
    return resolve(Document(bundled_path(name), guideline))


def resolve(document: Document) -> Scenario:
    """Join a pack with what it includes, or raise a ``PackError`` with all its faults."""
    base = document.base
    shared = shared_concepts(base)
    included = list(_included(document))
    routines = {name: stage for part in included for name, stage in part.routines.items()}
    own = [str(name) for name in document.section("concepts")]
    for name in (shared.keys() - vocabulary("curriculum", base).keys()).intersection(own):
        cause = f"{name!r} is a shared concept. To add wording to it, use the section 'phrases'."
        document.refuse(("concepts", name), cause)
    for name in shared.keys() & map(str, document.section("states")):
        cause = f"{name!r} is a shared concept. Give the state another name."
        document.refuse(("states", name), cause)
    _check_advice(document, included, shared)
    states = {*medicine(base).states, *map(str, document.section("states"))}
    pack = document.read(Pack, {*shared, *own, *routines, *states})
    known = {**shared, **pack.concepts}

    course = pack.course or Stage(steps=tuple(item.concept for item in pack.checklist))
    course = _inline(course, {name: routines[name] for name in routines.keys() - set(own)})
    for location, name in pack.references():
        if name not in known and name not in states:
            document.refuse(location, f"{name!r} is a routine, which only the course can name.")
    if sum(1 for _ in course.concepts()) > MAX_COURSE_STEPS:
        document.refuse(("course",), f"a course may have at most {MAX_COURSE_STEPS:,} steps.")
    elif course.longest_run() > MAX_RUN_STEPS:
        cause = f"with its repeats, a course may run to at most {MAX_RUN_STEPS:,} steps."
        document.refuse(("course",), cause)
    _check_drugs(document, pack, known)
    document.raise_faults()

    parts: list[Protocol] = [pack, *included]
    scenario = Scenario(
        **{name: getattr(pack, name) for name in Exercise.model_fields}
        | {
            name: sum((getattr(part, name) for part in parts), ()) for name in Protocol.model_fields
        },
        guideline=document.guideline,
        bundled=document.path.is_relative_to(CONTENT / "scenarios"),
        course=course,
        medicine=medicine(base),
        concepts={
            name: concept.model_copy(
                update={"phrases": concept.phrases + pack.phrases.get(name, ())}
            )
            for name, concept in known.items()
        },
    )
    return with_medicine(scenario)


def _check_drugs(document: Document, pack: Pack, concepts: Vocabulary) -> None:
    """Refuse a name that would otherwise match nothing, and so protect nobody."""
    shared = medicine(document.base).formulary
    drugs = {*shared.drugs, *pack.formulary}
    for name in shared.drugs.keys() & pack.formulary.keys():
        document.refuse(("formulary", name), f"the formulary has {name!r} already.")
    named: list[tuple[Location, str | None, Collection[str]]] = [
        *((("treatments", i), each.drug, drugs) for i, each in enumerate(pack.treatments)),
        *((("concepts", name), each.drug, drugs) for name, each in pack.concepts.items()),
    ]
    tags = {
        *drugs,
        *shared.classes,
        *concepts,
        *(c for d in pack.formulary.values() for c in d.classes),
    }
    for i, rule in enumerate(pack.rules):
        named += ((("rules", i), tag, tags) for tag in (*rule.of, *rule.counting))
    for location, tag, known in named:
        if tag and tag not in known:
            document.refuse(location, f"there is no drug {tag!r}.{suggestion(tag, known)}")


def _included(document: Document) -> Iterator[Included]:
    seen, protocols = [], _names("protocols")
    for i, name in document.section("include").items():
        if name in seen:
            document.refuse(("include", i), f"{name!r} is included twice.")
        elif name in protocols:
            seen.append(name)
            yield _protocol(name, document.base)
        else:
            cause = f"there is no protocol {str(name)[:60]!r}. Choose from {', '.join(protocols)}."
            document.refuse(("include", i), cause)


@cache
def _protocol(name: str, guideline: Guideline) -> Included:
    return Document(CONTENT / "protocols" / f"{name}.yaml", guideline).read(Included)


def _check_advice(document: Document, included: Iterable[Protocol], shared: Vocabulary) -> None:
    """Refuse advice that could never be shown, rather than stay silent in the room."""
    own = _sound_entries(document, "concepts", Concept)
    known = {**shared, **{str(name): concept for name, concept in own.items()}}
    treatments = _sound_entries(document, "treatments", Treatment)
    for i, treatment in treatments.items():
        concept = known.get(treatment.concept)
        if concept and concept.kind == "drug" and not treatment.fully_dosed:
            cause = f"{treatment.concept!r} is a drug: its dose needs an amount, unit and route."
            document.refuse(("treatments", i), cause)
    if len(treatments) < len(document.section("treatments")) or any(
        each.concept not in known for each in treatments.values()
    ):
        return  # a timer's treatment may be the faulty one
    offered = [*treatments.values(), *(each for part in included for each in part.treatments)]
    treated = {(each.concept, phase) for each in offered for phase in each.during}
    for i, timer in _sound_entries(document, "timers", Timer).items():
        if timer.advise in known and treated.isdisjoint((timer.advise, p) for p in timer.during):
            cause = f"{timer.advise!r} needs an entry under 'treatments' with the same 'during'."
            document.refuse(("timers", i), cause)


def _sound_entries(document: Document, section: str, model: type[Model]) -> dict[str | int, Model]:
    """Return the entries without a fault, so that one fault does not hide another."""
    entries = {}
    for key, written in document.section(section).items():
        with suppress(ValidationError):
            entries[key] = model.model_validate(written)
    return entries


def _inline(stage: Stage, routines: Mapping[str, Stage]) -> Stage:
    steps = [routines.get(step, step) if isinstance(step, str) else step for step in stage.steps]
    inlined = (_inline(step, routines) if isinstance(step, Stage) else step for step in steps)
    return stage.model_copy(update={"steps": tuple(inlined)})


@cache
def _names(folder: str) -> list[str]:
    return sorted(path.stem for path in (CONTENT / folder).glob("*.yaml"))
