"""The mathematics that all three models share: given the input, each is an RBM over y and h."""

from abc import ABC, abstractmethod

from gatedrbm.backend.devices import Array
from gatedrbm.backend.primitives import column_gaps
from gatedrbm.backend.random import Random
from gatedrbm.backend.states import States
from gatedrbm.models.units import Binary, Units


class BoltzmannMachine[Input](ABC):
    """A model supplies its interaction term through three methods; the rest follows here.

    With the states centred, and I(x, y, h) linear in each of them, the energy is
    E(y, h; x) = -I(x, y, h) - h . hidden_bias + (the output units' own energy).
    """

    weights_: dict[str, Array]
    offsets_: dict[str, float | Array]  # "input", "output" and "hidden"; zero in the 2010 recipe

    @property
    @abstractmethod
    def units(self) -> Units:
        """The kind of output unit."""

    @abstractmethod
    def hidden_input(self, x: Input, y: States) -> Array:
        """dI/dh, (n, hidden units)."""

    @abstractmethod
    def output_input(self, x: Input, h: States) -> Array:
        """dI/dy, (n, outputs)."""

    @abstractmethod
    def interaction_gradient(
        self, x: Input, y: States, h: States, model_y: States, model_h: States
    ) -> dict[str, Array]:
        """dI/dweights at (y, h) less that at (model_y, model_h), summed over the batch."""

    def states(self, layer: str, values: Array) -> States:
        return States(values, self.offsets_[layer])

    def hidden_means(self, x: Input, y: States) -> States:
        """p(h | x, y), equations 6 and 7."""
        means = Binary.mean(self.hidden_input(x, y), self.weights_["hidden_bias"])
        return States(means, self.offsets_["hidden"], may_be_sparse=False)

    def output_means(self, x: Input, h: States) -> States:
        """The mean of p(y | x, h), equations 4 and 5."""
        means = self.units.mean(self.output_input(x, h), self.weights_["output_bias"])
        return States(means, self.offsets_["output"], may_be_sparse=False)

    def sample_hidden(self, h: States, random: Random) -> States:
        return self.states("hidden", Binary.sample(h.values, random))

    def sample_outputs(self, y: States, random: Random) -> States:
        return self.states("output", self.units.sample(y.values, random))

    def gibbs(self, x: Input, y: States, n_gibbs: int, random: Random) -> States:
        """Alternate between the two conditionals (section 3.1)."""
        for _ in range(n_gibbs):
            h = self.sample_hidden(self.hidden_means(x, y), random)
            y = self.sample_outputs(self.output_means(x, h), random)
        return y

    def free_energies(self, x: Input, y: States) -> Array:
        """-log of the sum over h of exp(-E), so that p(y | x) is exp(-F) / Z(x) (equation 2)."""
        w = self.weights_
        summed = Binary.log_sum(self.hidden_input(x, y), w["hidden_bias"], self.offsets_["hidden"])
        return self.units.energy(y.values, w["output_bias"]) - summed

    def hidden_free_energies(self, x: Input, h: States) -> Array:
        """The same with the layers exchanged: -log of the sum over y of exp(-E)."""
        w, drive = self.weights_, self.output_input(x, h)
        summed = self.units.log_sum(drive, w["output_bias"], self.offsets_["output"])
        return Binary.energy(h.values, w["hidden_bias"]) - summed

    def energies(self, x: Input, y: States, h: States) -> Array:
        """E(y, h; x), equations 1 and 9."""
        w = self.weights_
        own = self.units.energy(y.values, w["output_bias"]) + Binary.energy(
            h.values, w["hidden_bias"]
        )
        return own - (self.hidden_input(x, y) * h.centred).sum(axis=1)

    def likelihood_gradient(self, x: Input, y: States, h: States) -> dict[str, Array]:
        """Equation 12 with its second term summed exactly, for models whose size allows it."""
        raise NotImplementedError

    def gradient(
        self, x: Input, y: States, h: States, model_y: States, model_h: States
    ) -> dict[str, Array]:
        """Equation 12: -dE/dweights under the data less that under the model."""
        return self.interaction_gradient(x, y, h, model_y, model_h) | {
            "output_bias": column_gaps(y.values, model_y.values),
            "hidden_bias": column_gaps(h.values, model_h.values),
        }
