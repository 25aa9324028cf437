"""What drove the scores of a whole cohort: the paper's average contribution rates."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from forecue.models.risk.dgrnn import Trained
from forecue.records.codes import describe
from forecue.records.histories import Cohort, Member
from forecue.stats import intervals
from forecue.stats.intervals import Estimate, Tally

FEWEST_PATIENTS = 10  # as in the paper; the mean of fewer is noise, and could single someone out


@dataclass(frozen=True, slots=True)
class PatientRates:
    group: str
    of_code: dict[str, float]  # what a code's events added to the score
    raised: float  # by which Eq. 6 divides that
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


def patient_rates(model: Trained, members: Sequence[Member]) -> list[PatientRates]:
    """Leave out a patient in whom nothing raised the risk, for whom Eq. 6 divides by zero."""
    explained = zip(members, model.explain([m.history for m in members]), strict=True)
    return [
        PatientRates(
            member.group,
            {code: added for code, (added, _) in each.by_code(member.history).items()},
            each.raised,
            each.graph_share,
        )
        for member, each in explained
        if each.raised
    ]


def averaged(patients: Iterable[PatientRates], cohort: Cohort) -> Contributions:
    """Weigh each patient's rates by their denominator.

    Eq. 6 has no lower bound, so in a plain mean one patient with almost nothing raised would
    swamp the rest.
    """
    tallies: dict[str, list[Tally]] = defaultdict(list)
    shares: list[Tally] = []
    for each in patients:
        shares.append((each.group, each.graph_share, 1))
        for code, added in each.of_code.items():
            tallies[code].append((each.group, added, each.raised))
    codes = [
        CodeRate(code, cohort.names.get(code) or describe(code) or "", len(of), intervals.mean(of))
        for code, of in sorted(tallies.items())
        if len(of) >= FEWEST_PATIENTS
    ]
    codes.sort(key=lambda each: -(each.rate.value or 0))
    rest = ((group, 1 - share, count) for group, share, count in shares)
    return Contributions(codes, intervals.share(rest), intervals.share(shares))
