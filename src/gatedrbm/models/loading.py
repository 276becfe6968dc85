"""Opening a saved model of any kind."""

from pathlib import Path
from typing import Any

from gatedrbm.backend.devices import array_module
from gatedrbm.models import storage
from gatedrbm.models.estimator import Estimator
from gatedrbm.models.factored import FactoredGatedRBM
from gatedrbm.models.gated import GatedRBM
from gatedrbm.models.rbm import RBM

KINDS: dict[str, type[Estimator[Any]]] = {
    kind.__name__: kind for kind in (RBM, GatedRBM, FactoredGatedRBM)
}


def load(path: str | Path, device: str = "auto") -> Any:
    """Read a model that `save` wrote, on whichever device it was trained."""
    array_module(device)  # so that a missing GPU is not reported as a damaged file
    header, tensors = storage.read(path)
    try:
        model = KINDS[header["model"]](**header["settings"], device=device)
        model.restore(header, tensors)
    except (KeyError, TypeError, ValueError) as error:
        raise storage.damaged(path, error) from error
    return model
