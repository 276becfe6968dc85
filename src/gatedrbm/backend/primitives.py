"""Small operations that are worth fusing.

The body of each is its definition, and is what float64 runs. For float32 the function of the same
name in `kernels` runs on the CPU, and on the GPU that in `tracing` or `cuda`, where there is one.
The tests hold them together.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from gatedrbm.backend import cuda, formulas, kernels, tracing
from gatedrbm.backend.devices import Array, module_of

_FLOAT32 = np.dtype(np.float32)


def suits_kernels(array: Array) -> bool:
    return type(array) is np.ndarray and array.dtype == _FLOAT32


def fused[**P, R](plain: Callable[P, R]) -> Callable[P, R]:
    kernel = getattr(kernels, plain.__name__)
    traced, launched = (getattr(module, plain.__name__, plain) for module in (tracing, cuda))

    @wraps(plain)
    def dispatch(*arguments: Any) -> Any:
        if suits_kernels(arguments[0]):
            return kernel(*arguments)
        if any(type(argument) is tracing.Traced for argument in arguments):
            return traced(*arguments)  # type: ignore[call-arg]
        is_launched = arguments[0].dtype == _FLOAT32 and cuda.is_wanted()
        return (launched if is_launched else plain)(*arguments)  # type: ignore[call-arg]

    return dispatch  # type: ignore[return-value]


@fused
def sigmoid(inputs: Array, bias: Array) -> Array:
    """1 / (1 + exp(-inputs - bias)) for (n, units) inputs, without overflow."""
    xp = module_of(inputs)
    return 1 / (1 + xp.exp(-xp.clip(inputs + bias, -60, 60)))


@fused
def sigmoid_error(inputs: Array, bias: Array, targets: Array) -> Array:
    """Squared errors (groups, n) of inputs (groups, n, units) from targets (groups, units)."""
    means = sigmoid(inputs.reshape(-1, inputs.shape[2]), bias).reshape(inputs.shape)
    return ((means - targets[:, None]) ** 2).sum(axis=2)


@fused
def softplus_sum(inputs: Array, bias: Array) -> Array:
    """The sum of log(1 + exp(inputs + bias)) over each row of (n, units), without overflow."""
    return module_of(inputs).logaddexp(0, inputs + bias).sum(axis=1)


@fused
def fill_uniform(out: Array, key: np.uint64) -> None:
    """Fill a vector with numbers in [0, 1) that depend on the key and the position alone."""
    xp = module_of(out)
    bits = formulas.random_bits(key, xp.arange(out.size, dtype=np.uint64))
    out[...] = bits.astype(out.dtype) * formulas.UNIT_SPACING


@fused
def fill_dots(out: Array, key: np.uint64, density: float) -> None:
    fill_uniform(out, key)
    out[...] = out < density


@fused
def bernoulli(probabilities: Array, key: np.uint64) -> Array:
    noise = module_of(probabilities).empty(probabilities.size, probabilities.dtype)
    fill_uniform(noise, key)
    return (noise.reshape(probabilities.shape) < probabilities).astype(probabilities.dtype)


@fused
def column_gaps(first: Array, second: Array) -> Array:
    return (first - second).sum(axis=0)


@fused
def momentum_step(weight: Array, gradient: Array, velocity: Array, *rates: float) -> None:
    weight[...], velocity[...] = formulas.momentum_update(weight, gradient, velocity, *rates)


@fused
def adam_step(weight: Array, gradient: Array, mean: Array, square: Array, *rates: float) -> None:
    weight[...], mean[...], square[...] = formulas.adam_update(
        weight, gradient, mean, square, *rates
    )


@fused
def roll(images: Array, down: Array, right: Array) -> Array:
    """Move each of (n, height, width) images by its own whole pixels, wrapping round."""
    xp = module_of(images)
    count, height, width = images.shape
    rows = (xp.arange(height) - down[:, None]) % height
    columns = (xp.arange(width) - right[:, None]) % width
    return images[xp.arange(count)[:, None, None], rows[:, :, None], columns[:, None, :]]


@fused
def resample(images: Array, rows: Array, columns: Array, wrap: bool) -> Array:
    """Bilinear values of images (n, h, w) at positions (n, h', w'); outside is zero, or wraps."""
    xp = module_of(images)
    count, height, width = images.shape
    which = xp.arange(count)[:, None, None]
    top, left = xp.floor(rows), xp.floor(columns)
    out = xp.zeros_like(rows)
    for row in (top, top + 1):
        for column in (left, left + 1):
            weight = (1 - abs(rows - row)) * (1 - abs(columns - column))
            if not wrap:
                weight *= (row >= 0) & (row < height) & (column >= 0) & (column < width)
            at = which, row.astype(np.int64) % height, column.astype(np.int64) % width
            out += weight * images[at]
    return out
