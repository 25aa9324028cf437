"""The default model: half DG-RNNs, and half a regression that reads the same graph."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from forecue.models.risk import additive, dgrnn
from forecue.models.risk.additive import Additive
from forecue.models.risk.dgrnn import Trained
from forecue.models.risk.explanation import Explanation
from forecue.models.risk.interface import Logits, Setup
from forecue.models.risk.vocabulary import Encoded, Vocabulary
from forecue.records.histories import Cohort, History


@dataclass(frozen=True, slots=True)
class Ensemble:
    """Its parts share one vocabulary. With one network and no regression it is that DG-RNN."""

    networks: Sequence[Trained]
    regression: Additive | None = None

    @property
    def vocabulary(self) -> Vocabulary:
        return self.networks[0].vocabulary

    def logits(self, histories: Sequence[History]) -> Logits:
        return self.encoded_logits([self.vocabulary.encode(each) for each in histories])

    def encoded_logits(self, encoded: Sequence[Encoded]) -> Logits:
        scores: Logits = self._weights @ [part.encoded_logits(encoded) for part in self._parts]
        return scores

    def explain(self, histories: Sequence[History]) -> list[Explanation]:
        encoded, weights = [self.vocabulary.encode(each) for each in histories], self._weights
        each = zip(*(part.explain_encoded(histories, encoded) for part in self._parts), strict=True)
        return [Explanation.blend(parts, weights) for parts in each]

    @property
    def _parts(self) -> list[Trained | Additive]:
        return [*self.networks, *filter(None, [self.regression])]

    @property
    def _weights(self) -> Logits:
        each = np.array(
            [*[1 / len(self.networks)] * len(self.networks), *[1] * bool(self.regression)]
        )
        shares: Logits = each / each.sum()
        return shares


def learn(cohort: Cohort, setup: Setup, first: Trained) -> Ensemble:
    """Build on a DG-RNN of this cohort. The second holds out other patients to stop on."""
    # Without dates it also goes without time encoding, and so errs less like the first. Its weights
    # for time then stay zero, which lets both be saved with the first one's shape.
    second = dgrnn.learn(cohort, replace(setup, seed=setup.seed + 1), time=cohort.unit == "days")
    return Ensemble([first, second], additive.learn(cohort, setup, first.vocabulary))
