"""Recording an update once as a CUDA graph, and replaying it with one launch.

A graph fixes every argument. So the few numbers that change between updates, the random keys and
the learning rate, live in a buffer on the device that is refreshed before each replay.

This has not been run on a GPU, and is used only if GATEDRBM_GPU_GRAPH is set.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np

from gatedrbm.backend.devices import Array, ArrayModule

MOST_SLOTS = 1024

recording: ContextVar[Graph | None] = ContextVar("recording", default=None)


def is_wanted(xp: ArrayModule) -> bool:
    return xp is not np and os.environ.get("GATEDRBM_GPU_GRAPH", "") not in ("", "0")


def varying(value_at: Callable[[int], Any], step: int, dtype: Any) -> Any:
    """value_at(step); or while recording, a device scalar that holds it for the step replayed."""
    graph = recording.get()
    return value_at(step) if graph is None else graph.slot(value_at, dtype)


class Graph:
    """`update(step)` must do the same on the device at every step, apart from what is `varying`."""

    def __init__(self, xp: ArrayModule, update: Callable[[int], object], step: int) -> None:
        """Makes update number `step`, and records it."""
        self._stream = xp.cuda.Stream()  # a blocking one, which keeps order with the default
        # Replays reuse the recorded temporaries, so no other code may be given that memory.
        self._pool = xp.cuda.MemoryPool()
        self._host, self._device = np.zeros(MOST_SLOTS, np.uint64), xp.zeros(MOST_SLOTS, np.uint64)
        self._slots: list[tuple[Callable[[int], Any], np.ndarray]] = []
        self._step: int | None = step
        token = recording.set(self)
        try:
            with self._stream, xp.cuda.using_allocator(self._pool.malloc):
                update(step)  # compiles the kernels and fills the pool, which a capture may not
                self._slots, self._step = [], None
                self._stream.begin_capture()
                try:
                    update(step)
                finally:
                    self._graph = self._stream.end_capture()
        finally:
            recording.reset(token)

    def slot(self, value_at: Callable[[int], Any], dtype: Any) -> Array:
        place = slice(len(self._slots), len(self._slots) + 1)
        self._slots.append((value_at, self._host[place].view(dtype)))
        if self._step is not None:
            self._refresh(self._step)
        return self._device[place].view(dtype)[:1].reshape(())

    def replay(self, step: int) -> None:
        self._refresh(step)
        self._graph.launch(self._stream)

    def _refresh(self, step: int) -> None:
        for value_at, place in self._slots:
            place[0] = value_at(step)
        # A copy, since the host may be several updates ahead of the device.
        self._device.set(self._host.copy(), self._stream)
