"""The settings of training. Free of NumPy, so that settings files are checked in an instant."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import ClassVar, Literal


@dataclass(kw_only=True, eq=False)
class Recipe:
    """How a model is trained. The defaults are the fast recipe.

    The 2010 recipe is `optimiser="sgd", learning_rate=0.01, initial_sd=0.01, centre=False,
    mean_field=False, anneal=0`, with some thirty times as many steps.

    Attributes:
        n_steps: Number of updates.
        batch_size: Examples in an update.
        method: "cd" for contrastive divergence; "autoencoder" for gradient descent on the
            reconstruction; and for the plain RBM, "pcd" (persistent CD) or "exact".
        optimiser: "adam", or "sgd" with momentum.
        learning_rate: None chooses one from the size and variance of the images.
        anneal: The last share of the updates, over which the rate falls to zero.
        momentum: SGD's momentum, or Adam's beta1.
        weight_decay: L2 penalty on the weights, and not on the biases.
        initial_sd: Spread of the initial weights. None chooses it like the rate.
        bias_sd: Spread of the initial hidden biases. Unequal ones help large images to start.
        centre: Subtract their means from the states before they interact.
        n_gibbs: The k of CD-k.
        mean_field: Reconstruct the outputs as means instead of samples.
        sparsity: The activity to which the hidden biases are steered, if any.
    """

    METHODS: ClassVar[tuple[str, ...]] = "cd", "autoencoder", "pcd", "exact"

    n_steps: int = 8000
    batch_size: int = 100
    method: Literal["cd", "autoencoder", "pcd", "exact"] = "cd"
    optimiser: Literal["adam", "sgd"] = "adam"
    learning_rate: float | None = None
    anneal: float = 0.5
    momentum: float = 0.9
    weight_decay: float = 0.0
    initial_sd: float | None = None
    bias_sd: float = 0.0
    centre: bool = True
    n_gibbs: int = 1
    mean_field: bool = True
    sparsity: float | None = None

    def check(self) -> None:
        """Raise ValueError for the first setting that is out of range."""
        self._require_count("n_steps", least=0)
        self._require_count("batch_size", "n_gibbs")
        self._require_choice("method", *self.METHODS)
        self._require_choice("optimiser", "adam", "sgd")
        self._require_choice("centre", True, False)
        self._require_choice("mean_field", True, False)
        self._require_number("anneal", 0, 1, "[]")
        self._require_number("momentum", 0, 1, "[)")
        self._require_number("weight_decay", 0, math.inf, "[)")
        self._require_number("bias_sd", 0, math.inf, "[)")
        for name, high in ("learning_rate", math.inf), ("initial_sd", math.inf), ("sparsity", 1):
            if getattr(self, name) is not None:
                self._require_number(name, 0, high, "()")

    def rate_factor(self, step: int) -> float:
        """The share of the learning rate that update number `step` (from 0) uses."""
        if self.anneal == 0:
            return 1.0
        return min(1.0, (self.n_steps - step) / (self.anneal * self.n_steps))

    def _require_count(self, *names: str, least: int = 1) -> None:
        for name in names:
            value = getattr(self, name)
            if not isinstance(value, Integral) or isinstance(value, bool) or value < least:
                raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}.")

    def _require_choice(self, name: str, *choices: object) -> None:
        if (value := getattr(self, name)) not in choices:
            raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")

    def _require_number(self, name: str, low: float, high: float, ends: str) -> None:
        value = getattr(self, name)
        closed = [end for end, bracket in zip((low, high), ends, strict=True) if bracket in "[]"]
        if not isinstance(value, Real) or not (low < float(value) < high or value in closed):
            raise ValueError(f"{name} must lie in {ends[0]}{low}, {high}{ends[1]}, not {value!r}.")
