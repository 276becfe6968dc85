"""A nearest-neighbour problem, and the one way in which every method is scored on it."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from gatedrbm.artefacts.table import Table
from gatedrbm.datasets.labelled import LabelledImages
from gatedrbm.experiments.tools import knn
from gatedrbm.settings.sections import MOST_NEIGHBOURS


@dataclass
class Task:
    """The queries are `n_validation` of the last references, each left out of its own ranking,
    and then the test set."""

    references: np.ndarray
    labels: np.ndarray
    queries: np.ndarray
    truth: np.ndarray
    n_validation: int

    @classmethod
    def of(cls, data: LabelledImages, n_validation: int) -> Self:
        first = max(len(data.train) - n_validation, 0)
        queries = np.concatenate([data.train[first:], data.test])
        truth = np.concatenate([data.train_labels[first:], data.test_labels])
        return cls(data.train, data.train_labels, queries, truth, len(data.train) - first)

    def without_own(self, ranking: np.ndarray) -> np.ndarray:
        """A ranking one shorter, in which no validation query finds itself."""
        own = np.arange(len(ranking)) + len(self.references) - self.n_validation
        last = (ranking == own[:, None]).argsort(axis=1, kind="stable")
        return np.take_along_axis(ranking, last, axis=1)[:, :-1]

    def euclidean(self, m: int, features: np.ndarray | None = None) -> np.ndarray:
        """The ranking by pixels, or by the `features` of the references and then the queries."""
        images = self.references, self.queries
        references, queries = images if features is None else np.split(features, [len(images[0])])
        return self.without_own(knn.nearest(references, queries, m + 1))

    def validation_errors(self, ranking: np.ndarray) -> np.ndarray:
        n = self.n_validation
        return knn.error_rates(self.labels[ranking[:n]], self.truth[:n], MOST_NEIGHBOURS)

    def score(
        self, table: Table, method: str, ranking: np.ndarray, k: int | Literal["auto"]
    ) -> int:
        """Add a ranking's test results, and return k; "auto" is the best on validation data.

        The ranking may stop before the end of the queries.
        """
        n = self.n_validation
        neighbours, truth = self.labels[ranking[n:]], self.truth[n : len(ranking)]
        curves = {"test": knn.error_rates(neighbours, truth, MOST_NEIGHBOURS)}
        if n > 0:
            curves["validation"] = self.validation_errors(ranking)
        elif k == "auto":
            raise ValueError("k is auto, which needs validation images. Raise n_validation.")
        k = 1 + int(curves["validation"].argmin()) if k == "auto" else k
        is_right = knn.vote(neighbours, k) == truth
        table.add_share("error", method, ~is_right)
        table.add_share("correct", method, is_right)
        table.add("k", method, k)
        if n > 0:
            table.add("validation_error", method, curves["validation"][k - 1])
        for split, errors in curves.items():
            table.add_curve("error", method, errors, k=1 + np.arange(len(errors)), split=split)
        return k
