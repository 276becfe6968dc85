"""A scikit-learn classifier that finds nearest neighbours under a model's metric."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from gatedrbm.backend.images import as_images, require_pairs, require_shape
from gatedrbm.experiments.tools import knn
from gatedrbm.models.conditional import ConditionalRBM

PAIRS_AT_A_TIME = 2**23


class MetricNeighbours(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Gives an image the commonest label of the training images that best rebuild it.

    Args:
        model: A trained model of pairs. It is shared, and neither refitted nor reset by `clone`.
        n_neighbors: How many neighbours vote. The nearest wins a tie.
        shortlist: Only this many nearest by Euclidean distance are re-ranked, which is quick but
            misses neighbours that lie far off, as after a large rotation. None searches all.
    """

    def __init__(
        self, model: ConditionalRBM, n_neighbors: int = 5, shortlist: int | None = None
    ) -> None:
        self.model, self.n_neighbors, self.shortlist = model, n_neighbors, shortlist

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params(deep=False))

    def fit(self, images: Any, labels: Any) -> Self:
        check_is_fitted(self.model)
        self.images_ = self._checked(images)
        require_pairs(self.images_, labels, "images and labels")
        if not 1 <= self.n_neighbors <= min(len(self.images_), self.shortlist or len(self.images_)):
            raise ValueError("n_neighbors must lie between 1 and the number of images searched.")
        self.classes_, self.labels_ = np.unique(np.ravel(labels), return_inverse=True)
        return self

    def kneighbors(self, images: Any) -> np.ndarray:
        """The indices of each image's neighbours, (n, n_neighbors), the nearest first."""
        check_is_fitted(self)
        queries = self._checked(images)
        step = max(1, PAIRS_AT_A_TIME // (self.shortlist or len(self.images_)))
        blocks = (queries[start : start + step] for start in range(0, len(queries), step))
        return np.concatenate(
            [self._ranking(block)[:, : self.n_neighbors].copy() for block in blocks]
        )

    def predict(self, images: Any) -> np.ndarray:
        neighbours = self.kneighbors(images)
        return self.classes_[knn.vote(self.labels_[neighbours], self.n_neighbors)]

    def _ranking(self, queries: np.ndarray) -> np.ndarray:
        if self.shortlist is None:
            return self.model.pairwise_distance(self.images_, queries).T.argsort(kind="stable")
        near = knn.nearest(self.images_, queries, self.shortlist)
        return knn.rerank(near, self.model.pairwise_distance(self.images_, queries, near.T).T)

    def _checked(self, images: Any) -> np.ndarray:
        images = as_images(images, "images", binary=self.model.output == "binary")
        require_shape(images, self.model.image_shape_, "images")
        return images
