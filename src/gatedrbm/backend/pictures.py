"""Many small images as one picture."""

import numpy as np


def mosaic(images: np.ndarray, n_columns: int) -> np.ndarray:
    """Images (n, height, width) in rows, with a line of NaN between them."""
    n, height, width = images.shape
    padding = (0, -n % n_columns), (0, 1), (0, 1)
    cells = np.pad(images.astype(np.float32), padding, constant_values=np.nan)
    grid = cells.reshape(-1, n_columns, height + 1, width + 1).swapaxes(1, 2)
    return grid.reshape(-1, n_columns * (width + 1))[:-1, :-1]


def strongest(inputs: np.ndarray, outputs: np.ndarray, n: int) -> np.ndarray:
    """The indices of the `n` factors whose two filters are largest, in falling order."""
    norms = [np.linalg.norm(bank, axis=(1, 2)) for bank in (inputs, outputs)]
    return np.argsort(-norms[0] * norms[1], kind="stable")[:n]


def shaded(filters: np.ndarray) -> np.ndarray:
    """Each filter stretched to fit 0-1, with zero at mid-grey."""
    return np.asarray(0.5 + filters / (2 * abs(filters).max(axis=(1, 2), keepdims=True) + 1e-30))


def filter_pairs(inputs: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """The 64 strongest input filters, beside their output filters."""
    chosen = strongest(inputs, outputs, 64)
    return mosaic(np.stack([mosaic(shaded(bank[chosen]), 8) for bank in (inputs, outputs)]), 2)


def as_bytes(picture: np.ndarray, least_width: int = 600) -> np.ndarray:
    """A picture from 0 to 1 in 8 bits, enlarged without smoothing; NaN becomes white."""
    times = -(-least_width // picture.shape[1])
    grey = np.rint(255 * np.nan_to_num(picture, nan=1).clip(0, 1)).astype(np.uint8)
    return grey.repeat(times, axis=0).repeat(times, axis=1)
