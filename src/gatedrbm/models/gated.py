"""The unfactored gated RBM (section 2, equations 1-7)."""

from __future__ import annotations

from dataclasses import dataclass

from gatedrbm.backend.devices import Array
from gatedrbm.backend.states import States
from gatedrbm.models.conditional import ConditionalRBM

MODULATED_VALUES = 2**25  # how many modulated weights a block of examples may hold


@dataclass(kw_only=True, eq=False)
class GatedRBM(ConditionalRBM):
    """A gated RBM with one weight for every triple of input, output and mapping unit.

    It is written as the modulated RBM of Figure 1: each input sets the weights of an ordinary
    RBM. That is the one costly product, so both conditionals share it.
    """

    def weight_shapes(self, n_pixels: int) -> dict[str, tuple[int, ...]]:
        return {
            "tensor": (n_pixels, n_pixels, self.n_mappings),  # w_ijk
            "output_bias": (n_pixels,),
            "hidden_bias": (self.n_mappings,),
        }

    def modulated_weights(self, x: States) -> Array:
        """The sum over i of x_i w_ijk, (n, outputs, mappings)."""
        tensor = self.weights_["tensor"]
        return x.responses(tensor.reshape(len(tensor), -1)).reshape(len(x), *tensor.shape[1:])

    def hidden_input(self, x: States, y: States) -> Array:
        """The exponent of equation 7."""
        return (y.centred[:, None, :] @ self.modulated_weights(x))[:, 0, :]

    def output_input(self, x: States, h: States) -> Array:
        """The exponent of equation 5."""
        return (self.modulated_weights(x) @ h.centred[:, :, None])[:, :, 0]

    def interaction_gradient(
        self, x: States, y: States, h: States, model_y: States, model_h: States
    ) -> dict[str, Array]:
        """x_i (y_j h_k under the data, less under the model), from equation 1."""
        outputs = self.xp.stack([y.centred, -model_y.centred], axis=2)  # (n, outputs, 2)
        mappings = self.xp.stack([h.centred, model_h.centred], axis=1)  # (n, 2, mappings)
        total = x.correlate((outputs @ mappings).reshape(len(x), -1))
        return {"tensor": total.reshape(self.weights_["tensor"].shape)}

    def _natural_sd(self, total_variance: float) -> float:
        return 1 / total_variance  # the mapping units' inputs start with a spread of 1

    @property
    def _block(self) -> int:
        return max(1, MODULATED_VALUES // self.weights_["tensor"][0].size)
