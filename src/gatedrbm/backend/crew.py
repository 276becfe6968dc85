"""Helper threads that take parts of a kernel's work, within a microsecond of being asked.

An update is some twenty products of 20 microseconds and up, too short for a thread pool to wake
for. OpenMP is quick enough, but stalls whenever a core is busy, and aborts after a fork. Here
the caller does any part that no helper has begun, so a helper that is late costs nothing.

A part is a range of output rows, so results never depend on the number of threads.
NUMBA_NUM_THREADS sets that number.
"""

import os
import platform
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import carray, cfunc, config, types
from numba.core import cgutils
from numba.extending import intrinsic

from gatedrbm.backend.compiling import OPTIONS, inline, kernel
from gatedrbm.backend.devices import Array

N_THREADS = min(config.NUMBA_NUM_THREADS, 4)  # more would only wait for memory
FLUSH_TO_ZERO = 0x8040  # bits of the MXCSR register, for results and for operands
PATIENCE = 1500  # yields of the core, about a millisecond, before an idle helper sleeps

# Row 0 of the board is the caller's lock; row i says what helper i is doing. The last row holds
# the task and its arguments. Rows are on cache lines of their own.
FREE, POSTED, TAKEN = 0, 1, 2
_board = np.zeros((N_THREADS + 1, 32), np.int64)
_sleeping: list[threading.Semaphore | None] = [None] * (N_THREADS - 1)  # None: not yet started
_part_numbers = iter(range(1, N_THREADS))
_alone = ContextVar("alone", default=False)
_WORD = ir.IntType(64)


def task(function: Callable[..., None]) -> Callable[[], int]:
    """Compile `function(arguments, part, n_parts)` on first use, and give its address."""
    signature = types.void(types.CPointer(types.int64), types.int64, types.int64)
    compiled = cache(lambda: cfunc(signature, cache=True, **OPTIONS)(function))
    return cache(lambda: compiled().address)


def board() -> np.ndarray:
    """What `share` needs, with the helpers woken."""
    if _alone.get():
        return _board[:2]  # a board for one thread, of which nothing is written
    while _sleeping:
        try:
            bell = _sleeping.pop()
        except IndexError:  # another caller was quicker
            break
        if bell:
            bell.release()
        else:
            threading.Thread(target=_help, args=[next(_part_numbers)], daemon=True).start()
    return _board


def each[T](function: Callable[[T], object], items: Sequence[T], *, in_threads: bool) -> None:
    """Call a function on long, independent items. These threads take the helpers' place."""
    n_threads = min(N_THREADS, len(items)) if in_threads else 1

    def stride(first: int) -> None:
        _alone.set(n_threads > 1)
        for item in items[first::n_threads]:
            if not is_stopped:
                function(item)

    is_stopped = False
    if n_threads == 1:
        return stride(0)
    with ThreadPoolExecutor(n_threads) as pool:
        try:
            list(pool.map(stride, range(n_threads)))
        finally:
            is_stopped = True  # so that Ctrl-C need not wait for the rest
    return None


def _help(part: int) -> None:
    bell = threading.Semaphore(0)
    while True:
        _serve(_board, part)
        _sleeping.append(bell)
        bell.acquire()


@kernel
def _serve(board: Array, part: int) -> None:
    idle = 0
    while idle < PATIENCE:
        idle = 0 if _do_part(board, part) else idle + 1
        _relax()


@kernel
def share(board: Array, address: int, arguments: tuple[int, ...], is_large: bool) -> None:
    """Run a task in parts. It runs whole if it is small, or if another caller has the helpers."""
    n_parts = len(board) - 1
    is_shared = is_large and n_parts > 1 and _swap(board[0].ctypes.data, FREE, TAKEN)
    order = board[n_parts] if is_shared else np.empty(len(arguments) + 1, np.int64)
    order[0] = address
    for i, argument in enumerate(arguments):
        order[i + 1] = argument
    for part in range(1, n_parts if is_shared else 1):
        _swap(board[part].ctypes.data, FREE, POSTED)
    _call(address, order.ctypes.data + 8, 0, n_parts if is_shared else 1)
    if is_shared:
        for part in range(1, n_parts):
            _do_part(board, part)
        for part in range(1, n_parts):
            while _read(board[part].ctypes.data) != FREE:
                _relax()
        _swap(board[0].ctypes.data, TAKEN, FREE)
    keep_alive(order)


