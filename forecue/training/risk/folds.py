"""Which patients each model is trained on, and which it is tested on."""

import random
from collections import defaultdict
from dataclasses import replace

from forecue.errors import ForecueError
from forecue.records.histories import Cohort
from forecue.stats.folds import deal_folds, dealing_order

FOLDS = 10
_GROUPS_A_FOLD = 5
_FEWEST_GROUPS = 4  # two to train on and two to test on


def with_folds(cohort: Cohort, seed: int) -> Cohort:
    """Keep the cohort's own folds, or deal up to ten."""
    scarce = min(len({m.group for m in cohort.members if m.case == side}) for side in (True, False))
    if scarce < _FEWEST_GROUPS:
        cases = sum(cohort.labels)
        raise ForecueError(
            f"Cross-validation needs {_FEWEST_GROUPS} match groups with a case and as many "
            f"with a control. This cohort has {cases:,} cases and {len(cohort) - cases:,} controls "
            f"in {len(set(cohort.groups)):,} groups. Add patients, or loosen the matching."
        )
    if any(member.fold is None for member in cohort.members):
        count = min(max(scarce // _GROUPS_A_FOLD, 2), FOLDS)
        folds = deal_folds(cohort.groups, count, seed, cohort.labels).tolist()
        dealt = (replace(m, fold=fold) for m, fold in zip(cohort.members, folds, strict=True))
        return replace(cohort, members=tuple(dealt))
    return cohort


def rows_by_fold(cohort: Cohort) -> dict[int, list[int]]:
    rows = defaultdict(list)
    for row, member in enumerate(cohort.members):
        rows[member.fold or 0].append(row)
    return dict(sorted(rows.items()))


def shuffled_labels(cohort: Cohort, seed: int) -> Cohort:
    """Deal each fold's labels out again, so that nothing is left to learn."""
    rng, members = random.Random(seed), list(cohort.members)
    for rows in rows_by_fold(cohort).values():
        for row, donor in zip(rows, rng.sample(rows, len(rows)), strict=True):
            members[row] = replace(members[row], case=cohort.members[donor].case)
    return replace(cohort, members=tuple(members))


def training_part(cohort: Cohort, fold: int, share: float, seed: int) -> Cohort:
    """Return the other folds, thinned to a share of their match groups."""
    others = cohort.subset(row for row, m in enumerate(cohort.members) if m.fold != fold)
    places = dealing_order(others.groups, seed, others.labels)
    part = others.subset((places * share % 1 < share).nonzero()[0].tolist())
    if len(set(part.labels)) < 2:
        raise ForecueError(
            f"Without fold {fold}, the training patients are not both cases and controls. "
            + ("Train on a larger share." if share < 1 else "Spread both over two folds or more.")
        )
    return part
