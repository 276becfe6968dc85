"""Bringing labelled images to a model's size and range."""

import numpy as np
from PIL import Image


def resized(images: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Each new pixel is the mean of the old ones that it covers."""
    if images.shape[1:] == shape:
        return images
    size = shape[1], shape[0]
    return np.stack([Image.fromarray(image).resize(size, Image.Resampling.BOX) for image in images])


def above_median(images: np.ndarray) -> np.ndarray:
    return np.asarray(images > np.median(images, axis=(1, 2), keepdims=True), np.float32)
