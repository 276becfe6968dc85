"""CUDA forms of the functions in `primitives`, for updates that are recorded as a graph.

CuPy's matrix product cannot be recorded, so there is one here. Whatever changes between updates
is passed by address. A thread computes one output, which suits the paper's small matrices.
"""

from functools import cache
from typing import Any

import numpy as np

from gatedrbm.backend import formulas
from gatedrbm.backend.devices import Array, ArrayModule, module_of

THREADS = 128

_PREAMBLE = f"""
typedef unsigned long long Key;
__device__ inline float uniform(Key key, long long index) {{
    Key z = key + (Key)index * {formulas.GOLDEN_GAMMA}ULL;
    z = (z ^ (z >> 30)) * {formulas.MIXERS[0]}ULL;
    z = (z ^ (z >> 27)) * {formulas.MIXERS[1]}ULL;
    return (float)(z >> 40) / 16777216.0f;
}}
"""
# name: (parameters, what thread i of n does)
_KERNELS = {
    "product": (
        "float* out, const float* a, const float* b, int adds, int width, int depth, "
        "int a_row, int a_step, int b_step, int b_column",
        """const float *row = a + i / width * a_row, *column = b + i % width * b_column;
        float total = adds ? out[i] : 0.0f;
        #pragma unroll 16
        for (int k = 0; k < depth; k++) total += row[k * a_step] * column[k * b_step];
        out[i] = total;""",
    ),
    "sigmoid": (
        "float* out, const float* inputs, const float* bias, int width",
        """float a = inputs[i] + bias[i % width];
        out[i] = 1.0f / (1.0f + expf(a < -60.0f ? 60.0f : -a));""",
    ),
    "fill_uniform": ("float* out, const Key* key", "out[i] = uniform(*key, i);"),
    "fill_dots": (
        "float* out, const Key* key, float density",
        "out[i] = uniform(*key, i) < density;",
    ),
    "bernoulli": (
        "float* out, const float* p, const Key* key",
        "out[i] = uniform(*key, i) < p[i];",
    ),
    "column_gaps": (
        "float* out, const float* a, const float* b, int rows",
        """float total = 0.0f;
        for (int r = 0; r < rows; r++) total += a[r * n + i] - b[r * n + i];
        out[i] = total;""",
    ),
    "momentum_step": (
        "float* w, const float* g, float* v, const float* rate, float momentum, float decay",
        "v[i] = momentum * v[i] + *rate * (g[i] - decay * w[i]); w[i] += v[i];",
    ),
    "adam_step": (
        "float* w, const float* total, float* m, float* s, const float* rate, float momentum, "
        "float decay",
        f"""float g = total[i] - decay * w[i];
        m[i] = g + momentum * (m[i] - g);
        s[i] += {formulas.ADAM_SQUARE_RATE:e}f * (g * g - s[i]);
        w[i] += *rate * m[i] / (sqrtf(s[i]) + {formulas.ADAM_EPSILON:e}f);""",
    ),
    "roll": (
        "float* out, const float* images, const long long* down, const long long* right, "
        "int h, int w",
        """long long image = i / (h * w), r = (i / w - down[image]) % h, c = (i - right[image]) % w;
        out[i] = images[(image * h + (r + h) % h) * w + (c + w) % w];""",
    ),
}
SOURCE = _PREAMBLE + "".join(
    f"""extern "C" __global__ void {name}(long long n, {parameters}) {{
        long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
        if (i >= n) return;
        {body}
    }}
    """
    for name, (parameters, body) in _KERNELS.items()
)


@cache
def _kernel(xp: ArrayModule, name: str) -> Any:
    return xp.RawKernel(SOURCE, name)


def _launch(name: str, out: Array, *arguments: Any) -> Array:
    """A thread for each element of `out`. Python's numbers become C's int and float."""
    narrow = {bool: np.int32, int: np.int32, float: np.float32}
    given = (narrow[type(a)](a) if type(a) in narrow else a for a in arguments)
    blocks = -(-out.size // THREADS)
    _kernel(module_of(out), name)((blocks,), (THREADS,), (np.int64(out.size), out, *given))
    return out


def _empty(like: Array, shape: tuple[int, ...]) -> Array:
    return module_of(like).empty(shape, np.float32)


def _dense(array: Array) -> Array:
    return module_of(array).ascontiguousarray(array)


def product(left: Array, right: Array, onto: Array = None) -> Array:
    out = _empty(left, (len(left), right.shape[1])) if onto is None else onto
    strides = (stride // 4 for stride in (*left.strides, *right.strides))
    return _launch(
        "product", out, left, right, onto is not None, out.shape[1], len(right), *strides
    )


def sigmoid(inputs: Array, bias: Array) -> Array:
    return _launch("sigmoid", _empty(inputs, inputs.shape), _dense(inputs), bias, bias.size)


def fill_uniform(out: Array, key: Array) -> None:
    _launch("fill_uniform", out, key)


def fill_dots(out: Array, key: Array, density: float) -> None:
    _launch("fill_dots", out, key, density)


def bernoulli(probabilities: Array, key: Array) -> Array:
    return _launch(
        "bernoulli", _empty(probabilities, probabilities.shape), _dense(probabilities), key
    )


def column_gaps(first: Array, second: Array) -> Array:
    return _launch(
        "column_gaps", _empty(first, first.shape[1:]), _dense(first), _dense(second), len(first)
    )


def momentum_step(weight: Array, gradient: Array, *rest: Any) -> None:
    _launch("momentum_step", weight, _dense(gradient), *rest)


def adam_step(weight: Array, gradient: Array, *rest: Any) -> None:
    _launch("adam_step", weight, _dense(gradient), *rest)


def roll(images: Array, down: Array, right: Array) -> Array:
    return _launch(
        "roll", _empty(images, images.shape), *map(_dense, (images, down, right)), *images.shape[1:]
    )
