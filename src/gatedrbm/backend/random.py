"""Counter-based random numbers, made on the device and the same on either one."""

import hashlib
import math
import secrets

import numpy as np

from gatedrbm.backend import primitives
from gatedrbm.backend.devices import Array, ArrayModule

type Size = int | tuple[int, ...]
type RandomState = int | np.random.Generator | np.random.RandomState | None


def as_seed(random_state: RandomState) -> int:
    """An integer from anything that scikit-learn users pass as `random_state`."""
    if random_state is None:
        return secrets.randbits(63)
    if isinstance(random_state, np.random.Generator | np.random.RandomState):
        return int.from_bytes(random_state.bytes(7))
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    raise ValueError(
        f"random_state must be an integer, a NumPy generator or None, not {random_state!r}."
    )


class Random:
    """A float32 generator named by a path, such as (seed, "gibbs", step).

    It has no state worth saving: a resumed run rebuilds it from the same path. The methods take
    the arguments of their namesakes in `numpy.random.Generator`.
    """

    def __init__(self, xp: ArrayModule, *path: int | str) -> None:
        self.xp = xp
        self._path = "/".join(map(str, path))
        self._draws = 0

    def _key(self) -> np.uint64:
        self._draws += 1
        digest = hashlib.blake2b(f"{self._path}#{self._draws}".encode(), digest_size=8).digest()
        return np.uint64(int.from_bytes(digest))

    def random(self, size: Size) -> Array:
        out = self.xp.empty(size, np.float32)
        primitives.fill_uniform(out.reshape(-1), self._key())
        return out

    def uniform(self, low: float, high: float, size: Size) -> Array:
        return low + (high - low) * self.random(size)

    def integers(self, low: int, high: int | Array, size: Size) -> Array:
        """Whole numbers from `low` up to, and without, `high`; even for ranges far below 2**24."""
        return low + (self.random(size).astype(np.float64) * (high - low)).astype(np.int64)

    def normal(self, loc: float, scale: float, size: Size) -> Array:
        # Box and Muller's transform.
        radius = self.xp.sqrt(-2 * self.xp.log(1 - self.random(size)))
        return loc + scale * radius * self.xp.cos(2 * math.pi * self.random(size))

    def bernoulli(self, probabilities: Array) -> Array:
        return primitives.bernoulli(probabilities, self._key())

    def on_host(self) -> np.random.Generator:
        """A full NumPy generator, for users' own functions and for shuffles."""
        return np.random.default_rng(self._key())
