"""Put a verified copy of a data set into the run's folder."""

import shutil

import numpy as np

from gatedrbm.artefacts import datasets
from gatedrbm.datasets.sources import SOURCES
from gatedrbm.pipeline.worker import Work
lazy from gatedrbm.datasets import stand_ins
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
    sources = SOURCES[name]
    fetched = [fetch(source, _Bar(work, i, len(sources))) for i, source in enumerate(sources)]
    folder.mkdir(parents=True, exist_ok=True)
    for original, copy in zip(fetched, datasets.files(name, folder), strict=True):
        shutil.copyfile(original, copy)
    if not sources:
        np.savez(folder / datasets.ARRAYS, **getattr(stand_ins, name)())
