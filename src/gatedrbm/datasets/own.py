"""Users' own pairs and labelled images."""

import zipfile
import zlib
from pathlib import Path

import numpy as np

from gatedrbm.backend.images import as_images, require_pairs, require_shape, squarest
from gatedrbm.datasets.images import listing, read_folder, resized
from gatedrbm.datasets.labelled import LabelledImages

TEST_EVERY = 5  # of each class's images, where no test set is given


def read_pairs(path: Path, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """The arrays x and y of an .npz, as (2, n, height, width)."""
    x, y = (
        as_images(a, f"{name} in {path}", binary=True)
        for name, a in _arrays(path, "x", "y").items()
    )
    require_pairs(x, y, f"x and y in {path}")
    require_shape(y, x.shape[1:], f"y in {path}")
    own = _shape(max(x, y, key=np.ndim), path, must_be_true=shape is not None)
    return np.stack([resized(images.reshape(-1, *own), shape or own) for images in (x, y)])


def read_labelled(path: Path, shape: tuple[int, ...] | None = None) -> LabelledImages:
    """From an .npz with `images` and `labels`, or a folder with a folder for each class.

    A folder may instead hold `train` and `test`, each laid out so.
    """
    if path.is_dir():
        parts = {part.name.lower(): part for part in listing(path) if part.is_dir()}
        roots = [parts["train"], parts["test"]] if parts.keys() >= {"train", "test"} else [path]
        loaded = [_classes(root, shape) for root in roots]
        if len({image.shape for images, _ in loaded for image in images}) > 1:
            raise ValueError(f"The images in {path} differ in size. Give the data set a shape.")
        images, names = (np.concatenate(part) for part in zip(*loaded, strict=True))
        n_train = len(loaded[0][0])
    else:
        given, names = _arrays(path, "images", "labels").values()
        images, n_train = as_images(given, f"images in {path}", binary=True), len(given)
        require_pairs(images, names.ravel(), f"The images and labels in {path}")
        own = _shape(images, path, must_be_true=True)
        images = resized(images.reshape(-1, *own), shape or own)
    classes, labels = np.unique(names.ravel(), return_inverse=True)
    is_test = np.arange(len(images)) >= n_train
    for label in range(len(classes)) if not is_test.any() else ():
        is_test[np.flatnonzero(labels == label)[TEST_EVERY - 1 :: TEST_EVERY]] = True
    if len(classes) < 2 or not is_test.any():
        raise ValueError(f"{path} needs at least two classes, with {TEST_EVERY} images each.")
    train = np.random.default_rng(0).permutation(
        np.flatnonzero(~is_test)
    )  # the last are validated on
    return LabelledImages(images[train], labels[train], images[is_test], labels[is_test])


def _classes(root: Path, shape: tuple[int, ...] | None) -> tuple[list[np.ndarray], list[str]]:
    folders = [folder for folder in listing(root) if folder.is_dir()]
    if not folders:
        raise ValueError(f"{root} should hold a folder of images for each class.")
    found = [(image, folder.name) for folder in folders for image in read_folder(folder, shape)]
    return [image for image, _ in found], [name for _, name in found]


def _arrays(path: Path, *names: str) -> dict[str, np.ndarray]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
            keys = {key.lower(): key for key in stored}
            arrays = {name: np.asarray(stored[keys[name]]) for name in names if name in keys}
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(
            f"Cannot read {path} ({error}). Save plain arrays with numpy.savez."
        ) from None
    if len(arrays) < len(names):
        raise ValueError(f"{path} must hold arrays named {' and '.join(names)}, but has {[*keys]}.")
    return arrays


def _shape(images: np.ndarray, path: Path, must_be_true: bool) -> tuple[int, ...]:
    """Flat images are taken to be square. Those that cannot be are good for training only."""
    shape = images.shape[1:] if images.ndim == 3 else squarest(images.shape[1])
    if images.ndim == 2 and shape[0] != shape[1] and must_be_true:
        raise ValueError(f"The rows in {path} are not square images. Save (n, height, width).")
    return shape
