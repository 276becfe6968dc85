"""Many small images as one picture."""

from pathlib import Path

import numpy as np
from PIL import Image

from gatedrbm.backend.files import replacing
from gatedrbm.backend.images import squarest


def as_planes(images: np.ndarray) -> np.ndarray:
    """Flat images (n, pixels) in the squarest shape that fits them; others as they are."""
    return images if images.ndim == 3 else images.reshape(-1, *squarest(images.shape[1]))


def mosaic(images: np.ndarray, n_columns: int) -> np.ndarray:
    """Images (n, height, width) in rows, with a line of NaN between them."""
    images = as_planes(images)
    n, height, width = images.shape
    padding = (0, -n % n_columns), (0, 1), (0, 1)
    cells = np.pad(images.astype(np.float32), padding, constant_values=np.nan)
    grid = cells.reshape(-1, n_columns, height + 1, width + 1).swapaxes(1, 2)
    return grid.reshape(-1, n_columns * (width + 1))[:-1, :-1]


def strongest(inputs: np.ndarray, outputs: np.ndarray, n: int) -> np.ndarray:
    """The indices of the `n` factors whose two filters are largest, in falling order."""
    norms = [np.linalg.norm(as_planes(bank), axis=(1, 2)) for bank in (inputs, outputs)]
    return np.argsort(-norms[0] * norms[1], kind="stable")[:n]


def shaded(filters: np.ndarray) -> np.ndarray:
    """Each filter stretched to fit 0-1, with zero at mid-grey."""
    filters = as_planes(filters)
    return np.asarray(0.5 + filters / (2 * abs(filters).max(axis=(1, 2), keepdims=True) + 1e-30))


def filter_pairs(inputs: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """The 64 strongest input filters, beside their output filters."""
    chosen = strongest(inputs, outputs, 64)
    return mosaic(np.stack([mosaic(shaded(bank[chosen]), 8) for bank in (inputs, outputs)]), 2)


def save(picture: np.ndarray, path: Path, least_width: int = 600) -> None:
    """A picture from 0 to 1, enlarged without smoothing. NaN becomes white."""
    times = -(-least_width // picture.shape[1])
    grey = np.rint(255 * np.nan_to_num(picture, nan=1).clip(0, 1)).astype(np.uint8)
    with replacing(path) as draft:
        Image.fromarray(grey.repeat(times, axis=0).repeat(times, axis=1)).save(draft)
