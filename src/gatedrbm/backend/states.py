"""A batch of one layer's states, and the two matrix products that the models take of it."""

from functools import cached_property

from gatedrbm.backend import kernels
from gatedrbm.backend.devices import Array
from gatedrbm.backend.products import is_accelerated, product, sparse_product

# Below this share of non-zero values, skipping the zeros is faster.
SPARSE_BELOW = 0.25


class States:
    """States (n, units), which enter the energy as `values - offset`."""

    def __init__(self, values: Array, offset: float | Array) -> None:
        self.values = values
        self.offset = offset
        self._responses: Array = None

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def centred(self) -> Array:
        return self.values - self.offset

    @cached_property
    def _is_sparse(self) -> bool:
        return (
            is_accelerated(self.values)
            and isinstance(self.offset, float)
            and kernels.count_nonzero(self.values) < SPARSE_BELOW * self.values.size
        )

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
