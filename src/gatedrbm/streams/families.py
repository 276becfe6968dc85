"""Families of transformations (section 4.1). Each draws a new member for every image.

A family takes images (n, height, width), a generator, and options that all have defaults.
"""

__lazy_modules__ = [  # checking settings imports this module, and should not wait for these
    "numpy",
    "gatedrbm.backend.devices",
    "gatedrbm.backend.primitives",
    "gatedrbm.backend.random",
    "gatedrbm.linear.heat",
    "gatedrbm.streams",
]

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from gatedrbm.backend.devices import Array, to_host
from gatedrbm.backend.primitives import roll
from gatedrbm.backend.random import Random
from gatedrbm.linear.heat import heat_step
from gatedrbm.streams import warps


def shift(images: Array, random: Random, *, max_shift: float = 3, subpixel: bool = False) -> Array:
    """Wrap-around shifts: whole pixels along each axis, or with `subpixel` anywhere in a disc."""
    n, xp = len(images), random.xp
    if not subpixel:
        down, right = random.integers(-int(max_shift), int(max_shift) + 1, (2, n))
        return roll(images, down, right)
    radius, angle = max_shift * xp.sqrt(random.random(n)), random.uniform(0, 2 * math.pi, n)
    return warps.translate(images, radius * xp.sin(angle), radius * xp.cos(angle), wrap=True)


def rotation(images: Array, random: Random, *, max_angle: float = 90) -> Array:
    """Rotations about the centre, by up to `max_angle` degrees either way."""
    return warps.rotate(images, random.uniform(-max_angle, max_angle, len(images)))


def scale(images: Array, random: Random, *, max_zoom: float = 0.5) -> Array:
    """Scalings about the centre, by a factor of up to 1 + `max_zoom` either way."""
    limit = math.log1p(max_zoom)
    return warps.zoom(images, random.xp.exp(random.uniform(-limit, limit, len(images))))


def affine(
    images: Array, random: Random, *, max_strain: float = 0.15, max_shift: float = 1
) -> Array:
    """The identity matrix plus entries of up to `max_strain`, and a shift."""
    n = len(images)
    matrices = warps.identities(n, random.xp) + random.uniform(-max_strain, max_strain, (n, 2, 2))
    return warps.warp(images, matrices, random.uniform(-max_shift, max_shift, (n, 2)))


def kernel(images: Array, random: Random, *, radius: int = 2, peakedness: float = 4) -> Array:
    """Wrap-around convolution with a random kernel, which is positive and sums to 1.

    Its entries are exponential variates to the power `peakedness`; at 0 it is a box blur.
    """
    xp, shape, radius = random.xp, images.shape[1:], int(radius)
    side = 2 * radius + 1
    if side > min(shape):
        raise ValueError(f"A kernel of radius {radius} does not fit in images of shape {shape}.")
    kernels = (1e-3 - xp.log(1 - random.random((len(images), side, side)))) ** peakedness
    kernels /= kernels.sum(axis=(1, 2), keepdims=True)
    blurred = xp.fft.irfft2(xp.fft.rfft2(images) * xp.fft.rfft2(kernels, shape), shape)
    return xp.clip(xp.roll(blurred, (-radius, -radius), axis=(1, 2)), 0, 1).astype(np.float32)


def split(images: Array, random: Random, *, max_shift: float = 2) -> Array:
    """A split screen: the top and the bottom half shift independently, each wrapping round."""
    xp, middle = random.xp, images.shape[1] // 2
    halves = map(xp.ascontiguousarray, (images[:, :middle], images[:, middle:]))
    return xp.concatenate([shift(half, random, max_shift=max_shift) for half in halves], axis=1)


def elastic(
    images: Array,
    random: Random,
    *,
    shift_sd: float = 0.5,
    strain_sd: float = 0.08,
    bend_sd: float = 0.4,
    bend_length: float = 2.5,
) -> Array:
    """Small Gaussian warps: a shift, a linear strain and a smooth bending field, in pixels."""
    n, shape = len(images), images.shape[1:]
    matrices = warps.identities(n, random.xp) + random.normal(0, strain_sd, (n, 2, 2))
    field = bend_sd * warps.smooth_noise(random, 2 * n, shape, bend_length).reshape(2, n, *shape)
    return warps.warp(images, matrices, random.normal(0, shift_sd, (n, 2)), field)


def diffusion(images: Array, random: Random, *, max_time: float = 1, n_times: int = 12) -> Array:
    """An implicit heat step, whose length is one of `n_times` up to `max_time` (pixels squared).

    Each length has one cached LU factorisation. The solving is SciPy's, so it is done on the host.
    """
    given, chosen = to_host(images), to_host(random.integers(0, int(n_times), len(images)))
    heated = np.empty_like(given)
    for i in np.unique(chosen).tolist():
        heated[chosen == i] = heat_step(given[chosen == i], max_time * ((i + 1) / n_times) ** 2)
    return random.xp.asarray(heated)


FAMILIES: dict[str, Callable[..., Any]] = {
    family.__name__: family
    for family in (shift, rotation, scale, affine, kernel, split, elastic, diffusion)
}
ON_HOST = {"diffusion"}  # these leave the device, so a GPU cannot record them
