"""A trained model as an `mlflow.pyfunc` model, which loads without pickle."""

from pathlib import Path
from typing import Any

lazy import mlflow.pyfunc
lazy import numpy as np

from gatedrbm import __version__
lazy from gatedrbm.models.loading import load


class Predictor:
    def __init__(self, path: str) -> None:
        self.model = load(path)

    def predict(self, data: Any, params: Any = None) -> np.ndarray:
        """{"x", "y"} or an array (n, 2, ...) gives the mappings; {"x", "h"} gives the outputs."""
        if isinstance(data, np.ndarray) and data.ndim > 2 and data.shape[1] == 2:
            data = {"x": data[:, 0], "y": data[:, 1]}
        match data:
            case {"x": x, "y": y}:
                return np.asarray(self.model.infer(x, y))
            case {"x": x, "h": h}:
                return np.asarray(self.model.apply(x, h))
        raise ValueError('Pass {"x": images, "y": images}, or {"x": images, "h": mappings}.')

    def get_raw_model(self) -> Any:
        return self.model


def save(model: Path, folder: Path) -> None:
    requirements = [f"gatedrbm=={__version__}"]
    mlflow.pyfunc.save_model(folder, __name__, str(model), pip_requirements=requirements)


def _load_pyfunc(path: str) -> Predictor:
    """MLflow calls this by name. Stored models name this module, so it must not move."""
    return Predictor(path)
