"""Heat in a rod and on a plate, both with their edges held at zero. Factor once, solve often."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import splu


class Rod:
    """-y[i-1] + 2 y[i] - y[i+1] = h^2 f(x[i]) / K at `n_points` inner points of a unit rod.

    The matrix is tridiagonal, so its factors take time and memory in proportion to the points.
    """

    def __init__(self, n_points: int, conductivity: float = 1.0) -> None:
        if n_points < 3 or not conductivity > 0:
            raise ValueError("A rod needs at least 3 points, and a conductivity above 0.")
        self.spacing, self.conductivity = 1 / (n_points + 1), conductivity
        self.positions = self.spacing * np.arange(1, n_points + 1)
        beside = np.full(n_points - 1, -1.0)
        *self._factors, _ = lapack.dgttrf(beside, np.full(n_points, 2.0), beside)

    def solve(self, source: Callable[[np.ndarray], Any] | np.ndarray) -> np.ndarray:
        """The temperatures, for a function f or its values: (points,) or (points, sources)."""
        values = np.asarray(source(self.positions) if callable(source) else source, float)
        values = np.full(len(self.positions), values) if values.ndim == 0 else values
        if len(values) != len(self.positions):
            raise ValueError(f"Give the source at {len(self.positions)} points, not {len(values)}.")
        return lapack.dgttrs(*self._factors, values * (self.spacing**2 / self.conductivity))[0]


def laplacian(shape: tuple[int, ...]) -> Any:
    """The rod's matrix along both axes of an image: (pixels, pixels), sparse."""
    down, across = (
        sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n)) for n in shape
    )
    return sparse.kronsum(across, down, format="csc")


def heat_step(images: np.ndarray, time: float) -> np.ndarray:
    """One implicit step: solve (I + time * Laplacian) y = x for each of (n, height, width)."""
    columns = images.reshape(len(images), -1).T.astype(float)
    return _step_factors(images.shape[1:], time).solve(columns).T.reshape(images.shape)


@lru_cache(maxsize=64)
def _step_factors(shape: tuple[int, ...], time: float) -> Any:
    matrix = laplacian(shape)
    return splu(sparse.eye_array(matrix.shape[0], format="csc") + time * matrix, "MMD_AT_PLUS_A")
