"""The gradients by which a model can be trained. Each is summed over a batch, points uphill, and
comes with p(h | x, y)."""

from typing import Protocol

from gatedrbm.backend.devices import Array
from gatedrbm.backend.random import Random
from gatedrbm.backend.states import States

type Gradient = dict[str, Array]


class Machine[Input](Protocol):
    """Given its input, every model is an RBM over outputs y and hidden units h."""

    weights_: dict[str, Array]

    def states(self, layer: str, values: Array) -> States: ...
    def hidden_input(self, x: Input, y: States) -> Array: ...
    def hidden_means(self, x: Input, y: States) -> States: ...
    def output_means(self, x: Input, h: States) -> States: ...
    def sample_hidden(self, h: States, random: Random) -> States: ...
    def sample_outputs(self, y: States, random: Random) -> States: ...
    def likelihood_gradient(self, x: Input, y: States, h: States) -> Gradient: ...
    def gradient(
        self, x: Input, y: States, h: States, model_y: States, model_h: States
    ) -> Gradient: ...
    def interaction_gradient(
        self, x: Input, y: States, h: States, model_y: States, model_h: States
    ) -> Gradient: ...


def contrastive_divergence[Input](
    machine: Machine[Input],
    x: Input,
    y: States,
    random: Random,
    n_gibbs: int,
    mean_field: bool,
    chains: Array = None,
) -> tuple[Gradient, States]:
    """Equation 12, its second term from a short chain that starts at the data (section 3.2).

    Given `chains`, it starts from those outputs instead and moves them on: persistent CD.
    """
    h = machine.hidden_means(x, y)
    model_h = h if chains is None else machine.hidden_means(x, machine.states("output", chains))
    for _ in range(n_gibbs):
        # Samples of h drive the chain; the statistics use its probabilities, which are less noisy.
        model_y = machine.output_means(x, machine.sample_hidden(model_h, random))
        if not mean_field or chains is not None:
            model_y = machine.sample_outputs(model_y, random)
        model_h = machine.hidden_means(x, model_y)
    if chains is not None:
        chains[...] = model_y.values
    return machine.gradient(x, y, h, model_y, model_h), h


def autoencoder[Input](machine: Machine[Input], x: Input, y: States) -> tuple[Gradient, States]:
    """Back-propagation through inference and reconstruction, with no sampling (section 6).

    The loss is cross-entropy for binary outputs, and half the squared error for Gaussian ones.
    """
    h = machine.hidden_means(x, y)
    residual = States(y.values - machine.output_means(x, h).values, 0.0)
    blame = machine.hidden_input(x, residual) * h.values * (1 - h.values)
    # The interaction is linear in each layer, so the decoder's part is its gradient at
    # (residual, h), and the encoder's that at (y, blame).
    gradient = machine.interaction_gradient(x, residual, h, y, States(-blame, 0.0))
    biases = {"output_bias": residual.values.sum(axis=0), "hidden_bias": blame.sum(axis=0)}
    return gradient | biases, h
