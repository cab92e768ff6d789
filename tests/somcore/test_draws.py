"""The draws behind every stored seed. The literal values come from NumPy 2.4's `default_rng`."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from somcore.catalog import CATALOG
from somcore.exercises import generate
from somcore.helpers.draws import Draws
from somcore.runs.history import History


def test_a_seed_gives_the_numbers_that_it_always_gave():
    draws = Draws(7)
    assert draws.random(2).tolist() == [0.625095466604667, 0.8972138009695755]
    assert draws.integers(1000, 3).tolist() == [578, 775, 833]
    assert draws.permutation(6).tolist() == [4, 2, 5, 0, 1, 3]


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) >= "2.5.0", reason="NumPy may differ")
@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    seed=st.integers(0, 2**64),
    calls=st.lists(st.tuples(st.sampled_from([1, 2, 7, 3 * 2**30]), st.integers(0, 9)), max_size=6),
)
def test_any_series_of_draws_equals_numpys(seed, calls):
    ours, numpys = Draws(seed), np.random.default_rng(seed)
    for below, count in calls:
        assert_array_equal(ours.integers(below, count), numpys.integers(below, size=count))
        assert_array_equal(ours.random(count), numpys.random(count))
        assert ours.integers(below) == numpys.integers(below)
        assert_array_equal(ours.permutation(count), numpys.permutation(count))


def test_nothing_seeded_needs_numpys_generator(monkeypatch):
    monkeypatch.delattr(np.random, "default_rng")
    monkeypatch.delattr(np.random, "Generator")
    for example in CATALOG.values():
        history = History(example.run(seed=918))
        assert history.move(3)
        assert len(history.map.sample(2)) == 2
    assert generate("hard", 918).epochs == 2
