"""Numba forms of the functions in `primitives`, for C-ordered float32 arrays on the CPU."""

import math

import numpy as np

from gatedrbm.backend import crew, formulas
from gatedrbm.backend.compiling import inline, kernel
from gatedrbm.backend.devices import Array

WORTH_SHARING = 15_000  # weights

f32 = np.float32
_random_bits = inline(formulas.random_bits)
_momentum_update = inline(formulas.momentum_update)
_adam_update = inline(formulas.adam_update)


@kernel
def _logistic(a: Array) -> Array:
    # libm's exp does not vectorise. This is 2**whole * 2**part, the second by its Taylor series.
    t = -a * f32(math.log2(math.e))
    t = f32(60) if t > f32(60) else t
    t = f32(-60) if t < f32(-60) else t
    whole = np.rint(t)
    r = (t - whole) * f32(math.log(2))
    series = f32(1 / 24) + r * (f32(1 / 120) + r * f32(1 / 720))
    series = f32(1) + r * (f32(1) + r * (f32(1 / 2) + r * (f32(1 / 6) + r * series)))
    power = np.int32((np.int32(whole) + 127) << 23).view(f32)
    return f32(1) / (f32(1) + power * series)


@inline
def _uniform(key: Array, index: int) -> Array:
    return f32(np.int32(_random_bits(key, np.uint64(index)))) * formulas.UNIT_SPACING


@kernel
def sigmoid(inputs: Array, bias: Array) -> Array:
    out = np.empty_like(inputs)
    for n in range(inputs.shape[0]):
        for j in range(inputs.shape[1]):
            out[n, j] = _logistic(inputs[n, j] + bias[j])
    return out


@kernel
def sigmoid_error(inputs: Array, bias: Array, targets: Array) -> Array:
    out = np.empty(inputs.shape[:2], f32)
    for group in range(inputs.shape[0]):
        for n in range(inputs.shape[1]):
            total = f32(0)
            for j in range(inputs.shape[2]):
                error = _logistic(inputs[group, n, j] + bias[j]) - targets[group, j]
                total += error * error
            out[group, n] = total
    return out


@kernel
def softplus_sum(inputs: Array, bias: Array) -> Array:
    # softplus(a) = max(a, 0) - log sigmoid(|a|). Those sigmoids are at least a half, so a
    # thousand can be multiplied before one logarithm is taken.
    out = np.empty(len(inputs), f32)
    for n in range(len(inputs)):
        total = 0.0
        for start in range(0, len(bias), 1000):
            row, own, product = inputs[n, start : start + 1000], bias[start : start + 1000], 1.0
            for j in range(len(row)):
                a = row[j] + own[j]
                total += np.float64(a if a > 0 else f32(0))
                product *= _logistic(abs(a))
            total -= np.log(product)
        out[n] = total
    return out


@kernel
def fill_uniform(out: Array, key: Array) -> None:
    for i in range(out.size):
        out[i] = _uniform(key, i)


@kernel
def fill_dots(out: Array, key: Array, density: float) -> None:
    for i in range(out.size):
        out[i] = f32(_uniform(key, i) < f32(density))


@kernel
def bernoulli(probabilities: Array, key: Array) -> Array:
    flat = probabilities.ravel()
    out = np.empty_like(flat)
    for i in range(flat.size):
        out[i] = f32(_uniform(key, i) < flat[i])
    return out.reshape(probabilities.shape)


@kernel
def column_gaps(first: Array, second: Array) -> Array:
    out = np.zeros(first.shape[1], f32)
    for n in range(first.shape[0]):
        for j in range(first.shape[1]):
            out[j] += first[n, j] - second[n, j]
    return out


def momentum_step(weight: Array, gradient: Array, velocity: Array, *rates: float) -> None:
    _step(crew.board(), _momentum_part(), weight, gradient, velocity, velocity, *rates)


def adam_step(weight: Array, gradient: Array, mean: Array, square: Array, *rates: float) -> None:
    _step(crew.board(), _adam_part(), weight, gradient, mean, square, *rates)


