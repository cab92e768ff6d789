import numpy as np
import pytest

from somcore import Map, Parameters
from somcore.fast import compiled


@pytest.fixture
def numba_loop():
    compiled.load()
    if compiled.kernels is None:
        pytest.skip("Numba is not installed, or SOMCORE_NUMBA=0")


@pytest.fixture(params=["numpy", "numba"])
def each_loop(request, monkeypatch):
    """Run a test once with each of the two fast loops."""
    if request.param == "numba":
        request.getfixturevalue("numba_loop")
    else:
        compiled.load()  # it loads only once, so it cannot undo the next line
        monkeypatch.setattr(compiled, "kernels", None)


@pytest.fixture(scope="session")
def map_of():
    """Make a map from its weights, which are shaped `shape + (dimension,)`."""

    def make(weights, **parameters):
        *shape, dimension = np.shape(weights)
        som = Map(Parameters(shape, dimension, **parameters))
        som.neurons = weights
        return som

    return make
