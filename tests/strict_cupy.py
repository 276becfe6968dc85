"""A stand-in for CuPy that computes with NumPy, and refuses what CuPy refuses: any silent copy
between host and device. It counts the explicit ones."""

import ctypes
import operator
from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from types import ModuleType, SimpleNamespace

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

copies = Counter()


def _unwrap(value):
    if isinstance(value, np.ndarray):
        raise TypeError("A host array was given to the device.")
    if isinstance(value, list | tuple):
        return type(value)(map(_unwrap, value))
    return value.data if isinstance(value, DeviceArray) else value


def _wrap(value):
    if isinstance(value, list | tuple):
        return type(value)(map(_wrap, value))
    return DeviceArray(np.asarray(value)) if isinstance(value, np.ndarray | np.generic) else value


def _on_device(function):
    def call(*arguments, **options):
        return _wrap(function(*_unwrap(arguments), **{k: _unwrap(v) for k, v in options.items()}))

    return call


class DeviceArray(NDArrayOperatorsMixin):
    __module__ = "cupy"

    def __init__(self, data):
        self.data = data

    def __array__(self, *arguments, **options):
        raise TypeError("Implicit conversion to a NumPy array is not allowed.")

    def __array_ufunc__(self, ufunc, method, *arguments, **options):
        return _on_device(getattr(ufunc, method))(*arguments, **options)

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        value = getattr(self.data, name)
        return _on_device(value) if callable(value) else _wrap(value)

    def __len__(self):
        return len(self.data)

    __getitem__ = _on_device(operator.getitem)
    __setitem__ = _on_device(operator.setitem)

    def __iter__(self):
        return map(_wrap, self.data)

    def get(self):
        copies["to host"] += 1
        return self.data.copy()

    def set(self, values, stream=None):
        self.data[...] = values

    def __float__(self):
        return float(self.get())

    def __bool__(self):
        return bool(self.get())


class _Stream(AbstractContextManager):
    """NumPy cannot record, so `launch` is left to the test, and a capture really runs."""

    def __exit__(self, *error):
        return None

    def begin_capture(self):
        pass

    def end_capture(self):
        return SimpleNamespace()


class StrictCupy(ModuleType):
    """`library` holds the CUDA kernels, compiled for the host."""

    def __init__(self, library=None):
        super().__init__("cupy")
        self.library = library
        self.fft = SimpleNamespace(rfft2=_on_device(np.fft.rfft2), irfft2=_on_device(np.fft.irfft2))
        self.cuda = SimpleNamespace(
            Stream=_Stream,
            MemoryPool=lambda: SimpleNamespace(malloc=None),
            using_allocator=nullcontext,
        )

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        value = getattr(np, name)
        return value if isinstance(value, type) else _on_device(value)

    def asarray(self, values, dtype=None):
        if isinstance(values, DeviceArray):
            return DeviceArray(np.asarray(values.data, dtype))
        copies["to device"] += 1
        return DeviceArray(np.array(values, dtype))

    array = asarray

    def RawKernel(self, source, name):
        def as_c(value):
            if isinstance(value, DeviceArray):
                return ctypes.c_void_p(value.data.ctypes.data)
            return np.ctypeslib.as_ctypes_type(value.dtype)(value)

        def launch(grid, block, arguments):
            arguments = [as_c(value) for value in arguments]
            for thread in range(grid[0] * block[0]):
                self.library.become(*divmod(thread, block[0]), block[0])
                getattr(self.library, name)(*arguments)

        return launch
