"""Streams of random patterns, whose only structure is in how they transform."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from statistics import NormalDist
from typing import Any

import numpy as np

from gatedrbm.backend.devices import Array, to_host
from gatedrbm.backend.primitives import sigmoid
from gatedrbm.backend.random import Random, RandomState
from gatedrbm.streams import warps
from gatedrbm.streams.families import FAMILIES, ON_HOST
from gatedrbm.streams.stream import Shape, Stream

type Family = str | Callable[[np.ndarray, np.random.Generator], np.ndarray]


def random_dots(
    family: Family,
    shape: Shape = (13, 13),
    *,
    density: float = 0.1,
    random_state: RandomState = None,
    **options: Any,
) -> Stream:
    """Pairs of random dots, with `density` of the pixels on, and their transformations.

    `family` is a name in `FAMILIES`, which takes the `options`, or your own function
    `(images, rng) -> images` on NumPy arrays.
    """
    _require_share(density)
    return _Dots(shape, random_state, _Transformation(family, options), density)


def random_blobs(
    family: Family,
    shape: Shape = (16, 16),
    *,
    density: float = 0.5,
    blur: float = 1.5,
    steepness: float | None = None,
    swell_sd: float = 0.0,
    random_state: RandomState = None,
    **options: Any,
) -> Stream:
    """Like `random_dots`, for blobs: noise blurred by `blur` pixels, and cut at a level.

    The cut leaves `density` of the pixels on. It is hard, or a sigmoid of the given `steepness`.
    Its level differs between x and y by `swell_sd`, which makes the blobs swell or shrink.
    """
    _require_share(density)
    if not (blur > 0 and swell_sd >= 0 and (steepness is None or steepness > 0)):
        raise ValueError("blur and steepness must be above 0, and swell_sd at least 0.")
    transformation = _Transformation(family, options)
    return _Blobs(shape, random_state, transformation, density, blur, steepness, swell_sd)


@dataclass
class _Transformation:
    family: Family
    options: dict[str, Any]

    def __post_init__(self) -> None:
        if callable(self.family):
            return
        if self.family not in FAMILIES:
            raise ValueError(f"No family is called {self.family!r}. Choose from {[*FAMILIES]}.")
        known = FAMILIES[self.family].__kwdefaults__ or {}
        for name, value in self.options.items():
            if name not in known:
                raise ValueError(f"{self.family} has no option {name!r}. It takes {[*known]}.")
            if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise ValueError(f"{name} must be a number from 0 up, not {value!r}.")

    @property
    def stays_on_device(self) -> bool:
        return not callable(self.family) and self.family not in ON_HOST

    def __call__(self, images: Array, random: Random) -> Array:
        if not callable(self.family):
            return FAMILIES[self.family](images, random, **self.options)
        # A copy, in case the user's function works in place.
        changed = self.family(to_host(images).copy(), random.on_host(), **self.options)
        if np.shape(changed) != images.shape or not np.isfinite(changed).all():
            raise ValueError(f"A family must return finite images of its input's {images.shape}.")
        return random.xp.asarray(np.ascontiguousarray(changed, np.float32))


class _Dots(Stream):
    def __init__(
        self, shape: Shape, random_state: RandomState, transform: _Transformation, density: float
    ) -> None:
        super().__init__(shape, random_state)
        self.transform, self.density = transform, density
        self.stays_on_device = transform.stays_on_device

    def draw(self, n: int, random: Random) -> tuple[Array, Array]:
        x = random.dots(self.density, (n, *self.shape))
        return x, self.transform(x, random)


class _Blobs(Stream):
    def __init__(
        self,
        shape: Shape,
        random_state: RandomState,
        transform: _Transformation,
        density: float,
        blur: float,
        steepness: float | None,
        swell_sd: float,
    ) -> None:
        super().__init__(shape, random_state)
        self.transform, self.blur = transform, blur
        self.stays_on_device = transform.stays_on_device
        self.level = NormalDist().inv_cdf(1 - density)
        self.steepness, self.swell_sd = steepness, swell_sd

    def draw(self, n: int, random: Random) -> tuple[Array, Array]:
        heights = warps.smooth_noise(random, n, self.shape, self.blur) - self.level
        if self.swell_sd == 0:
            x = self._cut(heights, random)
            return x, self.transform(x, random)
        swell = random.normal(0, self.swell_sd / 2, (n, 1, 1))
        x, y = self._cut(heights - swell, random), self._cut(heights + swell, random)
        return x, self.transform(y, random)

    def _cut(self, heights: Array, random: Random) -> Array:
        if self.steepness is None:
            return (heights > 0).astype(np.float32)
        rows = (self.steepness * heights).reshape(len(heights), -1)
        return sigmoid(rows, random.xp.zeros(rows.shape[1], np.float32)).reshape(heights.shape)


def _require_share(density: float) -> None:
    if not 0 < density < 1:
        raise ValueError(f"density must lie between 0 and 1, not {density!r}.")
