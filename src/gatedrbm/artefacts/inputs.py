"""What a job may read: the results of the jobs that it depends on, by name."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import numpy as np
lazy import pandas as pd

lazy from gatedrbm.artefacts import datasets, streams
lazy from gatedrbm.datasets.labelled import LabelledImages
lazy from gatedrbm.models.factored import FactoredGatedRBM
lazy from gatedrbm.models.loading import load
lazy from gatedrbm.streams.stream import Stream


class Inputs:
    """`paths` holds each dependency's output files under "stage/name"."""

    def __init__(
        self,
        paths: dict[str, dict[str, str]],
        seed: int = 0,
        device: str = "cpu",
        progress: Callable[[float], None] = lambda share: None,
    ) -> None:
        self._paths = paths
        self.seed, self.device, self.progress = seed, device, progress

    def dataset(self, name: str) -> LabelledImages:
        return datasets.read_labelled(name, self._path("download", name, "folder"))

    def sequence(self, name: str, downscale: float | None) -> np.ndarray:
        return datasets.read_sequence(name, self._path("download", name, "folder"), downscale)

    def specification(self, stream: str) -> dict[str, Any]:
        return json.loads(self._path("stream", stream, "specification").read_text())

    def stream(self, name: str) -> Stream:
        """The endless training stream, under this job's seed."""
        arrays = np.load(self._path("stream", name, "pairs"))
        data = [arrays[key] for key in arrays if key.startswith("data")]
        return streams.build(self.specification(name), data, self.seed)

    def pairs(
        self, name: str, split: Literal["validation", "test"]
    ) -> tuple[np.ndarray, np.ndarray]:
        """A stream's held-out pairs, which are the same for every seed."""
        x, y = np.load(self._path("stream", name, "pairs"))[split]
        return x, y

    def stream_of(self, model: str) -> str:
        """The name of the stream that a model was trained on."""
        return self._paths[f"train/{model}"]["stream"]

    def model(self, name: str) -> FactoredGatedRBM:
        model: FactoredGatedRBM = load(self._path("train", name, "model"), self.device)
        return model

    def with_control(self, name: str) -> dict[str, FactoredGatedRBM]:
        """A model, and the same model before any training, under their method names."""
        model = self.model(name)
        untrained = FactoredGatedRBM(**model.get_params())
        untrained.initialise(*self.pairs(self.stream_of(name), "validation"))
        return {"model": model, "untrained": untrained}

    def arrays(self, experiment: str) -> Any:
        """The arrays of an experiment's table, for this job's seed."""
        return np.load(self._path("evaluate", experiment, "arrays"))

    def table(self, experiment: str) -> pd.DataFrame:
        """An experiment's table over all seeds."""
        return pd.read_csv(self._path("tabulate", experiment, "table"))

    def history(self, model: str) -> pd.DataFrame:
        return pd.read_csv(self._path("train", model, "history"))

    def _path(self, stage: str, name: str, output: str) -> Path:
        return Path(self._paths[f"{stage}/{name}"][output])
