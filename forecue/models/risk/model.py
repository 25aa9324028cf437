"""A trained risk model as users keep it: its parts, what it was tested on, and its file."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import torch
from scipy.special import expit, logit

from forecue.models.files import Arrays, digest
from forecue.models.risk.additive import Additive
from forecue.models.risk.dgrnn import Trained
from forecue.models.risk.ensemble import Ensemble
from forecue.models.risk.graph import Graph
from forecue.models.risk.manifest import FILES, Manifest, Tested
from forecue.models.risk.network import DGRNN
from forecue.models.risk.vocabulary import Vocabulary
from forecue.records.histories import Cohort, Triple


@dataclass(frozen=True)
class RiskModel:
    manifest: Manifest
    ensemble: Ensemble

    @classmethod
    def of(cls, ensemble: Ensemble, cohort: Cohort, tested: Tested) -> Self:
        """Describe an ensemble that was trained on a cohort."""
        words = ensemble.vocabulary
        last_seen = [history.before[-1] for history in cohort.histories if history]
        manifest = Manifest(
            outcome=cohort.outcome[:200],
            outcome_codes=cohort.outcome_codes,
            unit=cohort.unit,
            hold_off=cohort.hold_off,
            stalest=float(np.ceil(np.quantile(last_seen, 0.95))),
            synthetic=cohort.synthetic,
            patients=len(cohort),
            cases=sum(cohort.labels),
            tested=tested,
            shape=ensemble.networks[0].network.shape,
            networks=len(ensemble.networks),
            codes=tuple(words.codes),
            nodes=tuple(words.nodes),
            relations=tuple(words.relations),
            width=words.width,
            terms=tuple(sorted({term for triple in words.graph.triples for term in triple})),
        )
        return cls(manifest, ensemble)

    @classmethod
    def load(cls, path: Path) -> Self:
        manifest, arrays = FILES.read(path)
        try:
            return cls(manifest, _ensemble(manifest, arrays))
        except (KeyError, IndexError, RuntimeError, TypeError):
            raise FILES.damaged(path) from None

    def save(self, path: Path) -> None:
        FILES.write(path, self.manifest, self._arrays)

    @cached_property
    def digest(self) -> str:
        return digest(self.manifest, self._arrays)

    def rank(self, score: float) -> float:
        """Return the share of the tested controls whose logit was lower. A tie counts half."""
        controls = np.array(self.manifest.tested.controls)
        return float(((controls < score).mean() + (controls <= score).mean()) / 2)

    def probability(self, score: float, prevalence: float) -> float:
        """Move a logit from the cohort's share of cases to that of a population."""
        trained_at = self.manifest.cases / self.manifest.patients
        return float(expit(score - logit(trained_at) + logit(prevalence)))

    @cached_property
    def _arrays(self) -> Arrays:
        number = {term: at for at, term in enumerate(self.manifest.terms)}
        triples = [[number[term] for term in t] for t in self.ensemble.vocabulary.graph.triples]
        arrays = {"triples": np.array(triples, np.int32).reshape(-1, 3)}
        for at, part in enumerate(self.ensemble.networks):
            weights = part.network.state_dict().items()
            arrays |= {f"{at}.{name}": value.cpu().numpy() for name, value in weights}
        if regression := self.ensemble.regression:
            arrays["regression"] = np.r_[regression.weights, regression.bias, regression.recent]
        return arrays


def _ensemble(manifest: Manifest, arrays: Arrays) -> Ensemble:
    terms = manifest.terms
    graph = Graph([Triple(*(terms[at] for at in row)) for row in arrays["triples"].tolist()])
    words = Vocabulary(manifest.codes, manifest.nodes, manifest.relations, graph, manifest.width)
    networks = []
    for at in range(manifest.networks):
        network = DGRNN(len(words.entities), len(words.relations), manifest.shape).eval()
        names = network.state_dict()
        network.load_state_dict({name: torch.tensor(arrays[f"{at}.{name}"]) for name in names})
        networks.append(Trained(words, network))
    if (line := arrays.get("regression")) is None:
        return Ensemble(networks)
    return Ensemble(networks, Additive(words, line[:-2], *line[-2:].tolist()))
