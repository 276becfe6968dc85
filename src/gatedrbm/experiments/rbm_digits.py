"""RBMs on binarised digits: AIS against the exact log Z, samples, filters and denoising."""

from typing import Annotated

from pydantic import Field, PositiveInt
lazy import numpy as np

from gatedrbm.settings.sections import DatasetName, Experiment, Share
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.backend.random import Random
lazy from gatedrbm.models.rbm import RBM

N_SHOWN, N_TESTED = 16, 2000


class Settings(Experiment):
    dataset: DatasetName
    n_hidden_exact: Annotated[int, Field(ge=1, le=25)] = 20
    n_hidden: PositiveInt = 200
    n_steps: PositiveInt = 3000
    n_chains: Annotated[int, Field(ge=2)] = 100
    temperatures: Annotated[list[PositiveInt], Field(min_length=1)] = [2, 20, 200, 2000, 20000]
    noise: Share = 0.1  # of the pixels are flipped


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    table, data = Table(), inputs.dataset(settings.dataset)
    train, test = data.train > 0.5, (data.test[:N_TESTED] > 0.5).astype(np.float32)
    small, large = (
        RBM(
            n_hidden=n,
            n_steps=settings.n_steps,
            device=inputs.device,
            random_state=inputs.seed,
        ).fit(train)
        for n in (settings.n_hidden_exact, settings.n_hidden)
    )
    inputs.progress(0.5)

    exact, counts = small.log_partition(), sorted(settings.temperatures)
    table.add("log_likelihood", "exact", -small.free_energy(test).mean() - exact)
    gaps = []
    for count in counts:
        estimate = small.ais(settings.n_chains, count)
        gaps.append(abs(estimate.value - exact))
        table.add("ais_gap", "measured", gaps[-1], temperatures=count)
        table.add("ais_gap", "estimated", estimate.error, temperatures=count)
    table.add("ais_gap", "fewest", gaps[0])
    table.add("ais_gap", "most", gaps[-1])

    flips = Random(np, inputs.seed, "noise").random(test.shape) < settings.noise
    noisy = np.where(flips, 1 - test, test)
    cleaned = large.reconstruct(noisy)
    untrained = RBM(**large.get_params()).initialise(train[:N_TESTED])
    for method, images in (
        ("model", cleaned),
        ("untrained", untrained.reconstruct(noisy)),
        ("noisy", noisy),
    ):
        table.add("wrong_pixels", method, 100 * np.mean((images > 0.5) != test))
    table.arrays = {
        "filters": large.filters_[np.linalg.norm(large.filters_, axis=(1, 2)).argsort()[::-1]][
            : 2 * N_SHOWN
        ],
        "samples": large.reconstruct(large.sample(2 * N_SHOWN, n_gibbs=2000)),
        "denoising": np.concatenate([images[:N_SHOWN] for images in (test, noisy, cleaned)]),
    }
    return table
