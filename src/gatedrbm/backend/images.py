"""Checking the arrays that users hand to a model."""

import math

import numpy as np

from gatedrbm.backend.devices import Array, module_of, on_gpu

ROUNDING = 1e-4  # how far past 0 or 1 an interpolated image may stray


def as_images(images: Array, name: str, binary: bool) -> Array:
    """C-ordered float32 images in their own shape and on their own device.

    8-bit images that hold more than zeros and ones are taken as 0-255, and scaled to 0-1.
    """
    images = images if on_gpu(images) else np.asarray(images)
    if images.dtype.kind not in "buif":
        raise ValueError(f"{name} must hold real numbers, not {images.dtype}.")
    if images.ndim not in (2, 3) or images.size == 0:
        raise ValueError(
            f"{name} must be (n, height, width) or (n, pixels) and not empty, but its shape is "
            f"{images.shape}. Make colour images grey, and pass a single image as image[None]."
        )
    low, high = float(images.min()), float(images.max())
    if not math.isfinite(low + high):
        raise ValueError(f"{name} contains NaN or infinity. Remove or fill those values.")
    if images.dtype == np.uint8 and high > 1:
        return module_of(images).ascontiguousarray(images, dtype=np.float32) / 255
    if binary and (low < -ROUNDING or high > 1 + ROUNDING):
        raise ValueError(
            f"{name} ranges from {low:g} to {high:g}, but binary units take values from 0 to 1. "
            "Rescale it (divide 0-255 pixels by 255) or, in Python, use output='gaussian'."
        )
    return module_of(images).ascontiguousarray(images, dtype=np.float32)


def require_shape(images: Array, shape: tuple[int, ...], name: str) -> None:
    """Images fit if they have the model's shape, or either is flat and the pixels agree."""
    found = images.shape[1:]
    if math.prod(found) != math.prod(shape) or (len(found) == len(shape) and found != shape):
        raise ValueError(
            f"{name} has shape {images.shape}, which does not match images of shape {shape}. "
            "Give all images one size, the model's. Pass a single image as image[None]."
        )


def require_pairs(x: Array, y: Array, names: str = "x and y") -> None:
    if len(x) != len(y):
        raise ValueError(f"{names} must be equally many, but there are {len(x)} and {len(y)}.")


def squarest(n_pixels: int) -> tuple[int, int]:
    """A shape for flat images, to which nothing but their pictures is sensitive."""
    height = max(side for side in range(1, math.isqrt(n_pixels) + 1) if n_pixels % side == 0)
    return height, n_pixels // height
