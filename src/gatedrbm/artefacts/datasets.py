"""The folder that the download stage leaves for a data set."""

from pathlib import Path

import numpy as np

from gatedrbm.datasets import labelled
from gatedrbm.datasets.labelled import LabelledImages
from gatedrbm.datasets.sources import SOURCES
lazy from gatedrbm.datasets import video

ARRAYS = "arrays.npz"  # what a stand-in or a user's data set has instead of published files
LARGEST_CLIP = 320  # pixels on the shorter side, as the shipped clips have; larger ones are shrunk


def files(name: str, folder: Path) -> list[Path]:
    return [folder / Path(source.path).name for source in SOURCES[name]]


def read_labelled(name: str, folder: Path) -> LabelledImages:
    if (folder / ARRAYS).exists():
        return LabelledImages(**np.load(folder / ARRAYS))
    return getattr(labelled, name)(*files(name, folder))


def read_sequence(name: str, folder: Path, downscale: float | None) -> np.ndarray:
    """A clip (snippets, frames, h, w) or, without `downscale`, stored pairs (2, n, h, w)."""
    if (folder / ARRAYS).exists():
        data = np.load(folder / ARRAYS)["data"]
    else:
        data = video.read_clip(files(name, folder)[0], LARGEST_CLIP)
    return video.shrunk(data, downscale) if downscale else data
