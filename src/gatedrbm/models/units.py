"""The two kinds of output unit. Inputs are (n, units), and `bias` is (units,)."""

import math

import numpy as np

from gatedrbm.backend import primitives
from gatedrbm.backend.devices import Array
from gatedrbm.backend.random import Random


class Binary:
    """Units that are 0 or 1. Data in between are read as probabilities."""

    mean = staticmethod(primitives.sigmoid)
    error = staticmethod(primitives.sigmoid_error)

    @staticmethod
    def sample(means: Array, random: Random) -> Array:
        return random.bernoulli(means)

    @staticmethod
    def energy(values: Array, bias: Array) -> Array:
        return -(values @ bias)

    @staticmethod
    def log_sum(inputs: Array, bias: Array, offset: float | Array) -> Array:
        """log of the sum over all states s of exp((s - offset) . inputs - energy(s))."""
        return primitives.softplus_sum(inputs, bias) - _dot(inputs, offset)

    @staticmethod
    def bias_for(mean: Array) -> Array:
        mean = np.clip(mean, 1e-3, 1 - 1e-3)  # a constant pixel would ask for an infinite bias
        return np.log(mean / (1 - mean))


class Gaussian:
    """Units of variance 1, on data that the model has divided by its standard deviation."""

    @staticmethod
    def mean(inputs: Array, bias: Array) -> Array:
        return inputs + bias

    @staticmethod
    def error(inputs: Array, bias: Array, targets: Array) -> Array:
        return ((inputs + (bias - targets)[:, None]) ** 2).sum(axis=2)

    @staticmethod
    def sample(means: Array, random: Random) -> Array:
        return means + random.normal(0, 1, means.shape)

    @staticmethod
    def energy(values: Array, bias: Array) -> Array:
        return ((values - bias) ** 2).sum(axis=1) / 2

    @staticmethod
    def log_sum(inputs: Array, bias: Array, offset: float | Array) -> Array:
        squares = (inputs**2).sum(axis=1) + bias.size * math.log(2 * math.pi)
        return squares / 2 + _dot(inputs, bias - offset)

    @staticmethod
    def bias_for(mean: Array) -> Array:
        return mean


def _dot(rows: Array, vector: float | Array) -> Array:
    return (
        vector * rows.sum(axis=1) if isinstance(vector, float) else rows @ vector.astype(rows.dtype)
    )


type Units = type[Binary] | type[Gaussian]
UNITS: dict[str, Units] = {"binary": Binary, "gaussian": Gaussian}
