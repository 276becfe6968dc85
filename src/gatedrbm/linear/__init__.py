"""LU factorisation, and heat diffusion solved by it."""

from gatedrbm.linear.elimination import (
    ZeroPivotError,
    back_substitution,
    forward_substitution,
    lu,
    lu_solve,
    plu,
)
from gatedrbm.linear.heat import Rod

__all__ = [
    "Rod",
    "ZeroPivotError",
    "back_substitution",
    "forward_substitution",
    "lu",
    "lu_solve",
    "plu",
]
