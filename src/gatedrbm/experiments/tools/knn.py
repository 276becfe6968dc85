"""Nearest-neighbour classification. Rankings are (queries, m) indices, the nearest first."""

import numpy as np

from gatedrbm.backend.products import aligned, product

QUERY_BLOCK = 250


def nearest(references: np.ndarray, queries: np.ndarray, m: int) -> np.ndarray:
    """The ranking of each query's `m` nearest references by Euclidean distance."""
    references, queries = (
        np.asarray(images, np.float32).reshape(len(images), -1) for images in (references, queries)
    )
    m = min(m, len(references))
    columns = aligned(references.T)
    half_norms = np.einsum("ij,ij->i", references, references) / 2
    rankings = []
    for start in range(0, len(queries), QUERY_BLOCK):
        # |q - r|^2 / 2, less the |q|^2 / 2 that all of a query's distances share.
        distances = product(-queries[start : start + QUERY_BLOCK], columns)
        distances += half_norms
        limits = np.partition(distances, m - 1, axis=1)[:, m - 1]
        for row, limit in zip(distances, limits, strict=True):
            close = np.flatnonzero(row <= limit)  # in index order, which settles ties
            rankings.append(close[row[close].argsort(kind="stable")[:m]])
    return np.array(rankings, np.int32)


def rerank(ranking: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """The same candidates in the order of new distances, (queries, m) like the ranking."""
    return np.take_along_axis(ranking, distances.argsort(axis=1, kind="stable"), axis=1)


def vote(neighbour_labels: np.ndarray, k: int) -> np.ndarray:
    """The commonest label among the first k of each row; the nearer one wins a tie."""
    labels = neighbour_labels[:, :k]
    support = (labels[:, :, None] == labels[:, None, :]).sum(axis=2)
    return np.asarray(labels[np.arange(len(labels)), support.argmax(axis=1)])


def error_rates(neighbour_labels: np.ndarray, truth: np.ndarray, most: int) -> np.ndarray:
    """The percentage of errors at k = 1, ..., `most`."""
    return np.array([100 * np.mean(vote(neighbour_labels, k) != truth) for k in range(1, most + 1)])
