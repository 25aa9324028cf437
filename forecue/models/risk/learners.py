"""Every risk model, by name."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from forecue.errors import ForecueError
from forecue.models.risk import dgrnn, ensemble
from forecue.models.risk.baselines import counts, recurrent
from forecue.models.risk.interface import Learner, Scorer, Setup
from forecue.records.histories import Cohort

DEFAULT, PAPERS, LINEAR = "ensemble", "dg-rnn", "lr"


@dataclass(frozen=True, slots=True)
class Blend:
    """A model made of others, which are fitted once however many use them."""

    parts: tuple[str, ...]
    learn: Callable[..., Scorer]  # of the cohort, the setup, and each fitted part


MODELS: Mapping[str, tuple[str, Learner | Blend]] = {
    DEFAULT: ("DG-RNNs with a regression on the graph", Blend((PAPERS,), ensemble.learn)),
    PAPERS: ("One DG-RNN", dgrnn.learn),
    "dg-rnn-nk": ("DG-RNN without the graph", partial(dgrnn.learn, graph=False)),
    "dg-rnn-np": ("DG-RNN without pooling", partial(dgrnn.learn, pooling=False)),
    "dg-rnn-nt": ("DG-RNN without time encoding", partial(dgrnn.learn, time=False)),
    LINEAR: ("Logistic regression on counts of codes", counts.logistic_regression),
    "rf": ("A random forest on counts of codes", counts.random_forest),
    "svm": ("A support vector machine, with the best of four kernels", counts.support_vectors),
    "gru": ("A GRU over visits", partial(recurrent.learn, recurrent.Gru)),
    "lstm": ("An LSTM over visits", partial(recurrent.learn, recurrent.Lstm)),
    "retain": ("Attention over visits, back in time", partial(recurrent.learn, recurrent.Retain)),
    "gram": ("A GRU over codes blended with ancestors", partial(recurrent.learn, recurrent.Gram)),
    "kame": ("GRAM, attending to the last ancestors", partial(recurrent.learn, recurrent.Kame)),
}


def model_names(given: Iterable[str]) -> list[str]:
    """Return the models that a user named, in any case, in the order of ``MODELS``."""
    spelled = {name.replace("-", ""): name for name in MODELS} | {"default": DEFAULT}
    wanted = set()
    for word in filter(None, (part.strip() for each in given for part in each.split(","))):
        key = "".join(filter(str.isalnum, word.lower()))
        if key != "all" and key not in spelled:
            raise ForecueError(
                f"There is no model {word[:60]!r}. Give --model one of {', '.join(MODELS)}, or all."
            )
        wanted |= set(MODELS) if key == "all" else {spelled[key]}
    return [name for name in MODELS if name in wanted]


class Fits(dict[str, Scorer]):
    """The models of one cohort by name, each fitted when it is first asked for."""

    def __init__(self, cohort: Cohort, setup: Setup) -> None:
        self._cohort, self._setup = cohort, setup

    def __missing__(self, name: str) -> Scorer:
        _, how = MODELS[name]
        if isinstance(how, Blend):
            self[name] = how.learn(self._cohort, self._setup, *(self[part] for part in how.parts))
        else:
            self[name] = how(self._cohort, self._setup)
        return self[name]
