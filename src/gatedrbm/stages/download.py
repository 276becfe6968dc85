"""Put a data set into the run's folder: a verified download, a stand-in, or the user's own."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np

from gatedrbm.artefacts import datasets
from gatedrbm.datasets.sources import SOURCES
from gatedrbm.pipeline.worker import Work
lazy from gatedrbm.datasets import own, stand_ins, video
lazy from gatedrbm.datasets.download import fetch


class _Bar:
    """The progress bar that pooch expects, reporting file `index` of `count` to the job."""

    def __init__(self, work: Work, index: int, count: int) -> None:
        self.work, self.index, self.count = work, index, count
        self.total = self.done = 0

    def update(self, size: int) -> None:
        self.done += size
        self.work.progress((self.index + min(1, self.done / max(self.total, 1))) / self.count)

    def reset(self) -> None:
        self.done = 0

    close = reset


def run(work: Work) -> None:
    name, folder = work.record.name, work.outputs["folder"]
    sources = SOURCES.get(name, [])
    fetched = [fetch(source, _Bar(work, i, len(sources))) for i, source in enumerate(sources)]
    arrays = (
        {} if sources else _own(**work.settings) if work.settings else getattr(stand_ins, name)()
    )
    folder.mkdir(parents=True, exist_ok=True)
    if arrays:
        np.savez(folder / datasets.ARRAYS, **arrays)
    else:
        for original, copy in zip(fetched, datasets.files(name, folder), strict=True):
            shutil.copyfile(original, copy)


def _own(kind: str, path: str, shape: tuple[int, int] | None, stamp: str) -> dict[str, Any]:
    if kind == "labelled":
        return own.read_labelled(Path(path), shape)._asdict()
    if kind == "pairs":
        return {"data": own.read_pairs(Path(path), shape)}
    return {"data": video.read_clip(Path(path), datasets.LARGEST_CLIP)}
