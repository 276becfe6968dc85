"""Moving and blurring batches of images (n, height, width), on either device."""

from functools import cache

import numpy as np

from gatedrbm.backend.devices import Array, ArrayModule, module_of
from gatedrbm.backend.primitives import resample
from gatedrbm.backend.products import product
from gatedrbm.backend.random import Random
from gatedrbm.streams.stream import Shape

BLOCK_PIXELS = 2**18


def warp(
    images: Array, matrices: Array, offsets: Array = None, field: Array = None, wrap: bool = False
) -> Array:
    """Give the pixel at p the image's value at matrices @ p + offsets + field[p], bilinearly.

    Positions are (row, column) from the centre. `matrices` is (n, 2, 2), `offsets` (n, 2) and
    `field` (2, n, height, width). What comes from outside is zero, unless it wraps round.
    """
    xp = module_of(images)
    count, height, width = images.shape
    grid, centre = _grid(xp, height, width)
    origins = centre + (xp.zeros((count, 2), np.float32) if offsets is None else offsets)
    affine = xp.concatenate([matrices, origins[:, :, None]], axis=2).astype(np.float32)
    # One product for the whole batch: (2 n, 3) @ (3, pixels).
    sources = product(affine.transpose(1, 0, 2).reshape(-1, 3), grid).reshape(2, *images.shape)
    if field is not None:
        sources += field
    return resample(xp.ascontiguousarray(images), sources[0], sources[1], wrap)


def identities(count: int, xp: ArrayModule) -> Array:
    return xp.broadcast_to(xp.eye(2, dtype=np.float32), (count, 2, 2))


def translate(images: Array, down: Array, right: Array, wrap: bool = False) -> Array:
    xp = module_of(images)
    return warp(images, identities(len(images), xp), -xp.stack([down, right], axis=1), wrap=wrap)


def rotate(images: Array, degrees: Array) -> Array:
    """Turn each image anticlockwise about its centre."""
    xp = module_of(images)
    cos, sin = xp.cos(degrees * (np.pi / 180)), xp.sin(degrees * (np.pi / 180))
    return warp(images, xp.stack([cos, sin, -sin, cos], axis=1).reshape(-1, 2, 2))


def zoom(images: Array, factors: Array) -> Array:
    """Enlarge each image about its centre."""
    return warp(images, identities(len(images), module_of(images)) / factors[:, None, None])


def blur(images: Array, sd: float, edges: str = "zero") -> Array:
    """A Gaussian blur. Beyond the edges is "zero", or nothing, which "rescale" makes up for."""
    xp = module_of(images)
    images = xp.ascontiguousarray(images, np.float32)
    if sd == 0:
        return images
    return _filtered(images, *(_blurrer(xp, side, sd, edges) for side in images.shape[1:]))


def smooth_noise(random: Random, count: int, shape: Shape, length: float) -> Array:
    """`count` fields of mean 0 and variance 1: white noise under a Gaussian blur."""
    down, across = (_smoother(random.xp, side, length) for side in shape)
    white = random.uniform(-(3**0.5), 3**0.5, (count, down.shape[1], across.shape[1]))
    return _filtered(white, down, across)


def _filtered(images: Array, down: Array, across: Array) -> Array:
    """down @ image @ across.T for each image, as two products for a whole block of them."""
    xp, (count, height, width) = module_of(images), images.shape
    out = xp.empty((count, len(down), len(across)), np.float32)
    step = max(1, BLOCK_PIXELS // (height * width))
    for start in range(0, count, step):
        block = xp.ascontiguousarray(images[start : start + step].transpose(1, 0, 2))
        half = product(down, block.reshape(height, -1)).reshape(-1, width)
        whole = product(half, across.T).reshape(len(down), -1, len(across))
        out[start : start + step] = whole.transpose(1, 0, 2)
    return out


@cache
def _blurrer(xp: ArrayModule, side: int, sd: float, edges: str) -> Array:
    def bell(distances: np.ndarray) -> np.ndarray:
        return np.where(abs(distances) < 6 * sd, np.exp(-0.5 * (distances / sd) ** 2), 0)

    weights = bell(np.arange(side)[:, None] - np.arange(side))
    whole = bell(np.arange(-int(6 * sd), int(6 * sd) + 1)).sum()
    totals = weights.sum(axis=1, keepdims=True) if edges == "rescale" else whole
    return xp.asarray(weights / totals, np.float32)


def _knots(side: int, length: float) -> np.ndarray:
    """Where noise is drawn: past the edges, so that they are like the middle, and no more densely
    than the blur can tell."""
    spacing = max(1.0, length)
    reach = np.ceil(((side - 1) / 2 + 2 * length) / spacing)
    return (side - 1) / 2 + spacing * np.arange(-reach, reach + 1)


@cache
def _smoother(xp: ArrayModule, side: int, length: float) -> Array:
    weights = np.exp(-0.5 * ((np.arange(side)[:, None] - _knots(side, length)) / length) ** 2)
    weights[weights < 1e-8] = 0  # subnormal numbers are slow
    return xp.asarray(weights / np.linalg.norm(weights, axis=1, keepdims=True), np.float32)


@cache
def _grid(xp: ArrayModule, height: int, width: int) -> tuple[Array, Array]:
    """Homogeneous positions (3, pixels) from the centre, and the centre."""
    centre = np.array([height - 1, width - 1]) / 2
    positions = np.indices((height, width)).reshape(2, -1) - centre[:, None]
    grid = np.vstack([positions, np.ones(height * width)])
    return xp.asarray(grid, np.float32), xp.asarray(centre, np.float32)
