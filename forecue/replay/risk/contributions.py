"""What drove the scores of a whole cohort: the paper's average contribution rates."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from forecue.records.codes import describe
from forecue.records.histories import Cohort, History, Member
from forecue.replay import intervals
from forecue.replay.intervals import Estimate, Tally
from forecue.replay.risk.metrics import Reals

FEWEST_PATIENTS = 10  # as in the paper; the mean of fewer is noise, and could single someone out


class Terms(Protocol):
    """What each event of a history adds to the logit, itself and through the graph."""

    @property
    def record(self) -> Reals: ...
    @property
    def graph(self) -> Reals: ...


@runtime_checkable
class Explainer(Protocol):
    def explain(self, histories: Sequence[History]) -> Sequence[Terms]: ...


@dataclass(frozen=True, slots=True)
class PatientRates:
    group: str
    of_code: dict[str, float]  # Eq. 6, summed over a code's events
    graph_share: float


@dataclass(frozen=True, slots=True)
class CodeRate:
    code: str
    name: str
    patients: int
    rate: Estimate


@dataclass(frozen=True, slots=True)
class Contributions:
    codes: list[CodeRate]  # the highest first
    record_share: Estimate
    graph_share: Estimate


def patient_rates(model: Explainer, members: Sequence[Member]) -> list[PatientRates]:
    """Leave out a patient in whom nothing raised the risk, for whom Eq. 6 divides by zero."""
    found = []
    for member, terms in zip(members, model.explain([m.history for m in members]), strict=True):
        record, graph = (float(np.maximum(each, 0).sum()) for each in (terms.record, terms.graph))
        if raised := record + graph:
            rates: dict[str, float] = defaultdict(float)
            for code, term in zip(member.history.codes, terms.record + terms.graph, strict=True):
                rates[code] += float(term) / raised
            found.append(PatientRates(member.group, dict(rates), graph / raised))
    return found


def averaged(patients: Iterable[PatientRates], cohort: Cohort) -> Contributions:
    tallies: dict[str, list[Tally]] = defaultdict(list)
    shares: list[Tally] = []
    for each in patients:
        shares.append((each.group, each.graph_share, 1))
        for code, rate in each.of_code.items():
            tallies[code].append((each.group, rate, 1))
    codes = [
        CodeRate(code, cohort.names.get(code) or describe(code) or "", len(of), intervals.mean(of))
        for code, of in sorted(tallies.items())
        if len(of) >= FEWEST_PATIENTS
    ]
    codes.sort(key=lambda each: -(each.rate.value or 0))
    rest = ((group, 1 - share, count) for group, share, count in shares)
    return Contributions(codes, intervals.mean(rest, 0), intervals.mean(shares, 0))
