"""A fixed set of pairs as an endless stream."""

import numpy as np

from gatedrbm.backend.devices import Array, ArrayModule
from gatedrbm.backend.random import Random, RandomState
from gatedrbm.streams.stream import Stream


class StoredPairs(Stream):
    """Draws with replacement from `pairs`, which is (2, n, height, width)."""

    stays_on_device = True

    def __init__(self, pairs: np.ndarray, random_state: RandomState = None) -> None:
        super().__init__(pairs.shape[2:], random_state)
        self._pairs: dict[ArrayModule, Array] = {np: pairs}

    def draw(self, n: int, random: Random) -> tuple[Array, Array]:
        if random.xp not in self._pairs:
            self._pairs[random.xp] = random.xp.asarray(self._pairs[np])
        x, y = self._pairs[random.xp]
        chosen = random.integers(0, len(x), n)
        return x[chosen], y[chosen]
