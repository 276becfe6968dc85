"""The plain restricted Boltzmann machine, which the paper uses as a second level (section 5)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from gatedrbm.backend.devices import Array, to_host
from gatedrbm.backend.products import product
from gatedrbm.backend.random import Random
from gatedrbm.backend.states import States
from gatedrbm.models import partition
from gatedrbm.models.estimator import Estimator


@dataclass(kw_only=True, eq=False)
class RBM(Estimator[None]):
    """A model of p(v) with `n_hidden` binary hidden units: a gated model that has no input."""

    n_hidden: int = 100
    method: Literal["cd", "autoencoder", "pcd", "exact"] = "pcd"
    # With momentum, or with no bound on the weights, persistent chains fall behind the model.
    momentum: float = 0.0
    weight_decay: float = 0.003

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

    def likelihood_gradient(self, x: None, y: States, h: States) -> dict[str, Array]:
        """Both terms of the gradient; the model's by enumerating the smaller layer."""

        def statistics(y: States, h: States, weights: Array) -> dict[str, Array]:
            return {
                "matrix": y.correlate(weights[:, None] * h.centred),
                "output_bias": weights @ y.values,
                "hidden_bias": weights @ h.values,
            }

        gradient = statistics(y, h, self.xp.ones(len(y), y.values.dtype))
        log_z = self.log_partition()
        for block in partition.enumerated(self, _no_input):
            expected = statistics(
                block.y(), block.h(), len(y) * self.xp.exp(block.log_weights - log_z)
            )
            gradient = {name: gradient[name] - expected[name] for name in gradient}
        return gradient

    def fit(self, v: Array, y: object = None) -> Self:
        """Train afresh, for `n_steps` updates. Labels `y` are ignored."""
        return self._fit_arrays(self._checked(v, "v", fitted=False))

    def partial_fit(self, v: Array, y: object = None) -> Self:
        """Train further, by one pass over `v` at the full learning rate."""
        return self._partial_fit_arrays(self._checked(v, "v", fitted=self.is_fitted))

    def fit_transform(self, v: Array, y: object = None) -> np.ndarray:
        return self.fit(v).transform(v)

    def transform(self, v: Array) -> np.ndarray:
        """p(h | v), (n, n_hidden)."""
        return to_host(self.hidden_means(None, self._visible(v)).values)

    def inverse_transform(self, h: Array) -> np.ndarray:
        """The mean of p(v | h), as images."""
        means = self.output_means(None, self._hidden(h, self.n_hidden)).values * self.scale_
        return to_host(means).reshape(-1, *self.image_shape_)

    def reconstruct(self, v: Array) -> np.ndarray:
        """One pass up and down, with no sampling, which takes noise out of an image."""
        return self.inverse_transform(self.transform(v)).reshape(np.shape(v))

    def energy(self, v: Array, h: Array) -> np.ndarray:
        """E(v, h), one value a row."""
        return to_host(self.energies(None, self._visible(v), self._hidden(h, self.n_hidden)))

    def free_energy(self, v: Array) -> np.ndarray:
        """-log p(v) - log Z, one value a row."""
        return to_host(self.free_energies(None, self._visible(v)))

    def log_partition(self, method: str = "exact") -> float:
        """log Z: "exact" if either layer has at most 25 units, or an estimate by "ais"."""
        self._require_fitted()
        noise = Random(self.xp, self.trainer_.seed, "ais")
        return partition.log_partition(self, _no_input, method, noise)

    def ais(self, n_chains: int = 100, n_temperatures: int = 2000) -> partition.Estimate:
        """An estimate of log Z by annealed importance sampling, and its standard error."""
        self._require_fitted()
        return partition.annealed(self, _no_input, self._fresh_noise(), n_chains, n_temperatures)

    def log_likelihood(self, v: Array, method: str = "exact") -> np.ndarray:
        """log p(v), one value a row, with the `method` of `log_partition`."""
        return self._log_likelihoods(self.free_energy(v), self.log_partition(method))

    def exact_gradient(self, v: Array) -> dict[str, np.ndarray]:
        """The gradient of the mean `log_likelihood`, under the names of `weights_`."""
        visible = self._visible(v)
        total = self.likelihood_gradient(None, visible, self.hidden_means(None, visible))
        return {name: to_host(total[name]) / len(visible) for name in self.weights_}

    @property
    def filters_(self) -> np.ndarray:
        """(n_hidden, *image shape)."""
        return to_host(self.weights_["matrix"]).T.reshape(-1, *self.image_shape_)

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

    def _visible(self, v: Array) -> States:
        return self._clamp(self._rows(self._checked(v, "v")))[1]


def _no_input(n: int) -> None:
    return None
