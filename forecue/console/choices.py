"""The actions and findings that a picker offers, each with the other words that find it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from forecue.debrief.wording import capital
from forecue.procedure.phrases import examples
from forecue.procedure.scenario import Scenario

_GROUPS = {"drug": "Drugs", "finding": "Findings"}


@dataclass(frozen=True, slots=True)
class Choice:
    concept: str
    label: str
    group: str | None  # None if the pack has no use for it: only a search finds it
    dosed: bool
    names: tuple[str, ...]  # what a team calls it, in lower case


@lru_cache(maxsize=32)
def choices(scenario: Scenario) -> tuple[Choice, ...]:
    used = {name for _, name in scenario.references()}
    dosed = {"shock", "cardioversion", *(t.concept for t in scenario.treatments if t.dose)}
    offered = (
        Choice(
            concept=name,
            label=capital(concept.label),
            group=_GROUPS.get(concept.kind, "Actions") if name in used else None,
            dosed=concept.kind == "drug" or name in dosed,
            names=tuple(dict.fromkeys(each.lower() for each in _names(scenario, name))),
        )
        for name, concept in scenario.concepts.items()
    )
    return tuple(sorted(offered, key=lambda choice: choice.label.casefold()))


def _names(scenario: Scenario, name: str) -> Iterator[str]:
    concept = scenario.concept(name)
    yield from (concept.label, name.replace("_", " "))
    yield from chain.from_iterable(map(examples, (*concept.phrases, *concept.stated)))
