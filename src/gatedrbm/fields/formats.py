"""Motion fields (height, width, 2) as files. Vectors are (right, down), and NaN where unknown."""

from pathlib import Path

import numpy as np
from PIL import Image

from gatedrbm.backend.files import replacing, write_whole

FLO_UNKNOWN = 1e10
FULL_COLOUR_AT = 3  # pixels


def write_flo(vectors: np.ndarray, path: Path) -> None:
    """The Middlebury format."""
    header = b"PIEH" + np.array(vectors.shape[1::-1], "<i4").tobytes()
    write_whole(path, header + np.nan_to_num(vectors, nan=FLO_UNKNOWN).astype("<f4").tobytes())


def coloured(vectors: np.ndarray) -> Image.Image:
    """Hue is direction and saturation is speed, so white is still. Black is unknown."""
    right, down = np.nan_to_num(vectors).transpose(2, 0, 1)
    hue = np.arctan2(down, right) / (2 * np.pi) % 1
    saturation = np.minimum(np.hypot(right, down) / FULL_COLOUR_AT, 1)
    channels = hue, saturation, np.isfinite(vectors[..., 0])
    return Image.merge(
        "HSV", [Image.fromarray((255 * c).astype(np.uint8)) for c in channels]
    ).convert("RGB")


def write_picture(vectors: np.ndarray, path: Path) -> None:
    with replacing(path) as draft:
        coloured(vectors).save(draft)


WRITERS = {".flo": write_flo, ".png": write_picture, ".jpg": write_picture, ".jpeg": write_picture}
