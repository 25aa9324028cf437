"""Scenario packs: finding one, and resolving it with what it includes into a ``Scenario``."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from pydantic import Field, RootModel

from forecue.errors import ForecueError
from forecue.procedure.concepts import Concept, ConceptId, Phrase
from forecue.procedure.documents import CONTENT, GUIDELINES, Document
from forecue.procedure.scenario import Exercise, Location, Protocol, Scenario, Stage
from forecue.procedure.values import DEFAULT_GUIDELINE, Guideline, Name

Vocabulary = Mapping[str, Concept]


class Included(Protocol):
    """A file under ``protocols``. A pack's course can name its routines as steps."""

    routines: dict[ConceptId, Stage] = Field({})


class Pack(Exercise):
    """A pack as an educator writes it."""

    include: tuple[Name, ...] = ()
    concepts: dict[ConceptId, Concept] = Field({}, description="Concepts of the pack's own.")
    phrases: dict[ConceptId, tuple[Phrase, ...]] = Field({}, description="For shared concepts.")
    course: Stage | None = Field(None, description="By default, the checklist in its order.")

    def references(self) -> Iterator[tuple[Location, ConceptId]]:
        yield from super().references()
        for name in self.phrases:
            yield ("phrases", name), name
        for name, concept in self.concepts.items():
            for other in _companions(concept):
                yield ("concepts", name), other


def bundled() -> list[str]:
    return _names("scenarios")


def load_scenario(name_or_path: str, guideline: Guideline = DEFAULT_GUIDELINE) -> Scenario:
    """Load a bundled pack by its id, or a user's pack by the path of its YAML file."""
    path = Path(name_or_path)
    if path.suffix.lower() not in (".yaml", ".yml"):
        return load_bundled(name_or_path, guideline)
    # A fault in the other guideline's values should not wait for the day that it is chosen.
    scenarios = {each: _resolve(Document(path, each)) for each in sorted(GUIDELINES)}
    return scenarios[guideline]


def as_id(name: str) -> str:
    """Return the id of the bundled scenario that a name spells, or else the name."""
    spelled = name.strip().lower().replace("_", "-").replace(" ", "-").replace("cemia", "caemia")
    return spelled if spelled in bundled() else name


def load_bundled(name: str, guideline: Guideline = DEFAULT_GUIDELINE) -> Scenario:
    """Load a bundled pack. Takes no path, so the name may come from a message."""
    spelled = as_id(name)
    if spelled not in _names("scenarios"):
        raise ForecueError(
            f"There is no scenario {name!r}.{_suggestion(spelled, bundled())} "
            f"Choose one of {', '.join(bundled())}, or give the path of a .yaml pack."
        )
    return _load_bundled(spelled, guideline)


def refreshed(pinned: Scenario, guideline: Guideline) -> Scenario:
    """Return today's version of a pinned scenario. A user's own pack stays as it was pinned."""
    if pinned.bundled:
        return load_bundled(pinned.id, guideline)
    if guideline != pinned.guideline:
        raise ForecueError(
            f"To change the guideline, name the file of {pinned.id!r} with --scenario."
        )
    return pinned


@cache
def vocabulary(part: str, guideline: Guideline = DEFAULT_GUIDELINE) -> Vocabulary:
    """Return the ``core`` concepts, the ``context`` that safety needs, or the ``extra`` ones."""
    document = Document(CONTENT / "vocabulary" / f"{part}.yaml", guideline)
    return document.read(RootModel[dict[ConceptId, Concept]]).root


@cache
def _load_bundled(name: str, guideline: Guideline) -> Scenario:
    return _resolve(Document(CONTENT / "scenarios" / f"{name}.yaml", guideline))


def _resolve(document: Document) -> Scenario:
    pack = document.read(Pack)
    included = [_include(document, pack, i) for i in range(len(pack.include))]
    routines = {name: stage for part in included for name, stage in part.routines.items()}
    guideline = document.guideline
    always = {**vocabulary("core", guideline), **vocabulary("context", guideline)}
    shared = {**always, **vocabulary("extra", guideline)}
    for name in pack.concepts.keys() & shared.keys():
        cause = f"{name!r} is a shared concept. To add wording to it, use the section 'phrases'."
        raise document.error(("concepts", name), cause)
    known = {**shared, **pack.concepts}

    course = pack.course or Stage(steps=tuple(item.concept for item in pack.checklist))
    course = _inline(course, routines)
    references = [*pack.references(), *((("course",), name) for name in course.concepts())]
    for location, name in references:
        if name not in known:
            cause = f"there is no concept {name!r}.{_suggestion(name, known)}"
            raise document.error(location, f"{cause} A new one goes under 'concepts'.")
    parts: list[Protocol] = [pack, *included]
    _check_advice(document, pack, parts, known)

    used = {name for part in parts for _, name in part.references()}
    used |= {*always, *pack.concepts, *course.concepts()}
    used |= {other for name in used for other in _companions(known[name])}
    return Scenario(
        **{name: getattr(pack, name) for name in Exercise.model_fields}
        | {
            name: sum((getattr(part, name) for part in parts), ()) for name in Protocol.model_fields
        },
        guideline=guideline,
        bundled=document.path.is_relative_to(CONTENT),
        course=course,
        concepts={
            name: concept.model_copy(
                update={"phrases": concept.phrases + pack.phrases.get(name, ())}
            )
            for name, concept in known.items()
            if name in used
        },
    )


def _include(document: Document, pack: Pack, index: int) -> Included:
    name = pack.include[index]
    if name in pack.include[:index]:
        raise document.error(("include", index), f"{name!r} is included twice.")
    if name not in _names("protocols"):
        cause = f"there is no protocol {name!r}. Choose from {', '.join(_names('protocols'))}."
        raise document.error(("include", index), cause)
    return Document(CONTENT / "protocols" / f"{name}.yaml", document.guideline).read(Included)


def _check_advice(
    document: Document, pack: Pack, parts: Iterable[Protocol], known: Vocabulary
) -> None:
    """Refuse advice that could never be shown, rather than stay silent in the room."""
    treatments = [treatment for part in parts for treatment in part.treatments]
    treated = {(each.concept, phase) for each in treatments for phase in each.during}
    for i, timer in enumerate(pack.timers):
        if treated.isdisjoint((timer.advise, phase) for phase in timer.during):
            cause = f"{timer.advise!r} needs an entry under 'treatments' with the same 'during'."
            raise document.error(("timers", i), cause)
    for i, treatment in enumerate(pack.treatments):
        if known[treatment.concept].kind == "drug" and not treatment.fully_dosed:
            cause = f"{treatment.concept!r} is a drug: its dose needs an amount, unit and route."
            raise document.error(("treatments", i), cause)


def _inline(stage: Stage, routines: Mapping[str, Stage]) -> Stage:
    steps = [routines.get(step, step) if isinstance(step, str) else step for step in stage.steps]
    inlined = (_inline(step, routines) if isinstance(step, Stage) else step for step in steps)
    return stage.model_copy(update={"steps": tuple(inlined)})


def _companions(concept: Concept) -> tuple[str, ...]:
    """Return the concepts that hearing this one can also yield."""
    return (*concept.implies, *([concept.reading.finding] if concept.reading else []))


@cache
def _names(folder: str) -> list[str]:
    return sorted(path.stem for path in (CONTENT / folder).glob("*.yaml"))


def _suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
