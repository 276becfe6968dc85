"""Turning gradient estimates into updates."""

import math

import numpy as np

from gatedrbm.backend import formulas, primitives
from gatedrbm.backend.devices import Array, module_of
from gatedrbm.backend.random import Random
from gatedrbm.backend.states import States
from gatedrbm.training.divergence import Gradient, Machine, autoencoder, contrastive_divergence
from gatedrbm.training.recipe import Recipe

CHECK_EVERY = 50  # updates; a check makes the host wait for the GPU
LARGEST_WEIGHT = 1e6  # saturated sigmoids can keep a ruined model finite


class DivergenceError(FloatingPointError):
    """The weights grew without bound."""


class Trainer:
    """All that training remembers besides the weights.

    The noise of an update depends on the seed and the step alone, so `step` and `memory` are
    enough to carry on exactly where a run stopped.
    """

    def __init__(self, recipe: Recipe, seed: int, learning_rate: float) -> None:
        self.recipe = recipe
        self.seed = seed
        self.learning_rate = learning_rate
        self.step = 0
        self.memory: dict[str, Array] = {}

    def update[Input](
        self, machine: Machine[Input], x: Input, y: States, rate_factor: float = 1.0
    ) -> None:
        recipe = self.recipe
        with np.errstate(over="ignore", invalid="ignore"):  # `check` reports these
            gradient, h = self._estimate(machine, x, y)
        if recipe.sparsity is not None:
            gradient["hidden_bias"] += len(h) * (recipe.sparsity - self._running_activity(h))
        self.step += 1
        for name, weight in machine.weights_.items():
            self._ascend(name, weight, gradient[name], len(y), self.learning_rate * rate_factor)
        if self.step % CHECK_EVERY == 0:
            self.check(machine)

    def check[Input](self, machine: Machine[Input]) -> None:
        if not all(abs(weight).max() < LARGEST_WEIGHT for weight in machine.weights_.values()):
            raise DivergenceError(
                f"Training diverged within {self.step} updates. "
                f"Lower learning_rate, which is {self.learning_rate:g}."
            )

    def _estimate[Input](
        self, machine: Machine[Input], x: Input, y: States
    ) -> tuple[Gradient, States]:
        recipe, xp = self.recipe, module_of(y.values)
        if recipe.method == "autoencoder":
            return autoencoder(machine, x, y)
        if recipe.method == "exact":
            h = machine.hidden_means(x, y)
            return machine.likelihood_gradient(x, y, h), h
        chains = None
        if recipe.method == "pcd":
            if len(self.memory.get("chains", ())) < len(y):
                self.memory["chains"] = y.values[xp.arange(recipe.batch_size) % len(y)]
            chains = self.memory["chains"][: len(y)]
        random = Random(xp, self.seed, "gibbs", self.step)
        return contrastive_divergence(
            machine, x, y, random, recipe.n_gibbs, recipe.mean_field, chains
        )

    def _ascend(self, name: str, weight: Array, total: Array, count: int, rate: float) -> None:
        """One optimiser step. `total` is a sum over `count` examples; the rates make it a mean."""
        momentum = self.recipe.momentum
        decay = 0 if name.endswith("bias") else self.recipe.weight_decay * count
        mean = self._remembered(f"mean.{name}", weight)
        if self.recipe.optimiser == "sgd":
            rates = map(np.float32, (rate / count, momentum, decay))
            primitives.momentum_step(weight, total, mean, *rates)
        else:
            beta2 = 1 - float(formulas.ADAM_SQUARE_RATE)
            rate *= math.sqrt(1 - beta2**self.step) / (1 - momentum**self.step)
            square = self._remembered(f"square.{name}", weight)
            rates = map(np.float32, (rate, momentum, decay))
            primitives.adam_step(weight, total, mean, square, *rates)

    def _running_activity(self, h: States) -> Array:
        latest = h.values.mean(axis=0)
        activity = self.memory.setdefault("activity", latest)
        activity += 0.1 * (latest - activity)
        return activity

    def _remembered(self, name: str, like: Array) -> Array:
        if name not in self.memory:
            self.memory[name] = module_of(like).zeros_like(like)
        return self.memory[name]
