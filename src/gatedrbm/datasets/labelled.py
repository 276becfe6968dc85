"""Reading the labelled image sets."""

import gzip
from pathlib import Path
from typing import NamedTuple

import numpy as np
lazy from scipy.io import loadmat


class LabelledImages(NamedTuple):
    """Upright images (n, height, width) in float32, from 0 to 1, and integer labels."""

    train: np.ndarray
    train_labels: np.ndarray
    test: np.ndarray
    test_labels: np.ndarray


def mnist(*files: Path) -> LabelledImages:
    def read(images: Path, labels: Path) -> tuple[np.ndarray, np.ndarray]:
        pixels = np.frombuffer(gzip.decompress(images.read_bytes()), np.uint8, offset=16)
        digits = np.frombuffer(gzip.decompress(labels.read_bytes()), np.uint8, offset=8)
        return pixels.reshape(-1, 28, 28) / np.float32(255), digits.astype(int)

    return LabelledImages(*read(*files[:2]), *read(*files[2:]))


def usps(train: Path, test: Path) -> LabelledImages:
    def read(path: Path) -> tuple[np.ndarray, np.ndarray]:
        rows = np.loadtxt(path, np.float32)  # the label, then 256 pixels from -1 to 1
        return (rows[:, 1:].reshape(-1, 16, 16) + 1) / 2, rows[:, 0].astype(int)

    return LabelledImages(*read(train), *read(test))


def olivetti(path: Path) -> LabelledImages:
    columns = loadmat(path)["faces"]  # one column-major image a column
    return by_subject(columns.T.reshape(40, 10, 64, 64).swapaxes(2, 3) / np.float32(255))


def by_subject(images: np.ndarray) -> LabelledImages:
    """Split (subjects, 10, height, width) as section 4.2 does: five to train on, five to test."""
    labels = np.repeat(np.arange(len(images)), 5)
    train, test = (half.reshape(-1, *images.shape[2:]) for half in np.split(images, 2, axis=1))
    return LabelledImages(train, labels, test, labels)
