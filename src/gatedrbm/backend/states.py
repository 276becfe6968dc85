"""A batch of one layer's states, and the two matrix products that the models take of it."""

import numpy as np

from gatedrbm.backend.devices import Array
from gatedrbm.backend.products import is_accelerated, product, sparse_product

# Below this share of non-zero values, skipping the zeros is faster.
SPARSE_BELOW = 0.25


class States:
    """States (n, units), which enter the energy as `values - offset`."""

    __slots__ = "_centred", "_is_sparse", "_responses", "offset", "values"

    def __init__(self, values: Array, offset: float | Array, *, may_be_sparse: bool = True) -> None:
        self.values, self.offset = values, offset
        self._centred: Array = None
        self._responses: Array = None
        # Either product is right, so a look at a few rows is enough to choose.
        self._is_sparse = (
            may_be_sparse
            and isinstance(offset, float)
            and is_accelerated(values)
            and np.count_nonzero(values[:4] != 0) < SPARSE_BELOW * values[:4].size
        )

    def __len__(self) -> int:
        return len(self.values)

    @property
    def centred(self) -> Array:
        if self._centred is None:
            self._centred = self.values - self.offset
        return self._centred

    def responses(self, filters: Array) -> Array:
        """centred @ filters. A layer has one bank of filters, so this is computed once."""
        if self._responses is None:
            if self._is_sparse:
                self._responses = sparse_product(self.values, self.offset, filters)
            else:
                self._responses = product(self.centred, filters)
        return self._responses

    def correlate(self, other: Array, onto: Array = None) -> Array:
        """centred.T @ other, a sum over the batch of outer products; added to `onto` if given."""
        if not self._is_sparse:
            return product(self.centred.T, other, onto)
        total = sparse_product(self.values.T, self.offset, other)
        if onto is not None:
            total += onto
        return total
