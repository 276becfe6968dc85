"""The numeric core. These tests need only NumPy, SciPy, Numba, scikit-learn and safetensors."""

import numpy as np
import pytest

from gatedrbm import RBM, FactoredGatedRBM, GatedRBM


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def tiny(rng):
    """Makes models of 4 pixels and 3 hidden units, with random weights in float64."""

    def make(kind, n_hidden=3, **settings):
        sizes = {
            RBM: {"n_hidden": n_hidden},
            GatedRBM: {"n_mappings": n_hidden},
            FactoredGatedRBM: {"n_mappings": n_hidden, "n_factors": 5},
        }[kind]
        model = kind(**sizes, **settings, device="cpu", random_state=0)
        examples = rng.random((1 if kind is RBM else 2, 50, 4)).astype(np.float32)
        model.initialise(*examples)
        model.weights_ = {name: rng.normal(0, 0.8, w.shape) for name, w in model.weights_.items()}
        return model

    return make
