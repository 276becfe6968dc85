"""Factored gated RBMs: models that learn how images transform (Memisevic and Hinton, 2010)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gatedrbm import linear, streams
    from gatedrbm.fields.estimation import flow
    from gatedrbm.models.convolutional import Convolutional
    from gatedrbm.models.factored import FactoredGatedRBM
    from gatedrbm.models.gated import GatedRBM
    from gatedrbm.models.loading import load
    from gatedrbm.models.rbm import RBM
    from gatedrbm.neighbours import MetricNeighbours
    from gatedrbm.plots import plot_analogy, plot_filters

__version__ = "0.1.0"
__all__ = [
    "RBM",
    "Convolutional",
    "FactoredGatedRBM",
    "GatedRBM",
    "MetricNeighbours",
    "flow",
    "linear",
    "load",
    "plot_analogy",
    "plot_filters",
    "streams",
]

_HOMES = {
    "RBM": "models.rbm",
    "GatedRBM": "models.gated",
    "FactoredGatedRBM": "models.factored",
    "Convolutional": "models.convolutional",
    "load": "models.loading",
    "MetricNeighbours": "neighbours",
    "plot_filters": "plots",
    "plot_analogy": "plots",
    "flow": "fields.estimation",
}


def __getattr__(name: str) -> Any:
    # Deferred, so that the command line starts without NumPy. The numeric core also runs on
    # Python 3.12, which has no `lazy import`.
    if name in ("linear", "streams"):
        return import_module(f"gatedrbm.{name}")
    if name in _HOMES:
        return getattr(import_module(f"gatedrbm.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'gatedrbm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
