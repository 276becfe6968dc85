"""The largest learning rate that binary and Gaussian outputs bear (section 4.3)."""

from bisect import bisect_left
from functools import partial

from pydantic import PositiveInt
lazy import numpy as np

from gatedrbm.settings.sections import Experiment, StreamName, Training
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.models.factored import FactoredGatedRBM
lazy from gatedrbm.streams.stream import Stream
lazy from gatedrbm.training.trainer import DivergenceError

RATES = [2 ** (-half / 2) for half in range(41)]  # from 1 down to a millionth


class Settings(Experiment):
    binary: StreamName
    gaussian: StreamName
    n_factors: PositiveInt
    n_mappings: PositiveInt
    training: Training


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    table, largest = Table(), {}
    for output in ("binary", "gaussian"):
        name = getattr(settings, output)
        stream, held_out = inputs.stream(name), inputs.pairs(name, "validation")
        model = FactoredGatedRBM(
            **settings.training.recipe(),
            n_factors=settings.n_factors,
            n_mappings=settings.n_mappings,
            output=output,
            device=inputs.device,
            random_state=inputs.seed,
        )
        first = bisect_left(RATES, True, key=partial(_is_stable, model, stream, held_out))
        if first == len(RATES):
            raise ValueError(f"No rate was stable on {name}. Lower training.initial_sd.")
        largest[output] = RATES[first]
        table.add("largest_rate", output, largest[output])
        inputs.progress(0.5)
    table.add("ratio", "binary", largest["binary"] / largest["gaussian"])
    return table


def _is_stable(
    model: FactoredGatedRBM, stream: Stream, held_out: tuple[np.ndarray, np.ndarray], rate: float
) -> bool:
    """Training ends finite, with an error no worse than that of predicting the mean."""
    try:
        model.set_params(learning_rate=rate).fit_stream(stream)
    except DivergenceError:
        return False
    return model.unexplained(*held_out) < 1.1  # with room for noise
