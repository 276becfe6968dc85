"""What users do with a model of image pairs, factored or not."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Self

import numpy as np

from gatedrbm.backend import crew
from gatedrbm.backend.devices import Array, to_device, to_host
from gatedrbm.backend.images import require_pairs, require_shape
from gatedrbm.backend.states import States
from gatedrbm.models import partition, progress
from gatedrbm.models.estimator import STATISTICS_FROM, Estimator
from gatedrbm.streams.stream import Stream

type Pairs = Stream | Iterable[tuple[Array, Array]]

# Rows handled at a time: few enough for the CPU's cache, or enough to fill a GPU.
CPU_BLOCK, GPU_BLOCK = 200, 131072


@dataclass(kw_only=True, eq=False)
class ConditionalRBM(Estimator[States]):
    """A model of p(y | x), whose hidden "mapping" units code the transformation from x to y.

    Images are (n, height, width) or (n, pixels). Results are NumPy arrays on either device.
    """

    METHODS = "cd", "autoencoder"

    n_mappings: int = 100

    def check(self) -> None:
        super().check()
        self._require_count("n_mappings")

    def fit(self, x: Array, y: Array) -> Self:
        """Train afresh, for `n_steps` updates, on a fixed set of pairs."""
        return self._fit_arrays(*self._checked_pairs(x, y, fitted=False))

    def partial_fit(self, x: Array, y: Array) -> Self:
        """Train further, by one pass over these pairs at the full learning rate."""
        return self._partial_fit_arrays(*self._checked_pairs(x, y, fitted=self.is_fitted))

    def fit_stream(self, pairs: Pairs) -> Self:
        """Train afresh, for `n_steps` updates, on a stream or any iterable of (x, y) batches.

        A list or the like is gone through again and again. A generator ends training if it ends.
        """
        progress.finish(self.updates(pairs), self.n_steps, self.verbose)
        return self

    def updates(self, pairs: Pairs, *, resume: bool = False) -> Iterator[int]:
        """`fit_stream` as a generator of the number of updates made, for loops that watch it."""
        if isinstance(pairs, Stream):
            if not resume:
                examples = pairs.fixed("statistics", STATISTICS_FROM)
                self.initialise(*self._checked_pairs(*examples, fitted=False))
            batch_at = partial(pairs.batch, size=self.batch_size, xp=self.xp)
            return self._updates(batch_at, is_pure=pairs.stays_on_device)
        given = _repeated(pairs)
        if (first := next(given, None)) is None:
            raise ValueError("The stream has no batches. A generator can be used only once.")
        if not resume:
            self.initialise(*self._checked_pairs(*first, fitted=False))
        batches = (self._checked_pairs(x, y) for x, y in chain([first], given))
        return self._updates(lambda _: next(batches, None), is_pure=False)

    def infer(self, x: Array, y: Array) -> np.ndarray:
        """The transformation from each x to its y: p(h | x, y), (n, n_mappings)."""
        return self._blockwise(
            lambda x, y: self.hidden_means(*self._clamp(self._rows(x), self._rows(y))).values,
            *self._checked_pairs(x, y),
        )

    def apply(self, x: Array, h: Array) -> np.ndarray:
        """Transform each x by its h, or all by one h: the mean of p(y | x, h), laid out like x."""
        x = self._checked(x, "x")
        h = self._hidden(h, self.n_mappings).values
        h = self.xp.repeat(h, len(x), axis=0) if len(h) == 1 else h
        require_pairs(x, h, "x and h")

        def transform(x: Array, h: Array) -> Array:
            return self.output_means(self._inputs(x), self.states("hidden", h)).values * self.scale_

        return self._blockwise(transform, x, h).reshape(x.shape)

    def analogy(self, before: Array, after: Array, images: Array) -> np.ndarray:
        """Do to `images` what turned the single image `before` into `after` (section 4.2)."""
        return self.apply(images, self.infer(to_host(before)[None], to_host(after)[None]))

    def sample(self, x: Array, n_gibbs: int = 100) -> np.ndarray:
        """A draw from p(y | x) for each x, by Gibbs sampling; laid out like x."""
        x = self._checked(x, "x")
        draws = self._blockwise(lambda x: self._draw(self._inputs(x), len(x), n_gibbs), x)
        return draws.reshape(x.shape)

    def free_energy(self, x: Array, y: Array) -> np.ndarray:
        """-log p(y | x) - log Z(x), one value a pair."""
        return self._blockwise(
            lambda x, y: self.free_energies(*self._clamp(self._rows(x), self._rows(y))),
            *self._checked_pairs(x, y),
        )

    def log_partition(self, x: Array, method: str = "exact") -> np.ndarray:
        """log Z(x) for each x: "exact" for up to 25 mapping units or pixels, or by "ais"."""
        noise, inputs = self._fresh_noise, self._repeaters(x)
        return np.array([partition.log_partition(self, one, method, noise()) for one in inputs])

    def ais(self, x: Array, n_chains: int = 100, n_temperatures: int = 2000) -> partition.Estimate:
        """Estimates of log Z(x) by annealed importance sampling, and their standard errors."""
        estimates = [
            partition.annealed(self, one, self._fresh_noise(), n_chains, n_temperatures)
            for one in self._repeaters(x)
        ]
        return partition.Estimate(*np.transpose(estimates))

    def log_likelihood(self, x: Array, y: Array, method: str = "exact") -> np.ndarray:
        """log p(y | x), one value a pair, with the `method` of `log_partition`."""
        return self._log_likelihoods(self.free_energy(x, y), self.log_partition(x, method))

    def reconstruction_error(self, x: Array, y: Array) -> np.ndarray:
        """The squared error of rebuilding each y from its x, through the inferred mapping."""
        return self._blockwise(
            lambda x, y: self._errors(self._inputs(x), self._rows(y)),
            *self._checked_pairs(x, y),
        )

    def unexplained(self, x: Array, y: Array) -> float:
        """The mean `reconstruction_error`, as a share of that of predicting each pixel's mean."""
        error = float(self.reconstruction_error(x, y).mean())
        return error / (float(self._checked(y, "y").var(axis=0).sum()) or np.nan)

    def pairwise_distance(self, a: Array, b: Array, candidates: Array = None) -> np.ndarray:
        """The metric of section 4.2: [i, j] is the squared error of rebuilding b[j] from a[i].

        Given `candidates`, (m, len(b)) indices into `a`, it is from a[candidates[i, j]] instead.
        """
        a, b = self._checked(a, "a"), self._checked(b, "b")
        if candidates is None:
            indices = self.xp.broadcast_to(self.xp.arange(len(a)), (len(b), len(a)))
        else:
            indices = to_device(_checked_candidates(candidates, len(a), len(b)).T, self.xp)
        (sources, errors_from), targets = self._pairwise(a), self._rows(b)
        distances = self.xp.empty(indices.shape, np.float32)
        width = min(indices.shape[1], self._block)
        height = self._block // width

        def fill(j: int) -> None:
            for i in range(0, indices.shape[1], width):
                block = sources[indices[j : j + height, i : i + width]]
                distances[j : j + height, i : i + width] = errors_from(
                    block, targets[j : j + height]
                )

        crew.each(fill, range(0, len(b), height), in_threads=self.xp is np)
        return to_host(distances).T

    def _pairwise(self, a: Array) -> tuple[Array, Callable[[Array, Array], Array]]:
        """What is needed of each source image, and a function from (n, m) of those and n targets
        to the errors (n, m)."""

        def errors_from(sources: Array, targets: Array) -> Array:
            n, m, _ = sources.shape
            x = self.states("input", sources.reshape(n * m, -1))
            return self._errors(x, self.xp.repeat(targets, m, axis=0)).reshape(n, m)

        return self._rows(a), errors_from

    def _errors(self, x: States, y: Array) -> Array:
        rebuilt = self.output_means(x, self.hidden_means(x, self.states("output", y)))
        return ((rebuilt.values - y) ** 2).sum(axis=1) * self.scale_**2

    def _offsets(self, *examples: np.ndarray) -> dict[str, float | Array]:
        x, y = examples
        return {"input": x.mean(), "output": y.mean(), "hidden": self.sparsity or 0.5}

    def _clamp(self, *batch: Array) -> tuple[States, States]:
        x, y = batch
        return self.states("input", x), self.states("output", y)

    def _inputs(self, x: Array) -> States:
        return self.states("input", self._rows(x))

    def _repeaters(self, x: Array) -> list[Callable[[int], States]]:
        def repeater(row: Array) -> Callable[[int], States]:
            return lambda n: self.states("input", self.xp.repeat(row[None], n, axis=0))

        return [repeater(row) for row in self._rows(self._checked(x, "x"))]

    def _checked_pairs(self, x: Array, y: Array, *, fitted: bool = True) -> tuple[Array, Array]:
        x, y = self._checked(x, "x", fitted=fitted), self._checked(y, "y", fitted=fitted)
        require_pairs(x, y)
        require_shape(y, x.shape[1:], "y")
        return x, y

    @property
    def _block(self) -> int:
        return CPU_BLOCK if self.xp is np else GPU_BLOCK

    def _blockwise(self, function: Callable[..., Array], *arrays: Array) -> np.ndarray:
        starts = range(0, len(arrays[0]), self._block)
        blocks = ([array[start : start + self._block] for array in arrays] for start in starts)
        return np.concatenate([to_host(function(*block)) for block in blocks])


def _repeated[T](batches: Iterable[T]) -> Iterator[T]:
    """Pass after pass, until one is empty, as the second pass over a generator is."""
    is_empty = False
    while not is_empty:
        is_empty = True
        for batch in batches:
            is_empty = False
            yield batch


def _checked_candidates(candidates: Array, n_sources: int, n_targets: int) -> np.ndarray:
    indices = to_host(candidates)
    fits = indices.dtype.kind in "iu" and indices.size and indices.shape[1:] == (n_targets,)
    if not fits or indices.min() < 0 or indices.max() >= n_sources:
        raise ValueError(f"candidates must be (m, {n_targets}) indices below {n_sources}.")
    return indices
