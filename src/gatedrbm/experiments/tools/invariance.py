"""Hand-built invariant distances, to show what learning is worth.

Each takes references and queries (n, height, width) and a shortlist (queries, m) of reference
indices, and returns the distances to those candidates, (queries, m).
"""

from collections.abc import Sequence

import numpy as np

from gatedrbm.backend.products import product
from gatedrbm.streams.warps import blur, rotate, translate


def blurred(
    references: np.ndarray, queries: np.ndarray, shortlist: np.ndarray, sd: float
) -> np.ndarray:
    """Euclidean distance after a Gaussian blur."""
    return searched(references, queries, shortlist, sd, shifts=[0])


def shifted(
    references: np.ndarray, queries: np.ndarray, shortlist: np.ndarray, sd: float
) -> np.ndarray:
    """The least blurred distance over shifts of up to two pixels along each axis."""
    return searched(references, queries, shortlist, sd, shifts=range(-2, 3))


def searched(
    references: np.ndarray,
    queries: np.ndarray,
    shortlist: np.ndarray,
    sd: float,
    shifts: Sequence[float] = (0,),
    angles: Sequence[float] = (0,),
) -> np.ndarray:
    """The least blurred distance over a grid of rotations and shifts of the query."""
    angle, down, right = (axis.ravel() for axis in np.meshgrid(angles, shifts, shifts))
    rows = blur(references, sd).reshape(len(references), -1)
    norms = np.einsum("ij,ij->i", rows, rows)
    distances = np.empty(shortlist.shape, np.float32)
    for j, (query, candidates) in enumerate(zip(blur(queries, sd), shortlist, strict=True)):
        moved = np.repeat(query[None], len(angle), axis=0)
        moved = rotate(moved, angle) if len(angles) > 1 else moved
        moved = translate(moved, down, right) if len(shifts) > 1 else moved
        moved = moved.reshape(len(moved), -1)
        gaps = (moved * moved).sum(axis=1) - 2 * product(rows[candidates], moved.T)
        distances[j] = norms[candidates] + gaps.min(axis=1)
    return distances


def tangent(
    references: np.ndarray, queries: np.ndarray, shortlist: np.ndarray, sd: float
) -> np.ndarray:
    """Two-sided tangent distance (Simard, LeCun and Denker, 1993): that between two planes."""
    reference_planes, query_planes = tangent_planes(references, sd), tangent_planes(queries, sd)
    distances = np.empty(shortlist.shape, np.float32)
    for j, (plane, candidates) in enumerate(zip(query_planes, shortlist, strict=True)):
        planes = reference_planes[candidates]  # (m, 1 + 7, pixels)
        planes[:, 0] -= plane[0]
        gap = planes[:, 0]
        # With orthonormal bases A (reference) and B (query), first remove from the gap its part
        # in B; what A adds to B has the Gram matrix I - (A B') (A B')'.
        in_query = product(planes.reshape(-1, planes.shape[2]), plane[1:].T).reshape(-1, 8, 7)
        along, overlap = in_query[:, 0], in_query[:, 1:]
        rest = planes[:, 1:] @ gap[:, :, None] - overlap @ along[:, :, None]
        gram = np.float32(1.001) * np.eye(7, dtype=np.float32) - overlap @ overlap.mT
        removed = (along**2).sum(axis=1) + (rest * np.linalg.solve(gram, rest)).sum(axis=(1, 2))
        distances[j] = (gap**2).sum(axis=1) - removed
    return distances


def tangent_planes(images: np.ndarray, sd: float) -> np.ndarray:
    """(n, 8, pixels): a blurred image, then a basis for its affine and stroke-width changes."""
    step = 2 if sd >= 1 else 1  # such a blur leaves little for every second pixel to add
    height, width = images.shape[1:]
    row, column = np.indices((height, width), np.float32)[:, ::step, ::step]
    planes = np.empty((len(images), 8, row.size), np.float32)
    for start in range(0, len(images), 2000):
        smooth = blur(images[start : start + 2000], sd)
        down, right = (slope[:, ::step, ::step] for slope in np.gradient(smooth, axis=(1, 2)))
        levers = 1, row / height - 0.5, column / width - 0.5
        changes = [slope * lever for slope in (down, right) for lever in levers]
        basis = np.stack([*changes, np.hypot(down, right)], axis=1).reshape(len(smooth), 7, -1)
        gram = (basis @ basis.mT).astype(np.float64) + 1e-6 * np.eye(7)
        whitening = np.linalg.inv(np.linalg.cholesky(gram)).astype(np.float32)
        planes[start : start + 2000, 0] = smooth[:, ::step, ::step].reshape(len(smooth), -1)
        planes[start : start + 2000, 1:] = whitening @ basis
    return planes
