"""Sharing a machine's GPUs among the jobs that run on it."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from filelock import FileLock, Timeout

from gatedrbm.backend.devices import ArrayModule
from gatedrbm.pipeline import layout


@contextmanager
def least_busy(cupy: ArrayModule) -> Iterator[int]:
    """Use a GPU of one's own, or once all are taken, share them evenly. A kill frees the claim."""
    n_gpus = cupy.cuda.runtime.getDeviceCount()
    for place in count():
        lock = FileLock(layout.lock(f"gpus/{socket.gethostname()}-{place}"), blocking=False)
        try:
            claim = lock.acquire()
        except Timeout:
            continue
        with claim, cupy.cuda.Device(place % n_gpus):
            yield place % n_gpus
        return
