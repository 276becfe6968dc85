"""The largest learning rate that binary and Gaussian outputs bear (section 4.3)."""

from pydantic import PositiveInt

from gatedrbm.settings.sections import Experiment, StreamName, Training
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.models.factored import FactoredGatedRBM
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
        stream, (x, y) = inputs.stream(name), inputs.pairs(name, "validation")
        model = FactoredGatedRBM(
            **settings.training.recipe(),
            n_factors=settings.n_factors,
            n_mappings=settings.n_mappings,
            output=output,
            device=inputs.device,
            random_state=inputs.seed,
        )
        # Stable: training ends finite, with an error no worse than that of predicting the mean.
        for rate in RATES:
            model.learning_rate = rate
            try:
                model.fit_stream(stream)
            except DivergenceError:
                continue
            if model.unexplained(x, y) < 1.1:  # with room for noise
                largest[output] = rate
                break
        else:
            raise ValueError(f"No rate was stable on {name}. Lower training.initial_sd.")
        table.add("largest_rate", output, largest[output])
        inputs.progress(0.5)
    table.add("ratio", "binary", largest["binary"] / largest["gaussian"])
    return table
