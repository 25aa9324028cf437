"""Prompts, and how early and how often they were right."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from statistics import stdev

from forecue.procedure.scenario import Scenario
from forecue.procedure.summary import Advisory
from forecue.procedure.traces import Trace
from forecue.procedure.values import Value
from forecue.stats import intervals
from forecue.stats.intervals import Estimate


@dataclass(frozen=True, slots=True)
class Prompt:
    """An unbroken stretch of advice for one action. It is false if it has no lead time."""

    concept: str
    time_s: float
    until_s: float
    lead_s: float | None


@dataclass(frozen=True, slots=True)
class Prompted:
    """One session: what was done in it, and what was advised."""

    trace: Trace
    prompts: Sequence[Prompt]

    def leads(self, concept: str) -> list[float]:
        return [p.lead_s for p in self.prompts if p.concept == concept and p.lead_s is not None]

    def foreseen(self, concepts: Collection[str]) -> int:
        return sum(p.concept in concepts and p.lead_s is not None for p in self.prompts)

    def false(self, concepts: Collection[str]) -> int:
        return sum(p.concept in concepts and p.lead_s is None for p in self.prompts)

    def done(self, concepts: Collection[str]) -> int:
        return sum(step.action in concepts for step in self.trace.steps)


class Foresight(Value):
    """What the advice for one action, or for several together, came to."""

    done: int
    n: int  # of those done, the ones for which advice stood
    foreseen: Estimate
    mean_s: float | None
    low_s: float | None
    high_s: float | None
    sd_s: float | None
    capped_mean_s: float | None  # an action with no preparation time saves nothing
    false_prompts: int
    false_per_session: Estimate


def cluster_of(trace: Trace) -> str:
    return f"participant {trace.participant}" if trace.participant else f"session {trace.session}"


def prompts_of(advisories: Iterable[Advisory]) -> list[Prompt]:
    """Join advisories that overlap, as "give" does with the "prepare" before it."""
    prompts: list[Prompt] = []
    latest: dict[str, int] = {}
    for advisory in advisories:
        until_s = inf if advisory.until_s is None else advisory.until_s
        prompt = Prompt(advisory.concept, advisory.time_s, until_s, advisory.lead_s)
        at = latest.get(prompt.concept)
        if at is not None and _overlap(prompts[at], prompt):
            first = prompts[at]
            # Lead time runs from the earliest advisory that still stood.
            lead_s = prompt.lead_s if first.lead_s is None else first.lead_s
            prompts[at] = replace(first, until_s=max(first.until_s, until_s), lead_s=lead_s)
        else:
            latest[prompt.concept] = len(prompts)
            prompts.append(prompt)
    return prompts


def _overlap(first: Prompt, second: Prompt) -> bool:
    # Two that are issued and met within one second of a log have no length to overlap in.
    return second.time_s < first.until_s or (
        second.until_s == first.until_s and None not in (first.lead_s, second.lead_s)
    )


def raw_prompts(trace: Trace, concept: str, likely: Sequence[bool]) -> Iterator[Prompt]:
    """Yield a model's own prompts. ``likely[i]`` is its verdict once step ``i`` has started."""
    since_s: float | None = None
    for step, wanted in zip(trace.steps, likely, strict=True):
        if since_s is not None and (step.action == concept or not wanted):
            lead_s = step.start_s - since_s if step.action == concept else None
            yield Prompt(concept, since_s, step.start_s, lead_s)
            since_s = None
        if wanted and since_s is None:
            since_s = step.start_s
    if since_s is not None:
        yield Prompt(concept, since_s, inf, None)


def preparation_times(scenario: Scenario) -> dict[str, float]:
    """Return how long each action takes to prepare: the shortest, where the pack has several."""
    times: dict[str, float] = {}
    for treatment in scenario.treatments:
        if treatment.preparation_s is not None:
            shortest = min(treatment.preparation_s, times.get(treatment.concept, inf))
            times[treatment.concept] = shortest
    return times


def foresight(
    sessions: Sequence[Prompted], concepts: Collection[str], caps: Mapping[str, float]
) -> Foresight:
    """Measure the prompts for some actions. ``caps`` holds their preparation times."""
    clustered = [(cluster_of(session.trace), session) for session in sessions]
    leads = [
        (cluster, concept, lead_s)
        for cluster, session in clustered
        for concept in concepts
        for lead_s in session.leads(concept)
    ]
    lead = intervals.mean(((cluster, lead_s, 1) for cluster, _, lead_s in leads), least=0)
    capped = [min(lead_s, caps.get(concept, 0)) for _, concept, lead_s in leads]
    prepared = any(concept in caps for concept in concepts)
    return Foresight(
        done=sum(session.done(concepts) for session in sessions),
        n=len(leads),
        foreseen=intervals.share((c, s.foreseen(concepts), s.done(concepts)) for c, s in clustered),
        mean_s=lead.value,
        low_s=lead.low,
        high_s=lead.high,
        sd_s=stdev(lead_s for _, _, lead_s in leads) if len(leads) > 1 else None,
        capped_mean_s=sum(capped) / len(capped) if capped and prepared else None,
        false_prompts=sum(session.false(concepts) for session in sessions),
        false_per_session=intervals.rate((c, s.false(concepts), 1) for c, s in clustered),
    )
