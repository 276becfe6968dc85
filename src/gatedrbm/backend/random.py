"""Counter-based random numbers, made on the device and the same on either one."""

import hashlib
import math
import secrets

import numpy as np

from gatedrbm.backend import primitives
from gatedrbm.backend.devices import Array, ArrayModule
from gatedrbm.backend.graphs import varying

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


def _hashed(text: str) -> np.uint64:
    return np.uint64(int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()))


class Random:
    """A float32 generator named by a path, such as (seed, "weights").

    It has no state worth saving: a resumed run rebuilds it from the same path. The methods take
    the arguments of their namesakes in `numpy.random.Generator`.
    """

    def __init__(self, xp: ArrayModule, *path: int | str, step: int | None = None) -> None:
        """`step` ends the path, for a generator that belongs to one update."""
        self.xp = xp
        self._path, self._step = "/".join(map(str, path)), step
        self._draws = 0

    def _key(self) -> Array:
        self._draws += 1
        if self._step is None:
            return _hashed(f"{self._path}#{self._draws}")
        draw = self._draws
        return varying(lambda step: _hashed(f"{self._path}/{step}#{draw}"), self._step, np.uint64)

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

    def dots(self, density: float, size: Size) -> Array:
        """Ones with probability `density`, and otherwise zeros."""
        out = self.xp.empty(size, np.float32)
        primitives.fill_dots(out.reshape(-1), self._key(), float(density))
        return out

    def on_host(self) -> np.random.Generator:
        """A full NumPy generator, for users' own functions and for shuffles."""
        return np.random.default_rng(self._key())