@kernel
def _step(
    board: Array,
    task: int,
    w: Array,
    g: Array,
    m: Array,
    s: Array,
    rate: float,
    momentum: float,
    decay: float,
) -> None:
    rates = np.array([[rate, momentum, decay]], f32)
    rows = w.reshape(1, -1), g.reshape(1, -1), m.reshape(1, -1), s.reshape(1, -1)
    first = crew.described(rows[0]) + crew.described(rows[1]) + crew.described(rows[2])
    crew.share(
        board, task, first + crew.described(rows[3]) + crew.described(rates), w.size > WORTH_SHARING
    )
    crew.keep_alive(rates)


@inline
def _step_arguments(arguments: Array, part: int, n_parts: int) -> tuple[Array, ...]:
    start, end = crew.span(part, n_parts, arguments[2], 64)
    w, g = crew.matrix(arguments, 0)[0, start:end], crew.matrix(arguments, 3)[0, start:end]
    m, s = crew.matrix(arguments, 6)[0, start:end], crew.matrix(arguments, 9)[0, start:end]
    rate, momentum, decay = crew.matrix(arguments, 12)[0]
    return w, g, m, s, rate, momentum, decay


@crew.task
def _momentum_part(arguments: Array, part: int, n_parts: int) -> None:
    w, g, v, _, rate, momentum, decay = _step_arguments(arguments, part, n_parts)
    for i in range(w.size):
        w[i], v[i] = _momentum_update(w[i], g[i], v[i], rate, momentum, decay)


@crew.task
def _adam_part(arguments: Array, part: int, n_parts: int) -> None:
    w, g, m, s, rate, momentum, decay = _step_arguments(arguments, part, n_parts)
    for i in range(w.size):
        w[i], m[i], s[i] = _adam_update(w[i], g[i], m[i], s[i], rate, momentum, decay)


@kernel
def roll(images: Array, down: Array, right: Array) -> Array:
    count, height, width = images.shape
    out = np.empty_like(images)
    for n in range(count):
        step = right[n] % width
        row = down[n] % height
        for r in range(height):
            for c in range(width - step):
                out[n, np.uint64(row), np.uint64(c + step)] = images[n, r, c]
            for c in range(step):
                out[n, np.uint64(row), c] = images[n, r, np.uint64(c + width - step)]
            row = row + 1 if row + 1 < height else 0
    return out


@kernel
def resample(images: Array, rows: Array, columns: Array, wrap: bool) -> Array:
    count, height, width = images.shape
    out = np.empty_like(rows)
    # A border of zeros, or of the wrapped image, spares the inner loop every bounds check.
    stride = width + 3
    padded = np.zeros((height + 3) * stride, f32)
    corner = np.empty(rows[0].size, np.uint32)
    down, right = np.empty(corner.size, f32), np.empty(corner.size, f32)
    h, w = f32(height), f32(width)
    for n in range(count):
        for r in range(height + 2 * wrap):
            start, source = np.uint64((r + 1) * stride + 1), images[n, r % height]
            for c in range(width):
                padded[start + np.uint64(c)] = source[c]
            if wrap:
                padded[start + np.uint64(width)] = source[0]
        row, column, result = rows[n].ravel(), columns[n].ravel(), out[n].ravel()
        for i in range(corner.size):
            y, x = row[i], column[i]
            if wrap:
                y, x = max(y - h * np.floor(y / h), f32(0)), max(x - w * np.floor(x / w), f32(0))
            y, x = min(max(y, f32(-1)), h), min(max(x, f32(-1)), w)
            top, left = np.floor(y), np.floor(x)
            down[i], right[i] = y - top, x - left
            corner[i] = np.int32((top + f32(1)) * f32(stride) + left + f32(1))
        for i in range(corner.size):
            at, below = corner[i], corner[i] + np.uint32(stride)
            upper = padded[at] + right[i] * (padded[at + np.uint32(1)] - padded[at])
            lower = padded[below] + right[i] * (padded[below + np.uint32(1)] - padded[below])
            result[i] = upper + down[i] * (lower - upper)
    return out
