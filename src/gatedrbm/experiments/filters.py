"""What the filters look like, and how well they rebuild held-out pairs (sections 4.1, 4.3)."""

from pydantic import PositiveInt
lazy import numpy as np

from gatedrbm.settings.sections import Experiment, ModelName
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.pictures import strongest
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.experiments.tools import spectra

UNUSED_BELOW = 0.1  # of the largest filter's norm


class Settings(Experiment):
    models: list[ModelName]
    largest: PositiveInt | None = None  # measure only this many of the strongest factors


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    table = Table()
    fourier: dict[str, list[float]] = {"model": [], "untrained": []}
    for done, name in enumerate(settings.models, start=1):
        test, validation = (
            inputs.pairs(inputs.stream_of(name), split) for split in ("test", "validation")
        )
        for method, model in inputs.with_control(name).items():
            banks = model.input_filters_, model.output_filters_
            chosen = strongest(*banks, settings.largest or model.n_factors)
            norms = np.sqrt(spectra.energies(banks[0]))
            shares = describe(banks[0][chosen], banks[1][chosen]) | {
                "unexplained": model.unexplained(*test),
                "validation_unexplained": model.unexplained(*validation),
                "active": np.mean(model.infer(*test) > 0.5),
                "unused": np.mean(norms < UNUSED_BELOW * norms.max()),
            }
            for measure, share in shares.items():
                table.add(f"{name}.{measure}", method, 100 * share)
            fourier[method].append(100 * shares["fourier"])
        inputs.progress(done / len(settings.models))
    for method, values in fourier.items():
        table.add("lowest.fourier", method, min(values))
    return table


def describe(inputs: np.ndarray, outputs: np.ndarray) -> dict[str, float]:
    """Shares from 0 to 1; `spectra` defines each."""
    both = np.concatenate([inputs, outputs])
    gratings = spectra.best_gratings(inputs), spectra.best_gratings(outputs)
    agree, quadrature = spectra.compare(*gratings)
    # Noise has a best-fitting grating too, so only filters that mostly are one can be partners.
    partnered = [
        (spectra.compare(bank, bank)[1] & (bank.share > 0.5)).any(axis=1) & (bank.share > 0.5)
        for bank in gratings
    ]
    angular = spectra.angular_shares(both)
    return {
        "fourier": np.median([bank.share for bank in gratings]),
        "phase": agree.diagonal().mean(),
        "quadrature": quadrature.diagonal().mean(),
        "partners": np.mean(partnered),
        "coverage": spectra.coverage(gratings[0], inputs.shape[1:]),
        "harmonic": np.median(angular.max(axis=1)),
        "concentric": np.median(angular[:, 0]),
        "radial": np.median(spectra.radial_share(both)),
        "rescaled": np.median(spectra.rescaled_correlation(inputs, outputs)),
        "eigenspace": np.median(spectra.eigenspace_share(both)),
        "locality": np.median(spectra.locality(both)),
        "halves": np.median(spectra.stronger_half(both)),
    }
