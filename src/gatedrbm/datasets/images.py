"""Still images: reading files and folders, and bringing them to a model's size and range."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from natsort import natsorted, ns
from PIL import Image, ImageOps

SUFFIXES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".gif", ".pgm", ".ppm"}


def read_image(path: Path) -> np.ndarray:
    """Upright and grey, from 0 to 1. What is transparent is black."""
    try:
        with Image.open(path) as stored:
            image = ImageOps.exif_transpose(stored)
            image.load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ValueError(f"Cannot read the image {path} ({cause}). Replace or remove it.") from None
    if image.mode[0] not in "IF":  # 8 bits a channel
        grey, alpha = image.convert("RGBA").convert("LA").split()
        return np.asarray(grey, np.float32) / 255 * (np.asarray(alpha, np.float32) / 255)
    pixels = np.asarray(image, np.float32) / (1 if image.mode == "F" else 65535)
    if not (pixels.min() >= 0 and pixels.max() <= 1):
        raise ValueError(f"{path} has pixels outside 0-1 or 16 bits. Save it with 8 or 16 bits.")
    return pixels


def resized(images: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Each new pixel is the mean of the old ones that it covers."""
    if images.shape[1:] == tuple(shape):
        return images
    size = shape[1], shape[0]
    return np.array([Image.fromarray(one).resize(size, Image.Resampling.BOX) for one in images])


def above_median(images: np.ndarray) -> np.ndarray:
    return np.asarray(images > np.median(images, axis=(1, 2), keepdims=True), np.float32)


def listing(folder: Path) -> list[Path]:
    """What is not hidden, with frame2 before frame10."""
    paths = (path for path in folder.iterdir() if not path.name.startswith((".", "__")))
    return natsorted(paths, key=lambda path: (path.stem, path.name), alg=ns.IGNORECASE)


def read_folder(folder: Path, shape: tuple[int, ...] | None = None) -> Iterator[np.ndarray]:
    """The images in order. Unless they are resized to `shape`, they must be of one size."""
    paths = [path for path in listing(folder) if path.suffix.lower() in SUFFIXES and path.is_file()]
    if not paths:
        raise ValueError(f"{folder} holds no images. Name a folder of PNG, JPEG or TIFF files.")
    expected = shape
    for path in paths:
        image = read_image(path)
        expected = expected or image.shape
        if not shape and image.shape != expected:
            raise ValueError(
                f"{path} is {size_of(image.shape)}, but {paths[0].name} is {size_of(expected)}. "
                "Give all the images one size."
            )
        yield resized(image[None], expected)[0]


def size_of(shape: tuple[int, ...]) -> str:
    return f"{shape[-1]}x{shape[-2]} pixels"
