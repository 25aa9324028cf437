"""A test of mechanism, not of accuracy: do time encoding and the graph find planted effects?

Usage: python -m benchmarks.risk_mechanism [--cases N] [--folds N] [--seed N]

Exits with 1 if DG-RNN is not clearly ahead of the variant that lacks the part.
"""

import argparse
import sys

from forecue.models.risk.interface import Setup
from forecue.models.risk.learners import LINEAR, PAPERS
from forecue.records.planted import AGREEMENT, Effect, planted_cohort
from forecue.reports.document import estimate
from forecue.training.risk.evaluation import Evaluation, evaluate
from forecue.training.risk.fitting import Plan

WITHOUT: dict[Effect, str] = {"timing": "dg-rnn-nt", "graph": "dg-rnn-nk"}
LEAST_GAIN = 0.1


def measure(effect: Effect, cases: int, folds: int, seed: int = 0) -> Evaluation:
    cohort, triples = planted_cohort(effect, cases, seed)
    models = [PAPERS, WITHOUT[effect], LINEAR]
    return evaluate(cohort, Plan(models, Setup(triples, seed=seed), only=range(folds), jobs=1))


def recovered(result: Evaluation, effect: Effect) -> bool:
    return (result.models[WITHOUT[effect]].over[PAPERS].auroc.high or 0) < -LEAST_GAIN


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=400)
    parser.add_argument("--folds", type=int, default=10, help="of ten, to test on")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print(f"A test of mechanism on generated patients. The best expected AUROC is {AGREEMENT}.")
    passed = True
    for effect in WITHOUT:
        result = measure(effect, given.cases, given.folds, given.seed)
        for name, each in result.models.items():
            gap = each.over.get(PAPERS)
            cells = estimate(each.auroc), estimate(gap and gap.auroc, "{:+.3f}".format)
            shown = (f"{cell.text} ({cell.detail})" for cell in cells if cell.detail)
            print(f"{effect:<7}{name:<11}", f", over {PAPERS} ".join(shown), flush=True)
        passed &= recovered(result, effect)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
