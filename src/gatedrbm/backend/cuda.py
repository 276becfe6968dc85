"""Launching the kernels of `cuda.cu`, under the names of the functions in `primitives`."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gatedrbm.backend import formulas
from gatedrbm.backend.devices import Array, ArrayModule, module_of

THREADS = 256

_CONSTANTS = {
    "THREADS": THREADS,
    "GOLDEN_GAMMA": f"{formulas.GOLDEN_GAMMA}ULL",
    "FIRST_MIXER": f"{formulas.MIXERS[0]}ULL",
    "SECOND_MIXER": f"{formulas.MIXERS[1]}ULL",
    "ADAM_SQUARE_RATE": f"{formulas.ADAM_SQUARE_RATE:e}f",
    "ADAM_EPSILON": f"{formulas.ADAM_EPSILON:e}f",
}
_NARROW = {int: np.int32, float: np.float32}


def is_wanted() -> bool:
    """These kernels have not been run on a GPU, so by default plain CuPy does their work."""
    return os.environ.get("GATEDRBM_CUDA_KERNELS", "0") not in ("", "0")


@cache
def compiled(xp: ArrayModule, further: str = "") -> Any:
    """The kernels, with any `further` ones. CuPy keeps what it compiles on disk."""
    constants = "".join(f"#define {name} {value}\n" for name, value in _CONSTANTS.items())
    code = constants + Path(__file__).with_suffix(".cu").read_text() + further
    return xp.RawModule(code=code, options=("-std=c++17",))


def launch(kernel: Any, n_blocks: int, arguments: Any) -> None:
    """Python's numbers become C's int and float."""
    given = (_NARROW[type(a)](a) if type(a) in _NARROW else a for a in arguments)
    kernel((n_blocks,), (THREADS,), tuple(given))


def _fill(name: str, out: Array, *arguments: Any, threads_each: int = 1) -> Array:
    xp, n = module_of(out), out.size * threads_each
    dense = (xp.ascontiguousarray(a) if getattr(a, "ndim", 0) else a for a in arguments)
    launch(compiled(xp).get_function(name), -(-n // THREADS), (np.int64(n), out, *dense))
    return out


def _empty(like: Array, shape: tuple[int, ...]) -> Array:
    return module_of(like).empty(shape, np.float32)


def _key(key: Array) -> tuple[Array, np.uint64]:
    return (None, key) if isinstance(key, np.uint64) else (key, np.uint64(0))


def fill_uniform(out: Array, key: Array) -> None:
    _fill("fill_uniform", out, *_key(key))


def fill_dots(out: Array, key: Array, density: float) -> None:
    _fill("fill_dots", out, *_key(key), density)


def sigmoid(inputs: Array, bias: Array) -> Array:
    return _fill("sigmoid", _empty(inputs, inputs.shape), inputs, bias, bias.size)


def sigmoid_error(inputs: Array, bias: Array, targets: Array) -> Array:
    out = _empty(inputs, inputs.shape[:2])
    return _fill("sigmoid_error", out, inputs, bias, targets, *inputs.shape[1:], threads_each=32)


def roll(images: Array, down: Array, right: Array) -> Array:
    return _fill("roll", _empty(images, images.shape), images, down, right, *images.shape[1:])


def product(left: Array, right: Array) -> Array:
    out = _empty(left, (len(left), right.shape[1]))
    return _fill("product", out, left, right, *right.shape[::-1])
