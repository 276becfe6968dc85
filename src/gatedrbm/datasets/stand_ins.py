"""Small offline data for the quick preset, made from what scikit-learn ships.

None of it is the paper's data, and each set goes by a name of its own.
"""

import numpy as np
from scipy import ndimage
from sklearn.datasets import load_digits, load_sample_image

from gatedrbm.datasets.labelled import by_subject


def sklearn_digits() -> dict[str, np.ndarray]:
    """The 1,797 UCI digits, enlarged from 8x8 to 12x12."""
    digits = load_digits()
    images = ndimage.zoom(digits.images / 16, (1, 1.5, 1.5), order=1).astype(np.float32)
    return {
        "train": images[:1400],
        "train_labels": digits.target[:1400],
        "test": images[1400:],
        "test_labels": digits.target[1400:],
    }


def photo_patches() -> dict[str, np.ndarray]:
    """Ten places in a photograph, as "subjects", each seen ten times with a little jitter."""
    photo, rng = photograph("flower.jpg"), np.random.default_rng(0)
    corners = rng.integers((100, 180), (280, 380), (10, 1, 2)) + rng.integers(0, 5, (10, 10, 2))
    windows = np.lib.stride_tricks.sliding_window_view(photo, (48, 48))
    images = windows[corners[..., 0], corners[..., 1]] / np.float32(255)
    return by_subject(images)._asdict()


def photo_pan() -> dict[str, np.ndarray]:
    """A clip from a window that wanders over a photograph."""
    photo, rng = photograph("china.jpg"), np.random.default_rng(0)
    corners = np.add((170, 120), rng.integers(-3, 4, (120, 2)).cumsum(axis=0))
    windows = np.lib.stride_tricks.sliding_window_view(photo, (160, 200))
    return {"data": windows[None, corners[:, 0], corners[:, 1]]}


def photograph(name: str) -> np.ndarray:
    return np.asarray(load_sample_image(name).mean(axis=2).round(), np.uint8)
