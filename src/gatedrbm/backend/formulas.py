"""Element-wise formulas that serve twice: on whole arrays, and on scalars inside Numba kernels."""

import numpy as np

from gatedrbm.backend.devices import Array

GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
MIXERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
UNIT_SPACING = np.float32(2.0**-24)

ADAM_SQUARE_RATE = np.float32(0.001)  # 1 - beta2
ADAM_EPSILON = np.float32(1e-8)


def random_bits(key: Array, counter: Array) -> Array:
    """The top 24 bits of SplitMix64's output number `counter` (Steele, Lea and Flood, 2014)."""
    z = key + counter * GOLDEN_GAMMA
    z = (z ^ (z >> np.uint64(30))) * MIXERS[0]
    z = (z ^ (z >> np.uint64(27))) * MIXERS[1]
    return z >> np.uint64(40)


def momentum_update(
    weight: Array, gradient: Array, velocity: Array, rate: Array, momentum: Array, decay: Array
) -> tuple[Array, Array]:
    velocity = momentum * velocity + rate * (gradient - decay * weight)
    return weight + velocity, velocity


def adam_update(
    weight: Array,
    gradient: Array,
    mean: Array,
    square: Array,
    rate: Array,
    momentum: Array,
    decay: Array,
) -> tuple[Array, Array, Array]:
    """Kingma and Ba (2015), ascending, with the bias corrections already folded into `rate`."""
    gradient = gradient - decay * weight
    mean = gradient + momentum * (mean - gradient)
    square = square + ADAM_SQUARE_RATE * (gradient * gradient - square)
    return weight + rate * mean / (np.sqrt(square) + ADAM_EPSILON), mean, square