@inline
def _do_part(board: Array, part: int) -> bool:
    state, order = board[part].ctypes.data, board[len(board) - 1].ctypes.data
    if _read(state) != POSTED or not _swap(state, POSTED, TAKEN):
        return False
    _call(_read(order), order + 8, part, len(board) - 1)
    return _swap(state, TAKEN, FREE)


@inline
def span(part: int, n_parts: int, length: int, step: int) -> tuple[int, int]:
    """Where a part starts and ends, at multiples of `step`."""
    n_steps = -(-length // step)
    return step * (part * n_steps // n_parts), min(length, step * ((part + 1) * n_steps // n_parts))


@inline
def described(array: Array) -> tuple[Any, int, int]:
    """A C-ordered float32 matrix as three of a task's arguments."""
    return np.int64(array.ctypes.data), array.shape[0], array.shape[1]


@inline
def matrix(arguments: Any, first: int) -> Array:
    """The matrix that `described` put at `first`."""
    return carray(_floats(arguments[first]), (arguments[first + 1], arguments[first + 2]))


@kernel
def keep_alive(*arrays: Array) -> None:
    """Numba frees an array after its last use, and does not count uses of its address."""


def _instruction(signature: Any, emit: Callable[..., Any]) -> tuple[Any, Any]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = emit(builder, *arguments)
        return context.get_dummy_value() if signature.return_type == types.void else result

    return signature, generate


@intrinsic
def _floats(_: Any, address: Any) -> Any:
    signature = types.CPointer(types.float32)(types.int64)
    return _instruction(signature, lambda b, at: b.inttoptr(at, ir.FloatType().as_pointer()))


@intrinsic
def _read(_: Any, address: Any) -> Any:
    def emit(builder: Any, at: Any) -> Any:
        return builder.load_atomic(
            builder.inttoptr(at, _WORD.as_pointer()), "acquire", 8, typ=_WORD
        )

    return _instruction(types.int64(types.int64), emit)


@intrinsic
def _swap(_: Any, address: Any, old: Any, new: Any) -> Any:
    """Atomically replace `old` by `new`, and say whether `old` was there."""

    def emit(builder: Any, at: Any, old: Any, new: Any) -> Any:
        pointer = builder.inttoptr(at, _WORD.as_pointer())
        return builder.extract_value(builder.cmpxchg(pointer, old, new, "seq_cst", "seq_cst"), 1)

    return _instruction(types.boolean(*[types.int64] * 3), emit)


@intrinsic
def _call(_: Any, address: Any, arguments: Any, part: Any, n_parts: Any) -> Any:
    def emit(builder: Any, at: Any, arguments: Any, *parts: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [_WORD.as_pointer(), _WORD, _WORD])
        pointer = builder.inttoptr(arguments, _WORD.as_pointer())
        with _without_subnormals(builder):
            builder.call(builder.inttoptr(at, kind.as_pointer()), [pointer, *parts])

    return _instruction(types.void(*[types.int64] * 4), emit)


@contextmanager
def _without_subnormals(builder: Any) -> Iterator[None]:
    """Decay drives unused weights below 1e-38, where x86 computes a hundred times more slowly.
    Within this block such numbers are zero."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        yield
        return
    word = ir.IntType(32)
    before, during = (cgutils.alloca_once(builder, word) for _ in range(2))
    kind = ir.FunctionType(ir.VoidType(), [word.as_pointer()])
    read, write = (
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.sse.{name}mxcsr")
        for name in ("st", "ld")
    )
    builder.call(read, [before])
    builder.store(builder.or_(builder.load(before), word(FLUSH_TO_ZERO)), during)
    builder.call(write, [during])
    yield
    builder.call(write, [before])


@intrinsic
def _relax(_: Any) -> Any:
    """Let any other thread that wants this core have it."""

    def emit(builder: Any) -> Any:
        name = "SwitchToThread" if os.name == "nt" else "sched_yield"
        kind = ir.FunctionType(ir.IntType(32), [])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [])

    return _instruction(types.void(), emit)
