"""Recording an update once as a CUDA graph, and replaying it with one launch.

At the paper's sizes, launching kernels one by one would take longer than running them.
A graph fixes every argument. So the numbers that change between updates, the random keys and the
learning rate, are tabulated ahead, and each replay begins by copying its row of the table.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from gatedrbm.backend import cuda
from gatedrbm.backend.devices import Array, module_of
from gatedrbm.backend.tracing import Kernel, Traced

TABLE_ROWS, MOST_SLOTS = 100, 128

type Batch = tuple[Array, ...]

recording: ContextVar[Replay | None] = ContextVar("recording", default=None)


def varying(value_at: Callable[[int], Any], step: int, dtype: Any) -> Any:
    """value_at(step); or while recording, a device scalar that holds it for the step replayed."""
    replay = recording.get()
    return value_at(step) if replay is None else replay.slot(value_at, step, dtype)


class Replay:
    """Updates on batches of one shape, from `step` on.

    `update(batch, step)` and `batch_at(step)` must do the same at every step, apart from what is
    `varying`. Given `batch_at`, each update makes the next one's batch alongside.
    """

    def __init__(
        self,
        update: Callable[[Batch, int], None],
        batch: Batch,
        step: int,
        batch_at: Callable[[int], Batch] | None = None,
    ) -> None:
        xp = self._xp = module_of(batch[0])
        self._first = step
        # Even and odd updates have a graph each, so that one fills the buffer of the other.
        self._buffers = [[rows.copy() for rows in batch] for _ in range(2)]
        self._table = xp.zeros((TABLE_ROWS, MOST_SLOTS), np.uint64)
        self._row, self._values = xp.zeros(1, np.int64), xp.zeros((1, MOST_SLOTS), np.uint64)
        self._tabulated = range(0)
        self._slots: list[tuple[Callable[[int], Any], int, Any]] = []
        self._pool = xp.cuda.MemoryPool()  # replays reuse temporaries, which no one else may have
        self._kernels: list[list[Kernel]] = []  # likewise
        self._streams: list[Any] = []  # one that is dropped ends its part of a recording
        self._advance()  # compiles what it needs
        self._graphs = [self._record(update, parity, batch_at) for parity in range(2)]

    def slot(self, value_at: Callable[[int], Any], step: int, dtype: Any) -> Array:
        self._slots.append((value_at, step - self._first, dtype))
        return self._values[0, len(self._slots) - 1 :].view(dtype)[:1].reshape(())

    def __call__(self, step: int, batch: Batch = ()) -> None:
        if step != self._tabulated.start or not self._tabulated:
            self._tabulate(range(step, step + TABLE_ROWS))
        self._tabulated = self._tabulated[1:]
        for buffer, rows in zip(self._buffers[step % 2], batch, strict=False):
            buffer[...] = rows
        self._graphs[step % 2].launch()

    def _tabulate(self, steps: range) -> None:
        table = np.zeros(self._table.shape, np.uint64)
        for i, (value_at, ahead, dtype) in enumerate(self._slots):
            table[:, i:].view(dtype)[:, 0] = [value_at(step + ahead) for step in steps]
        self._table.set(table, self._xp.cuda.get_current_stream())
        self._row.fill(0)
        self._tabulated = steps

    def _advance(self) -> None:
        self._table.take(self._row, axis=0, out=self._values)
        self._row += 1

    def _record(
        self,
        update: Callable[[Batch, int], None],
        parity: int,
        batch_at: Callable[[int], Batch] | None,
    ) -> Any:
        xp, origin = self._xp, self._xp.cuda.Stream(non_blocking=True)
        kernels: list[Kernel] = []
        self._kernels.append(kernels)
        self._slots = []
        with self._recording():
            batch = (Traced(kernels, rows.shape, parts=[rows]) for rows in self._buffers[parity])
            update(tuple(batch), self._first)
        names = {kernel.code: "" for kernel in kernels}
        names = {code: f"update{i}" for i, code in enumerate(names)}
        source = (f'extern "C" __global__ void {name}{code}' for code, name in names.items())
        module = cuda.compiled(xp, "".join(source))
        functions = {code: module.get_function(name) for code, name in names.items()}

        with self._recording(), origin, xp.cuda.using_allocator(self._pool.malloc):
            origin.begin_capture()
            try:
                start = origin.record()
                self._advance()
                ends = self._launch(kernels, functions, start, origin.record())
                following = batch_at(self._first + 1) if batch_at else ()
                for buffer, rows in zip(self._buffers[1 - parity], following, strict=False):
                    buffer[...] = rows
                for end in ends:
                    origin.wait_event(end)
            finally:
                graph = origin.end_capture()
        return graph

    def _launch(
        self, kernels: list[Kernel], functions: dict[str, Any], start: Any, slots_ready: Any
    ) -> list[Any]:
        """Each kernel on a stream of its own, behind those with which it shares a written array."""
        ends: list[Any] = []
        for kernel, earlier in zip(kernels, predecessors(kernels), strict=True):
            has_slots = any(getattr(value, "ndim", 1) == 0 for value in kernel.arguments)
            with self._xp.cuda.Stream(non_blocking=True) as stream:
                for event in slots_ready if has_slots else start, *(ends[i] for i in earlier):
                    stream.wait_event(event)
                cuda.launch(functions[kernel.code], kernel.n_blocks, kernel.arguments)
                ends.append(stream.record())
            self._streams.append(stream)
        return ends

    @contextmanager
    def _recording(self) -> Iterator[None]:
        token = recording.set(self)
        try:
            yield
        finally:
            recording.reset(token)


def predecessors(kernels: list[Kernel]) -> Iterator[set[int]]:
    """For each kernel, the fewest earlier ones that it has to wait for."""

    def addresses(values: list[Any]) -> set[int]:
        return {value.data.ptr for value in values if not isinstance(value, float)}

    uses = [(addresses(kernel.arguments), addresses(kernel.writes)) for kernel in kernels]
    ancestors: list[set[int]] = []
    for i, (used, written) in enumerate(uses):
        direct = {j for j in range(i) if used & uses[j][1] or written & uses[j][0]}
        implied = set[int]().union(*(ancestors[j] for j in direct))
        ancestors.append(direct | implied)
        yield direct - implied
