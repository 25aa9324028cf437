from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecue.models.anticipator.history import Histories, Run
from forecue.models.anticipator.paths import look_ahead

NODES = 4
END = NODES - 1


def chain(seed):
    return np.random.default_rng(seed).dirichlet(np.ones(NODES), NODES).astype(np.float32)


def outlook(table, k, width):
    def predict(histories):
        return np.repeat(table[histories.recent[:, :1]], 2, axis=1)

    start = Histories.after(Run(np.array([0]), np.array([0.0])), NODES)
    return next(islice(look_ahead(predict, start, width, direct=0), k - 1, None))


@given(seed=st.integers(0, 1000), k=st.integers(1, 4))
def test_a_wide_search_equals_the_sum_over_every_path(seed, k):
    table = chain(seed)
    absorbing = np.vstack([table[:END], np.eye(NODES)[END]])
    at, within = np.zeros(NODES), np.zeros(NODES)
    for path in product(range(NODES), repeat=k):
        chance = absorbing[(0, *path[:-1]), path].prod()
        at[path[-1]] += chance
        within[list(set(path))] += chance
    found = outlook(table, k, width=END**3)
    assert found.at[0] == pytest.approx(at, abs=1e-4)
    assert found.within[0, :END] == pytest.approx(within[:END], abs=1e-4)


@given(seed=st.integers(0, 1000), k=st.integers(1, 5), width=st.integers(1, 3))
def test_a_narrow_search_loses_no_probability(seed, k, width):
    assert outlook(chain(seed), k, width).at.sum() == pytest.approx(1, abs=1e-4)


@given(seed=st.integers(0, 1000))
def test_a_width_of_one_takes_the_likeliest_step_as_true(seed):
    table = chain(seed)
    likeliest = table[0, :END].argmax()
    assert outlook(table, 2, width=1).at[0, :END].argmax() == table[likeliest, :END].argmax()
