"""The folder that the download stage leaves for a data set."""

from pathlib import Path

import numpy as np

from gatedrbm.datasets import labelled
from gatedrbm.datasets.labelled import LabelledImages
from gatedrbm.datasets.sources import SOURCES
lazy from gatedrbm.datasets.video import read_frames, shrink

ARRAYS = "arrays.npz"  # what a stand-in has instead of published files


def files(name: str, folder: Path) -> list[Path]:
    return [folder / Path(source.path).name for source in SOURCES[name]]


def read_labelled(name: str, folder: Path) -> LabelledImages:
    if (folder / ARRAYS).exists():
        return LabelledImages(**np.load(folder / ARRAYS))
    images: LabelledImages = getattr(labelled, name)(*files(name, folder))
    return images


def read_clip(name: str, folder: Path, downscale: float) -> np.ndarray:
    if (folder / ARRAYS).exists():
        return shrink(np.load(folder / ARRAYS)["frames"], downscale)
    return read_frames(files(name, folder)[0], downscale)
