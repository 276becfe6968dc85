"""The factored gated RBM (section 3, equations 8-15)."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gatedrbm.backend.devices import Array, to_host
from gatedrbm.backend.products import by_rows, product
from gatedrbm.backend.states import States
from gatedrbm.models.conditional import ConditionalRBM
from gatedrbm.models.units import Binary


@dataclass(kw_only=True, eq=False)
class FactoredGatedRBM(ConditionalRBM):
    """A gated RBM whose three-way weights are a sum of `n_factors` outer products.

    Each factor has a filter on the input, one on the output and one on the `n_mappings` mapping
    units, and multiplies their three responses (equation 9). The other settings are described
    in `Recipe` and `Estimator`.

    `n_static` further factors see no input. They are the second-order biases of section 6, which
    link outputs to mapping units directly.
    """

    n_factors: int = 200
    n_static: int = 0

    def check(self) -> None:
        super().check()
        self._require_count("n_factors")
        self._require_count("n_static", least=0)

    def weight_shapes(self, n_pixels: int) -> dict[str, tuple[int, ...]]:
        return {
            "input": (n_pixels, self.n_factors),  # w^x
            "output": (n_pixels, self.n_factors + self.n_static),  # w^y
            "hidden": (self.n_mappings, self.n_factors + self.n_static),  # w^h
            "output_bias": (n_pixels,),
            "hidden_bias": (self.n_mappings,),
        }

    def input_responses(self, x: States) -> Array:
        """(n, factors). That of a static factor is always 1."""
        responses = x.responses(self.weights_["input"])
        if self.n_static == 0:
            return responses
        ones = self.xp.ones((len(x), self.n_static), responses.dtype)
        return self.xp.concatenate([responses, ones], axis=1)

    def hidden_input(self, x: States, y: States) -> Array:
        """Equation 10."""
        w = self.weights_
        return product(self.input_responses(x) * y.responses(w["output"]), w["hidden"].T)

    def output_input(self, x: States, h: States) -> Array:
        """Equation 11, whose last sum the paper misprints: it runs over the mapping units."""
        w = self.weights_
        return product(self.input_responses(x) * h.responses(w["hidden"]), w["output"].T)

    def interaction_gradient(
        self, x: States, y: States, h: States, model_y: States, model_h: States
    ) -> dict[str, Array]:
        """Equations 13-15: each filter learns from the product of the other two responses."""
        w = self.weights_
        fx = self.input_responses(x)  # every response is (n, factors)
        fy, model_fy = y.responses(w["output"]), model_y.responses(w["output"])
        fh, model_fh = h.responses(w["hidden"]), model_h.responses(w["hidden"])
        minus_fx, gap = -fx, fy * fh - model_fy * model_fh
        return {
            "hidden": model_h.correlate(minus_fx * model_fy, onto=h.correlate(fx * fy)),  # 13
            "output": model_y.correlate(minus_fx * model_fh, onto=y.correlate(fx * fh)),  # 14
            "input": x.correlate(gap[:, : self.n_factors] if self.n_static else gap),  # 15
        }

    @property
    def input_filters_(self) -> np.ndarray:
        """(n_factors, *image shape)."""
        return to_host(self.weights_["input"]).T.reshape(-1, *self.image_shape_)

    @property
    def output_filters_(self) -> np.ndarray:
        """(n_factors, *image shape)."""
        return to_host(self.weights_["output"]).T.reshape(-1, *self.image_shape_)[: self.n_factors]

    def matches(self, x: Array, y: Array) -> np.ndarray:
        """What the mapping units see: the product of each factor's two responses, (n, factors)."""

        def match(x: Array, y: Array) -> Array:
            inputs, outputs = self._clamp(self._rows(x), self._rows(y))
            return self.input_responses(inputs) * outputs.responses(self.weights_["output"])

        return self._blockwise(match, *self._checked_pairs(x, y))

    @property
    def _is_traceable(self) -> bool:
        is_plain = self.method == "cd" and not (self.n_static or self.sparsity)
        return is_plain and self.n_gibbs <= 40 and (self.mean_field or self.output == "binary")

    def _natural_sd(self, total_variance: float) -> float:
        return 0.5 / math.sqrt(total_variance)  # filter responses start with a spread of 0.5

    def _pairwise(self, a: Array) -> tuple[Array, Callable[[Array, Array], Array]]:
        # Equations 10 and 11, from filter responses that are computed once an image, not a pair.
        w = self.weights_
        to_hidden, to_outputs = by_rows(w["hidden"].T), by_rows(w["output"].T)

        def errors_from(fx: Array, targets: Array) -> Array:
            n, m, n_factors = fx.shape
            fy = self.states("output", targets).responses(w["output"])
            drive = product((fx * fy[:, None]).reshape(n * m, n_factors), to_hidden)
            h = Binary.mean(drive, w["hidden_bias"]) - self.offsets_["hidden"]
            gains = product(h, w["hidden"])
            gains *= fx.reshape(n * m, n_factors)
            drive = product(gains, to_outputs).reshape(n, m, -1)
            return self.units.error(drive, w["output_bias"], targets) * self.scale_**2

        blocks = (self._inputs(a[start : start + 1000]) for start in range(0, len(a), 1000))
        return self.xp.concatenate([self.input_responses(x) for x in blocks]), errors_from
