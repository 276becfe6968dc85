"""A stand-in for CuPy that computes with NumPy, and refuses what CuPy refuses: any silent copy
between host and device. It counts the explicit ones.

CUDA kernels are compiled for the host. A graph is a list of the operations recorded, and runs its
kernels as late as their events allow, so that a missing dependency gives a wrong result."""

import ctypes
import operator
import re
import subprocess
from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType, SimpleNamespace

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

copies = Counter()


def _unwrap(value):
    if isinstance(value, np.ndarray):
        raise TypeError("A host array was given to the device.")
    if isinstance(value, list | tuple):
        return type(value)(map(_unwrap, value))
    return value.values if isinstance(value, DeviceArray) else value


def _wrap(value):
    if isinstance(value, list | tuple):
        return type(value)(map(_wrap, value))
    return DeviceArray(np.asarray(value)) if isinstance(value, np.ndarray | np.generic) else value


def _on_device(function):
    def call(*arguments, **options):
        given, named = _unwrap(arguments), {k: _unwrap(v) for k, v in options.items()}
        if not _Stream.current.is_capturing:
            return _wrap(function(*given, **named))
        if function is operator.setitem or "out" in named:
            _Stream.current.enqueue(lambda: function(*given, **named))
            return _wrap(named["out"][0]) if isinstance(named.get("out"), tuple) else None
        result = function(*given, **named)
        if isinstance(result, np.ndarray):
            arrays = (a for a in (*given, getattr(function, "__self__", 0)) if hasattr(a, "base"))
            if not any(np.may_share_memory(result, array) for array in arrays):
                _Stream.current.enqueue(lambda: np.copyto(result, function(*given, **named)))
        return _wrap(result)

    return call


class DeviceArray(NDArrayOperatorsMixin):
    __module__ = "cupy"

    def __init__(self, values):
        self.values = values

    @property
    def data(self):
        return SimpleNamespace(ptr=self.values.ctypes.data)

    def __array__(self, *arguments, **options):
        raise TypeError("Implicit conversion to a NumPy array is not allowed.")

    def __array_ufunc__(self, ufunc, method, *arguments, **options):
        return _on_device(getattr(ufunc, method))(*arguments, **options)

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        value = getattr(self.values, name)
        return _on_device(value) if callable(value) else _wrap(value)

    def __len__(self):
        return len(self.values)

    __getitem__ = _on_device(operator.getitem)
    __setitem__ = _on_device(operator.setitem)

    def __iter__(self):
        return map(_wrap, self.values)

    def get(self):
        copies["to host"] += 1
        return self.values.copy()

    def set(self, values, stream=None):
        self.values[...] = values

    def __float__(self):
        return float(self.get())

    def __bool__(self):
        return bool(self.get())


class _Stream(AbstractContextManager):
    """An event is the list of the operations that come before it."""

    def __init__(self, non_blocking=False):
        self.pending, self.is_capturing = [], False

    def __enter__(self):
        self.outer, _Stream.current = _Stream.current, self
        return self

    def __exit__(self, *error):
        _Stream.current = self.outer

    def enqueue(self, operation):
        self.pending.append(operation) if self.is_capturing else operation()

    def record(self):
        return list(self.pending)

    def wait_event(self, event):
        self.pending, self.is_capturing = list(dict.fromkeys(event + self.pending)), True

    def begin_capture(self):
        self.is_capturing = True

    def end_capture(self):
        self.is_capturing = False
        return SimpleNamespace(launch=lambda: [operation() for operation in self.pending])


_Stream.current = _Stream()


class StrictCupy(ModuleType):
    def __init__(self):
        super().__init__("cupy")
        self.sources = []
        self.fft = SimpleNamespace(rfft2=_on_device(np.fft.rfft2), irfft2=_on_device(np.fft.irfft2))
        self.cuda = SimpleNamespace(
            Stream=_Stream,
            get_current_stream=lambda: _Stream.current,
            MemoryPool=lambda: SimpleNamespace(malloc=None),
            using_allocator=nullcontext,
        )

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        value = getattr(np, name)
        return value if isinstance(value, type) else _on_device(value)

    def empty(self, shape, dtype):
        """Zeros while recording, when indices are computed from what no kernel has written yet."""
        return DeviceArray(np.full(shape, 0 if _Stream.current.is_capturing else np.nan, dtype))

    def asarray(self, values, dtype=None):
        if isinstance(values, DeviceArray):
            return DeviceArray(np.asarray(values.values, dtype))
        copies["to device"] += 1
        return DeviceArray(np.array(values, dtype))

    array = asarray

    def RawModule(self, code, options):
        self.sources.append(code)
        return SimpleNamespace(get_function=lambda name: partial(_launch, _compiled(code), name))


@cache
def _compiled(code):
    names = re.findall(r"^KERNEL\((\w+)|void (update\d+)", code, re.MULTILINE)
    launchers = "".join(f"LAUNCHER({first or second})\n" for first, second in names)
    source = Path(__file__).with_name("cuda_on_host.h").read_text() + code + launchers
    with TemporaryDirectory() as folder:
        command = ["c++", "-std=c++17", "-shared", "-fPIC", "-xc++", "-", "-o", f"{folder}/k.so"]
        subprocess.run(command, input=source, text=True, check=True)
        return ctypes.CDLL(f"{folder}/k.so")


def _launch(library, name, grid, block, arguments):
    def run():
        values = [
            np.array(a.data.ptr if isinstance(a, DeviceArray) else 0 if a is None else a)
            for a in arguments
        ]
        addresses = np.array([value.ctypes.data for value in values])
        getattr(library, f"launch_{name}")(grid[0], ctypes.c_void_p(addresses.ctypes.data))

    _Stream.current.enqueue(run)
