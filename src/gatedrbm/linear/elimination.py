"""Gaussian elimination as it is taught. For real work use SciPy, as `plu` and `heat` do."""

import numpy as np
import scipy.linalg
from numpy.typing import ArrayLike


class ZeroPivotError(np.linalg.LinAlgError):
    """Elimination cannot go on without a row exchange."""


def lu(matrix: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Unit lower triangular L and upper triangular U with A = LU, without row exchanges."""
    a = _square(matrix)
    sizes = abs(a)  # of the terms that went into each entry
    for k in range(len(a) - 1):
        # A pivot that is only rounding error is a zero too.
        if abs(a[k, k]) <= len(a) * np.finfo(float).eps * max(sizes[k, k], *abs(a[k:, k])):
            raise ZeroPivotError(
                f"Pivot {k + 1} is zero, so elimination needs a row exchange. "
                "Use plu, which factors PA = LU with pivoting."
            )
        a[k + 1 :, k] /= a[k, k]  # the multipliers take the place of the zeros that they make
        taken = np.outer(a[k + 1 :, k], a[k, k + 1 :])
        a[k + 1 :, k + 1 :] -= taken
        sizes[k + 1 :, k + 1 :] += abs(taken)
    return np.tril(a, -1) + np.eye(len(a)), np.triu(a)


def plu(matrix: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """P, L and U with PA = LU. Every square matrix has them."""
    permutation, lower, upper = scipy.linalg.lu(_square(matrix))  # SciPy's is A = PLU
    return permutation.T, lower, upper


def forward_substitution(lower: ArrayLike, b: ArrayLike) -> np.ndarray:
    """Solve Ly = b from the first row down. `b` is a vector, or has one in each column."""
    a, y = _square(lower), np.array(b, float)
    if y.ndim not in (1, 2) or len(y) != len(a):
        raise ValueError(f"b must have {len(a)} rows, but its shape is {y.shape}.")
    if not a.diagonal().all():
        raise np.linalg.LinAlgError("The matrix is singular, so there is no single solution.")
    for i in range(len(a)):
        y[i] = (y[i] - a[i, :i] @ y[:i]) / a[i, i]
    return y


def back_substitution(upper: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Solve Ux = y from the last row up, which is forward substitution in reverse order."""
    return forward_substitution(np.flip(upper), np.flipud(y))[::-1]


def lu_solve(lower: ArrayLike, upper: ArrayLike, b: ArrayLike) -> np.ndarray:
    """Solve LUx = b."""
    return back_substitution(upper, forward_substitution(lower, b))


def _square(matrix: ArrayLike) -> np.ndarray:
    a = np.array(matrix, float)
    if a.ndim != 2 or a.shape[0] != a.shape[1] or not np.isfinite(a).all():
        raise ValueError(f"The matrix must be square and finite, but its shape is {a.shape}.")
    return a
