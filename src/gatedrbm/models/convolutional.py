"""A factored model of patches, shared across all positions of a frame (section 6)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gatedrbm.backend.devices import Array, to_host
from gatedrbm.models.factored import FactoredGatedRBM


@dataclass
class Convolutional:
    """Applies `model` to a window every `stride` pixels, in frames (height, width) of any size.

    Window [r, c] covers the cell of `stride` pixels that starts at (r, c) * stride, and reaches
    equally far beyond it on each side. Frames are mirrored at their edges.
    """

    model: FactoredGatedRBM
    stride: int = 4

    def __post_init__(self) -> None:
        if len(self.shape) != 2 or not 1 <= self.stride <= min(self.shape):
            raise ValueError(
                f"A model of shape {self.shape} cannot be applied every {self.stride} pixels. "
                "Train it on (n, height, width) patches at least as large as the stride."
            )

    @property
    def shape(self) -> tuple[int, ...]:
        return self.model.image_shape_

    def windows(self, frame: np.ndarray) -> np.ndarray:
        """A view (rows, columns, *shape)."""
        padded = np.pad(frame, self._padding(frame), mode="symmetric")
        return sliding_window_view(padded, self.shape)[:: self.stride, :: self.stride]

    def matches(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Each factor's product of its two filter responses, (rows, columns, factors)."""
        return self._by_row(self.model.matches, self.windows(x), self.windows(y))

    def infer(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """A map of p(h | x, y), (rows, columns, mappings)."""
        return self._by_row(self.model.infer, self.windows(x), self.windows(y))

    def apply(self, x: np.ndarray, h: np.ndarray) -> np.ndarray:
        """Transform a frame by a map of mappings. Windows blend, their centres weighing most."""
        windows, padding = self.windows(x), self._padding(x)
        if h.shape[:2] != windows.shape[:2]:
            raise ValueError(f"h must have a mapping for each of {windows.shape[:2]} windows.")
        taper = np.outer(*(np.hanning(side + 2)[1:-1] for side in self.shape))
        total, weight = np.zeros((2, *np.add(x.shape, np.sum(padding, axis=1))))
        for r, (row, mappings) in enumerate(zip(windows, h, strict=True)):
            for c, patch in enumerate(self.model.apply(row, mappings)):
                top, left = r * self.stride, c * self.stride
                place = np.s_[top : top + self.shape[0], left : left + self.shape[1]]
                total[place] += taper * patch
                weight[place] += taper
        blended = (total / weight)[padding[0][0] :, padding[1][0] :]
        return blended[: x.shape[0], : x.shape[1]].astype(np.float32)

    def _padding(self, frame: np.ndarray) -> list[tuple[int, int]]:
        reaches = (side - self.stride for side in self.shape)
        return [
            (reach // 2, reach - reach // 2 + -length % self.stride)
            for reach, length in zip(reaches, frame.shape, strict=True)
        ]

    @staticmethod
    def _by_row(function: Array, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """A few rows of windows at a time, since copying them all would multiply the memory."""
        step = max(1, 2048 // x.shape[1])
        bands = (
            function(*(windows[r : r + step].reshape(-1, *x.shape[2:]) for windows in (x, y)))
            for r in range(0, len(x), step)
        )
        return np.concatenate([to_host(band) for band in bands]).reshape(*x.shape[:2], -1)
