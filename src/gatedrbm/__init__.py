"""Factored gated RBMs: models that learn how images transform (Memisevic and Hinton, 2010)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gatedrbm import streams
    from gatedrbm.models.factored import FactoredGatedRBM
    from gatedrbm.models.gated import GatedRBM
    from gatedrbm.models.loading import load
    from gatedrbm.models.rbm import RBM

__version__ = "0.1.0"
__all__ = ["RBM", "FactoredGatedRBM", "GatedRBM", "load", "streams"]

_HOMES = {"RBM": "rbm", "GatedRBM": "gated", "FactoredGatedRBM": "factored", "load": "loading"}


def __getattr__(name: str) -> Any:
    # Deferred, so that the command line starts without NumPy. The numeric core also runs on
    # Python 3.12, which has no `lazy import`.
    if name == "streams":
        return import_module("gatedrbm.streams")
    if name in _HOMES:
        return getattr(import_module(f"gatedrbm.models.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'gatedrbm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
