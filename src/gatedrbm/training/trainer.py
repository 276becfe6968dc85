"""Turning gradient estimates into updates."""

import math
from collections.abc import Callable

import numpy as np

from gatedrbm.backend import formulas, primitives
from gatedrbm.backend.devices import Array, module_of, on_gpu
from gatedrbm.backend.graphs import varying
from gatedrbm.backend.random import Random
from gatedrbm.backend.states import States
from gatedrbm.training.divergence import Gradient, Machine, autoencoder, contrastive_divergence
from gatedrbm.training.recipe import Recipe

CHECK_EVERY = 50, 1000  # updates, on the CPU and on the GPU, for which the host has to wait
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

    def update[Input](self, machine: Machine[Input], x: Input, y: States) -> None:
        """One update at the full learning rate."""
        self.apply(machine, x, y, self.step, lambda step: 1.0)
        self.count(machine)

    def apply[Input](
        self,
        machine: Machine[Input],
        x: Input,
        y: States,
        step: int,
        schedule: Callable[[int], float],
    ) -> None:
        """All that update number `step` does on the device."""
        recipe = self.recipe
        with np.errstate(over="ignore", invalid="ignore"):  # `check` reports these
            gradient, h = self._estimate(machine, x, y, step)
        if recipe.sparsity is not None:
            gradient["hidden_bias"] += len(h) * (recipe.sparsity - self._running_activity(h))
        n = len(y)
        rate = varying(lambda step: schedule(step) * self._rate(step, n), step, np.float32)
        momentum = float(recipe.momentum)
        for name, weight in machine.weights_.items():
            decay = 0.0 if name.endswith("bias") else float(recipe.weight_decay * n)
            mean = self._remembered(f"mean.{name}", weight)
            if recipe.optimiser == "sgd":
                primitives.momentum_step(weight, gradient[name], mean, rate, momentum, decay)
            else:
                square = self._remembered(f"square.{name}", weight)
                primitives.adam_step(weight, gradient[name], mean, square, rate, momentum, decay)

    def count[Input](self, machine: Machine[Input]) -> None:
        self.step += 1
        if self.step % CHECK_EVERY[on_gpu(machine.weights_["hidden_bias"])] == 0:
            self.check(machine)

    def check[Input](self, machine: Machine[Input]) -> None:
        if not all(abs(weight).max() < LARGEST_WEIGHT for weight in machine.weights_.values()):
            raise DivergenceError(
                f"Training diverged within {self.step} updates. "
                f"Lower learning_rate, which is {self.learning_rate:g}."
            )

    def _estimate[Input](
        self, machine: Machine[Input], x: Input, y: States, step: int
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
        random = Random(xp, self.seed, "gibbs", step=step)
        return contrastive_divergence(
            machine, x, y, random, recipe.n_gibbs, recipe.mean_field, chains
        )

    def _rate(self, step: int, n_examples: int) -> float:
        """Gradients are sums. SGD's rate makes them means, and Adam's holds its bias correction."""
        if self.recipe.optimiser == "sgd":
            return float(self.learning_rate) / n_examples
        beta1, beta2 = float(self.recipe.momentum), 1 - float(formulas.ADAM_SQUARE_RATE)
        return (
            float(self.learning_rate)
            * math.sqrt(1 - beta2 ** (step + 1))
            / (1 - beta1 ** (step + 1))
        )

    def _running_activity(self, h: States) -> Array:
        latest = h.values.mean(axis=0)
        activity = self.memory.setdefault("activity", latest)
        activity += 0.1 * (latest - activity)
        return activity

    def _remembered(self, name: str, like: Array) -> Array:
        if name not in self.memory:
            self.memory[name] = module_of(like).zeros_like(like)
        return self.memory[name]
