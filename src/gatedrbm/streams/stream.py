"""What every stream does, whatever its pairs show."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import count

import numpy as np

from gatedrbm.backend.devices import Array, ArrayModule
from gatedrbm.backend.random import Random, RandomState, as_seed

type Shape = tuple[int, int]


class Stream(ABC):
    """An endless source of pairs (x, y), each (n, height, width) in float32."""

    stays_on_device = False  # if `draw` never computes on the host, a GPU can record it

    def __init__(self, shape: Shape, random_state: RandomState) -> None:
        sides = np.asarray(shape)
        if sides.shape != (2,) or sides.dtype.kind not in "iu" or sides.min() < 1:
            raise ValueError(f"shape must be (height, width), in whole pixels, not {shape!r}.")
        self.shape: Shape = int(shape[0]), int(shape[1])
        self.seed = as_seed(random_state)
        self._n_samples = 0

    @abstractmethod
    def draw(self, n: int, random: Random) -> tuple[Array, Array]:
        """Make `n` pairs on the device of `random`, and from its numbers alone."""

    def batch(self, index: int, size: int, xp: ArrayModule = np) -> tuple[Array, Array]:
        """Training batch number `index`, which depends on the seed and the index alone."""
        return self.draw(size, Random(xp, self.seed, "batch", step=index))

    def fixed(self, name: str, n: int) -> tuple[np.ndarray, np.ndarray]:
        """A set of pairs apart from the training batches, always the same for the same name."""
        if n < 1:
            raise ValueError(f"Ask for at least one pair, not {n}.")
        return self.draw(n, Random(np, self.seed, "fixed", name))

    def sample(self, n: int) -> tuple[np.ndarray, np.ndarray]:
        """`n` pairs apart from the training batches, new at every call."""
        self._n_samples += 1
        return self.fixed(f"sample {self._n_samples}", n)

    def __iter__(self) -> Iterator[tuple[Array, Array]]:
        return (self.batch(index, 100) for index in count())
