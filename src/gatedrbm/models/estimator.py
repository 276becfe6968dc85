"""The life of a model, after scikit-learn's conventions: settings, fitting, saving."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from gatedrbm.backend import cuda, graphs
from gatedrbm.backend.devices import Array, ArrayModule, array_module, module_of, to_device, to_host
from gatedrbm.backend.images import as_images, require_shape
from gatedrbm.backend.products import aligned
from gatedrbm.backend.random import Random, RandomState, as_seed
from gatedrbm.backend.states import States
from gatedrbm.models import progress, storage
from gatedrbm.models.machine import BoltzmannMachine
from gatedrbm.models.units import UNITS, Units
from gatedrbm.training.recipe import Recipe
from gatedrbm.training.trainer import Trainer

type Batch = tuple[Array, ...]

MOST_WEIGHTS = 250_000_000  # training holds about six float32 copies of each: 6 GB
MOST_REPLAYS = 3  # sizes of batch for which a GPU compiles the update
STATISTICS_FROM = 2000  # examples that set the offsets, the scale and the initial biases


@dataclass(kw_only=True, eq=False)
class Estimator[Input](Recipe, BoltzmannMachine[Input]):
    """A Boltzmann machine with the settings of `Recipe`, and these.

    Attributes:
        output: "binary" for data from 0 to 1, or "gaussian" for any real data.
        device: "cpu", "gpu", or "auto" for the GPU if there is a usable one.
        random_state: Fixes the initial weights, the order of the examples and all sampling.
        verbose: Whether to show a progress bar; None shows one in a terminal or notebook.
    """

    output: Literal["binary", "gaussian"] = "binary"
    device: str = "auto"
    random_state: RandomState = None
    verbose: bool | None = None

    # What each model says of itself

    @abstractmethod
    def weight_shapes(self, n_pixels: int) -> dict[str, tuple[int, ...]]:
        """The shape of every weight array, biases included."""

    @abstractmethod
    def _offsets(self, *examples: np.ndarray) -> dict[str, float | Array]:
        """The means by which the layers are centred."""

    @abstractmethod
    def _natural_sd(self, total_variance: float) -> float:
        """A good spread of initial weights, given the summed variance of the pixels."""

    @abstractmethod
    def _clamp(self, *batch: Array) -> tuple[Input, States]:
        """The input and the output states of a batch of rows."""

    @property
    def _is_traceable(self) -> bool:
        """Whether an update needs no more than `backend.tracing` can turn into kernels."""
        return False

    # Settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no setting {', '.join(sorted(unknown))}.")
        vars(self).update(params)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return self.is_fitted

    def __sklearn_tags__(self) -> Any:
        utils = import_module("sklearn.utils")  # only scikit-learn asks, so it is loaded already
        return utils.Tags(None, utils.TargetTags(required=False), utils.TransformerTags())

    def check(self) -> None:
        super().check()
        self._require_choice("output", *UNITS)

    @property
    def units(self) -> Units:
        return UNITS[self.output]

    @property
    def is_fitted(self) -> bool:
        return hasattr(self, "weights_")

    @property
    def xp(self) -> ArrayModule:
        """The array module that holds the weights."""
        return module_of(self.weights_["output_bias"])

    def _require_fitted(self) -> None:
        if not self.is_fitted:
            raise ValueError(f"This {type(self).__name__} is not trained yet. Call fit first.")

    # Fitting

    def initialise(self, *examples: Array) -> Self:
        """Become an untrained model for images like these."""
        self.check()
        xp = array_module(self.device)
        stride = math.ceil(len(examples[0]) / STATISTICS_FROM)
        hosted = [to_host(images[::stride]).astype(np.float64) for images in examples]
        outputs = hosted[-1]
        shapes = self.weight_shapes(outputs[0].size)
        if (n_weights := sum(map(math.prod, shapes.values()))) > MOST_WEIGHTS:
            raise ValueError(
                f"This {type(self).__name__} would have {n_weights:,} weights, and the limit is "
                f"{MOST_WEIGHTS:,}. Use smaller images, fewer units or the factored model."
            )
        self.image_shape_: tuple[int, ...] = outputs.shape[1:]
        self.scale_ = (float(outputs.std()) or 1.0) if self.output == "gaussian" else 1.0
        rows = [images.reshape(len(images), -1) / self.scale_ for images in hosted]
        offsets = self._offsets(*rows)
        natural_sd = self._natural_sd(max(float(rows[-1].var()) * rows[-1].shape[1], 1.0))
        natural_rate = 0.04 * natural_sd if self.optimiser == "adam" else 0.01

        seed = as_seed(self.random_state)
        random = Random(xp, seed, "weights")
        self.weights_ = {
            name: xp.zeros(shape, np.float32)
            if name.endswith("bias")
            else aligned(random.normal(0, self.initial_sd or natural_sd, shape))
            for name, shape in shapes.items()
        }
        self.weights_["hidden_bias"] += random.normal(0, self.bias_sd, shapes["hidden_bias"])
        if self.centre:
            bias = np.asarray(self.units.bias_for(offsets["output"]), np.float32)
            self.weights_["output_bias"] += xp.asarray(bias)
        self._place_offsets(offsets if self.centre else dict.fromkeys(offsets, 0.0))
        self.trainer_ = Trainer(self, seed, self.learning_rate or natural_rate)
        self.notes_: dict[str, Any] = {}  # anything JSON can hold, saved with the model
        self._n_draws = 0
        return self

    def _updates(self, batch_at: Callable[[int], Batch | None], *, is_pure: bool) -> Iterator[int]:
        """Learn from checked batches up to update `n_steps`, yielding the count after each.

        None ends the batches. Pure ones are made on the device from the step's random numbers.
        """
        trainer = self.trainer_
        is_replayed = self.xp is not np and self._is_traceable and cuda.is_wanted()
        replays: dict[int, graphs.Replay] = {}  # by the size of the batch
        replay = None

        def rows_at(step: int) -> Batch:
            return tuple(map(self._rows, batch_at(step) or ()))

        def update(rows: Batch, step: int) -> None:
            trainer.apply(self, *self._clamp(*rows), step, self.rate_factor)

        for step in range(trainer.step, self.n_steps):
            if replay and is_pure:
                replay(step)
            elif not (rows := rows_at(step)):
                break
            elif is_replayed and (len(rows[0]) in replays or len(replays) < MOST_REPLAYS):
                if (replay := replays.get(len(rows[0]))) is None:
                    replay = graphs.Replay(update, rows, step, rows_at if is_pure else None)
                replays[len(rows[0])] = replay
                replay(step, rows)
            else:
                update(rows, step)
            trainer.count(self)
            yield trainer.step
        trainer.check(self)

    def _fit_arrays(self, *arrays: Array) -> Self:
        self.initialise(*arrays)
        batches = self._shuffled([to_device(array, self.xp) for array in arrays])
        progress.finish(
            self._updates(lambda _: next(batches), is_pure=False), self.n_steps, self.verbose
        )
        return self

    def _partial_fit_arrays(self, *arrays: Array) -> Self:
        if not self.is_fitted:
            self.initialise(*arrays)
        for start in range(0, len(arrays[0]), self.batch_size):
            batch = (self._rows(array[start : start + self.batch_size]) for array in arrays)
            self.trainer_.update(self, *self._clamp(*batch))
        self.trainer_.check(self)
        return self

    def _shuffled(self, arrays: list[Array]) -> Iterator[tuple[Array, ...]]:
        """Endless epochs. Batches are of near-equal size, so none is dropped and none is tiny."""
        n = len(arrays[0])
        n_batches = math.ceil(n / self.batch_size)
        for epoch in count():
            order = Random(np, self.trainer_.seed, "order", epoch).on_host().permutation(n)
            order = self.xp.asarray(order)
            for batch in range(n_batches):
                yield tuple(array[order[batch::n_batches]] for array in arrays)

    # Arrays in and out

    def _checked(self, images: Array, name: str, *, fitted: bool = True) -> Array:
        self.check()
        images = as_images(images, name, binary=self.output == "binary")
        if fitted:
            self._require_fitted()
            require_shape(images, self.image_shape_, name)
        return images

    def _hidden(self, h: Array, n_units: int) -> States:
        """Checked activities of the hidden units, one row or several."""
        self._require_fitted()
        h = as_images(np.atleast_2d(to_host(h)), "h", binary=True)
        require_shape(h, (n_units,), "h")
        return self.states("hidden", to_device(h.reshape(len(h), -1), self.xp))

    def _rows(self, images: Array) -> Array:
        """Checked images as the mathematics takes them: flat, scaled and on the device."""
        rows = to_device(images, self.xp).reshape(len(images), -1)
        return rows if self.scale_ == 1 else rows / self.scale_

    def _place_offsets(self, offsets: dict[str, float | Array]) -> None:
        self.offsets_ = {
            layer: float(offset) if np.ndim(offset) == 0 else self.xp.asarray(offset, np.float32)
            for layer, offset in offsets.items()
        }

    # Saving

    def save(self, path: str | Path, *, resumable: bool = False) -> None:
        """Write a safetensors file; with `resumable`, the optimiser's memory goes in too."""
        self._require_fitted()
        settings = self.get_params() | {"random_state": self.trainer_.seed}
        del settings["device"], settings["verbose"]
        header = {
            "model": type(self).__name__,
            "settings": settings,
            "image_shape": self.image_shape_,
            "scale": self.scale_,
            "offsets": {layer: to_host(mean).tolist() for layer, mean in self.offsets_.items()},
            "learning_rate": self.trainer_.learning_rate,
            "step": self.trainer_.step,
            "notes": self.notes_,
        }
        storage.write(path, header, self.weights_ | (self.trainer_.memory if resumable else {}))

    def restore(self, header: dict[str, Any], tensors: dict[str, np.ndarray]) -> None:
        """Take on the state that `save` wrote."""
        self.check()
        xp = array_module(self.device)
        self.image_shape_ = tuple(header["image_shape"])
        self.scale_, self.notes_ = header["scale"], header["notes"]
        shapes = self.weight_shapes(math.prod(self.image_shape_))
        for name, shape in shapes.items():
            if tensors[name].shape != shape or not np.isfinite(tensors[name]).all():
                raise ValueError(f"{name} should be {shape} finite numbers")
        placed = {name: aligned(xp.array(tensor, np.float32)) for name, tensor in tensors.items()}
        self.weights_ = {name: placed.pop(name) for name in shapes}
        self._place_offsets(header["offsets"])
        self.trainer_ = Trainer(self, as_seed(self.random_state), header["learning_rate"])
        self.trainer_.step, self.trainer_.memory = header["step"], placed
        self._n_draws = 0

    def _fresh_noise(self) -> Random:
        """New noise at every call, in a sequence that the seed fixes."""
        self._n_draws += 1
        return Random(self.xp, self.trainer_.seed, "sample", self._n_draws)

    def _log_likelihoods(self, free_energies: np.ndarray, log_partition: Array) -> np.ndarray:
        # Gaussian data were divided by the scale, which changes their density.
        stretch = math.prod(self.image_shape_) * math.log(self.scale_)
        return -free_energies.astype(np.float64) - log_partition - stretch

    def _draw(self, x: Input, n: int, n_gibbs: int) -> Array:
        """Rows from `n` chains that start at the output units' own distribution."""
        if n_gibbs < 1:
            raise ValueError(f"n_gibbs must be at least 1, not {n_gibbs}.")
        random, bias = self._fresh_noise(), self.weights_["output_bias"]
        means = self.units.mean(self.xp.zeros((n, bias.size), bias.dtype), bias)
        start = self.sample_outputs(self.states("output", means), random)
        return self.gibbs(x, start, n_gibbs, random).values * self.scale_
