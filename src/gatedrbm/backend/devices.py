"""Choosing between NumPy and CuPy, and moving arrays between them."""

from importlib import import_module
from typing import Any

import numpy as np

# CuPy has no type stubs, and the mathematics is written for either library.
type Array = Any
type ArrayModule = Any


class DeviceError(ValueError):
    """The requested device cannot be used."""


def array_module(device: str) -> ArrayModule:
    """NumPy for "cpu", CuPy for "gpu", and for "auto" CuPy if it can really compute."""
    if device not in ("auto", "cpu", "gpu"):
        raise DeviceError(f"device must be 'auto', 'cpu' or 'gpu', not {device!r}.")
    if device == "cpu":
        return np
    try:
        cupy = import_module("cupy")
        # CuPy imports without a GPU, a compiler or cuBLAS, and fails only at their first use.
        probe = cupy.ones((2, 2), dtype=cupy.float32)
        float((probe @ probe).sum())
    except Exception as error:
        if device == "auto":
            return np
        raise DeviceError(
            f"A GPU was asked for, but none is usable ({type(error).__name__}: {error}). "
            "Install an NVIDIA driver and CuPy (the cuda12 or cuda13 extra), "
            "or choose the device 'cpu' or 'auto'."
        ) from error
    return cupy


def module_of(array: Array) -> ArrayModule:
    return np if isinstance(array, np.ndarray) else import_module("cupy")


def describe(xp: ArrayModule) -> str:
    return "cpu (NumPy)" if xp is np else "gpu (CuPy)"


def on_gpu(array: object) -> bool:
    return type(array).__module__.partition(".")[0] == "cupy"


def to_host(array: Array) -> np.ndarray:
    return np.asarray(array.get() if on_gpu(array) else array)


def to_device(array: Array, xp: ArrayModule) -> Array:
    return to_host(array) if xp is np else xp.asarray(array)
