"""The plain restricted Boltzmann machine, which the paper uses as a second level (section 5)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from gatedrbm.backend.devices import Array, to_host
from gatedrbm.backend.products import product
from gatedrbm.backend.states import States
from gatedrbm.models.estimator import Estimator


@dataclass(kw_only=True, eq=False)
class RBM(Estimator[None]):
    """A model of p(v) with `n_hidden` binary hidden units: a gated model that has no input."""

    n_hidden: int = 100

    def check(self) -> None:
        super().check()
        self._require_count("n_hidden")

    def weight_shapes(self, n_pixels: int) -> dict[str, tuple[int, ...]]:
        return {
            "matrix": (n_pixels, self.n_hidden),
            "output_bias": (n_pixels,),
            "hidden_bias": (self.n_hidden,),
        }

    def hidden_input(self, x: None, y: States) -> Array:
        return y.responses(self.weights_["matrix"])

    def output_input(self, x: None, h: States) -> Array:
        return product(h.centred, self.weights_["matrix"].T)

    def interaction_gradient(
        self, x: None, y: States, h: States, model_y: States, model_h: States
    ) -> dict[str, Array]:
        return {"matrix": model_y.correlate(-model_h.centred, onto=y.correlate(h.centred))}

    def fit(self, v: Array, y: object = None) -> Self:
        """Train afresh, for `n_steps` updates. Labels `y` are ignored."""
        return self._fit_arrays(self._checked(v, "v", fitted=False))

    def partial_fit(self, v: Array, y: object = None) -> Self:
        """Train further, by one pass over `v` at the full learning rate."""
        return self._partial_fit_arrays(self._checked(v, "v", fitted=self.is_fitted))

    def transform(self, v: Array) -> np.ndarray:
        """p(h | v), (n, n_hidden)."""
        return to_host(self.hidden_means(*self._clamp(self._rows(self._checked(v, "v")))).values)

    def free_energy(self, v: Array) -> np.ndarray:
        """-log p(v) - log Z, one value a row."""
        return to_host(self.free_energies(*self._clamp(self._rows(self._checked(v, "v")))))

    def sample(self, n: int = 1, n_gibbs: int = 100) -> np.ndarray:
        """`n` draws from p(v), each from its own Gibbs chain."""
        self._require_fitted()
        return to_host(self._draw(None, n, n_gibbs)).reshape(n, *self.image_shape_)

    def _offsets(self, *examples: np.ndarray) -> dict[str, float | Array]:
        return {"output": examples[0].mean(axis=0), "hidden": self.sparsity or 0.5}

    def _natural_sd(self, total_variance: float) -> float:
        return 0.5 / math.sqrt(total_variance)

    def _clamp(self, *batch: Array) -> tuple[None, States]:
        return None, self.states("output", batch[0])
