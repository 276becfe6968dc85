"""From two frames to a motion at each pixel, and a second one where two are overlaid."""

import hashlib
import sys
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock
from scipy import ndimage

from gatedrbm.backend.devices import to_host
from gatedrbm.backend.files import replacing
from gatedrbm.backend.images import as_images
from gatedrbm.backend.products import product
from gatedrbm.datasets.download import cache_folder
from gatedrbm.fields import learning
from gatedrbm.fields.learning import SPACING, STRIDE, VELOCITIES
from gatedrbm.models.convolutional import Convolutional
from gatedrbm.models.factored import FactoredGatedRBM
from gatedrbm.models.loading import load

VERSION = 1  # of what is cached; raise it with any change to `learning`
MOST_PIXELS = 2**26
POOLING_SD = 1.5  # windows
BAND_PIXELS, MARGIN = 2**20, 48  # frames are worked through in bands of rows, which overlap

# A peak's score is about 1 for a clean shift of rich texture.
LEAST_SCORE = 0.15
SECOND_SHARE = 0.5  # of the first peak's score, that a second needs
MOST_ON_RIM = 0.75  # of the first peak's score
LEAST_ROUNDNESS = 0.15  # an edge gives a ridge, along which the motion cannot be told


class Field(NamedTuple):
    """Motions (height, width, 2) as pixels (right, down), and NaN where none can be told."""

    first: np.ndarray
    second: np.ndarray


def flow(before: Any, after: Any, model: FactoredGatedRBM | None = None) -> Field:
    """The motion between two grey frames (height, width), up to 3 pixels along each axis.

    Without a `model` of shifted patches, one is trained on first use and cached.
    """
    if np.ndim(before) != 2 or np.shape(before) != np.shape(after):
        raise ValueError(
            f"Frames must be grey and of one size, not {np.shape(before)} and {np.shape(after)}."
        )
    if np.size(before) > MOST_PIXELS:
        raise ValueError(f"Frames may have up to {MOST_PIXELS:,} pixels. Shrink them.")
    x, y = (
        as_images(np.asarray(frame)[None], "A frame", binary=True)[0] for frame in (before, after)
    )
    model = model or _cached_model()
    if not isinstance(model, FactoredGatedRBM):
        raise ValueError(f"Motion needs a FactoredGatedRBM, not a {type(model).__name__}.")
    return estimate(x, y, Convolutional(model, STRIDE), _cached_read_out(model))


def estimate(x: np.ndarray, y: np.ndarray, sliding: Convolutional, read_out: np.ndarray) -> Field:
    height, width = x.shape
    field = np.empty((2, height, width, 2), np.float32)
    step = STRIDE * max(MARGIN, BAND_PIXELS // (STRIDE * width))
    for top in range(0, height, step):
        start = max(0, top - MARGIN)
        band = (learning.whitened(frame[start : top + step + MARGIN]) for frame in (x, y))
        matches = sliding.matches(*band)
        scores = product(matches.reshape(-1, len(read_out)), read_out).reshape(
            *matches.shape[:2], -1
        )
        motions = _peaks(_pooled(scores).reshape(-1, *VELOCITIES.shape[:2]))
        cells = (
            motions.reshape(2, *matches.shape[:2], 2).repeat(STRIDE, axis=1).repeat(STRIDE, axis=2)
        )
        field[:, top : top + step] = cells[:, top - start : min(top + step, height) - start, :width]
    return Field(*field)


def _pooled(scores: np.ndarray) -> np.ndarray:
    """Neighbouring windows vote together."""
    return ndimage.gaussian_filter(scores, POOLING_SD, axes=(0, 1), truncate=2.5)


def _peaks(scores: np.ndarray) -> np.ndarray:
    """The two highest peaks of score maps (n, 17, 17), as (2, n, 2) velocities."""
    n, side, _ = scores.shape
    rows = np.maximum(np.maximum(scores[:, :-2], scores[:, 2:]), scores[:, 1:-1])
    around = np.maximum(np.maximum(rows[:, :, :-2], rows[:, :, 2:]), rows[:, :, 1:-1])
    heights = np.where(scores[:, 1:-1, 1:-1] >= around, around, 0).reshape(n, -1)
    motions, everyone = np.empty((2, n, 2), np.float32), np.arange(n)
    # No peak is sought on the rim. A high score there is too fast a motion, or an edge's ridge.
    rim = np.maximum(
        scores[:, :: side - 1].max(axis=(1, 2)), scores[:, :, :: side - 1].max(axis=(1, 2))
    )
    least = np.maximum(LEAST_SCORE, rim / MOST_ON_RIM)
    for motion in motions:
        best = heights.argmax(axis=1)
        height = heights[everyone, best]
        heights[everyone, best] = 0
        down, right = np.add(np.divmod(best, side - 2), 1)
        steps = np.arange(-1, 2)
        near = scores[
            everyone[:, None, None],
            down[:, None, None] + steps[:, None],
            right[:, None, None] + steps,
        ]
        offset, roundness = _summit(near)
        motion[...] = VELOCITIES[down, right] + SPACING * offset
        motion[(height < least) | (roundness < LEAST_ROUNDNESS)] = np.nan
        least = np.where(
            np.isnan(motion[:, 0]), np.inf, np.maximum(LEAST_SCORE, SECOND_SHARE * height)
        )
    return motions


def _summit(near: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit a quadratic to (n, 3, 3) scores. Returns its top as (right, down) from the middle, and
    the ratio of its two curvatures."""
    across, along = near[:, 1], near[:, :, 1]
    slope = np.stack([across[:, 2] - across[:, 0], along[:, 2] - along[:, 0]]) / 2
    xx, yy = (2 * line[:, 1] - line[:, 0] - line[:, 2] for line in (across, along))
    xy = (near[:, 0, 2] + near[:, 2, 0] - near[:, 0, 0] - near[:, 2, 2]) / 4
    offset = np.stack([yy * slope[0] - xy * slope[1], xx * slope[1] - xy * slope[0]], axis=1)
    offset /= np.maximum(xx * yy - xy**2, 1e-12)[:, None]
    spread = np.hypot(xx - yy, 2 * xy)
    return offset.clip(-1, 1), (xx + yy - spread) / np.maximum(xx + yy + spread, 1e-12)


def _cached_model() -> FactoredGatedRBM:
    path = cache_folder() / f"flow{VERSION}" / "model.safetensors"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            print(f"Training a motion model, once. It will be kept as {path}.", file=sys.stderr)
            learning.train().save(path)
    return load(path)


def _cached_read_out(model: FactoredGatedRBM) -> np.ndarray:
    filters = b"".join(to_host(model.weights_[bank]).tobytes() for bank in ("input", "output"))
    path = cache_folder() / f"flow{VERSION}" / f"{hashlib.sha256(filters).hexdigest()[:16]}.npy"
    if not path.exists():
        with replacing(path) as draft:
            np.save(draft, learning.read_out(model))
    return np.load(path)
