"""Contrastive divergence (section 3.2): the gradient estimate that trains every model."""

from typing import Protocol

from gatedrbm.backend.devices import Array
from gatedrbm.backend.random import Random
from gatedrbm.backend.states import States


class Machine[Input](Protocol):
    """Given its input, every model is an RBM over outputs y and hidden units h."""

    weights_: dict[str, Array]

    def hidden_means(self, x: Input, y: States) -> States: ...
    def output_means(self, x: Input, h: States) -> States: ...
    def sample_hidden(self, h: States, random: Random) -> States: ...
    def sample_outputs(self, y: States, random: Random) -> States: ...
    def gradient(
        self, x: Input, y: States, h: States, model_y: States, model_h: States
    ) -> dict[str, Array]: ...


def contrastive_divergence[Input](
    machine: Machine[Input], x: Input, y: States, random: Random, n_gibbs: int, mean_field: bool
) -> tuple[dict[str, Array], States]:
    """Equation 12 summed over a batch, its second term from a short chain that starts at the data.

    Returns the gradient of the log-likelihood and p(h | x, y).
    """
    h = model_h = machine.hidden_means(x, y)
    for _ in range(n_gibbs):
        # Samples of h drive the chain; the statistics use its probabilities, which are less noisy.
        model_y = machine.output_means(x, machine.sample_hidden(model_h, random))
        if not mean_field:
            model_y = machine.sample_outputs(model_y, random)
        model_h = machine.hidden_means(x, model_y)
    return machine.gradient(x, y, h, model_y, model_h), h
