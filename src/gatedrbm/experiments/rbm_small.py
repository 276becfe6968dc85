"""Sampling and learning in an RBM small enough to know exactly: bars and stripes, 3x3."""

from itertools import product

from pydantic import PositiveInt
lazy import numpy as np

from gatedrbm.settings.sections import Experiment
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.backend.random import Random
lazy from gatedrbm.models.rbm import RBM
lazy from gatedrbm.training.divergence import contrastive_divergence

SIDE = 3
LENGTHS = [2**power for power in range(9)]  # of the Gibbs chains


class Settings(Experiment):
    n_hidden: PositiveInt = 8
    n_steps: PositiveInt = 1000
    n_chains: PositiveInt = 50000


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    table, data = Table(), bars_and_stripes()
    shared = {"n_hidden": settings.n_hidden, "device": "cpu", "random_state": inputs.seed}
    examples = np.tile(data, (7, 1))
    for method in "exact", "pcd", "cd":
        model = RBM(learning_rate=0.02, mean_field=False).set_params(method=method, **shared)
        for stage in range(20):
            for _ in range(-(-settings.n_steps // 20)):
                model.partial_fit(examples)
            likelihood = model.log_likelihood(data).mean()
            table.add("log_likelihood", method, likelihood, step=model.trainer_.step)
            if (method, stage) == ("exact", 3):
                # Part-way, its distribution is far from independent, yet its chains still mix.
                _converge(table, model, data, settings.n_chains, Random(np, inputs.seed, "chains"))
        table.add("log_likelihood", method, likelihood)
    table.add("log_likelihood", "best", -np.log(len(data)))
    return table


def bars_and_stripes() -> np.ndarray:
    rows = np.repeat(_every_state(SIDE)[:, :, None], SIDE, axis=2)
    return np.unique(np.concatenate([rows, rows.mT]).reshape(-1, SIDE**2), axis=0)


def _every_state(n_units: int) -> np.ndarray:
    return np.array(list(product((0, 1), repeat=n_units)), np.float32)


def _converge(table: Table, model: RBM, data: np.ndarray, n_chains: int, random: Random) -> None:
    """How the samples and the CD-k gradient approach the exact ones as the chains grow."""
    truth = np.exp(model.log_likelihood(_every_state(SIDE**2)).astype(np.float64))
    truth /= truth.sum()

    def total_variation(codes: np.ndarray) -> float:
        return abs(np.bincount(codes, minlength=len(truth)) / len(codes) - truth).sum() / 2

    # On its own data a good model's gradient is nearly zero, and would drown in sampling noise.
    data = data[: len(data) // 2]
    exact = np.concatenate([part.ravel() for part in model.exact_gradient(data).values()])
    starts = model.states("output", np.tile(data, (-(-n_chains // len(data)), 1)))
    chains, done = model.states("output", np.zeros((n_chains, SIDE**2), np.float32)), 0
    for length in LENGTHS:
        chains, done = model.gibbs(None, chains, length - done, random), length
        distance = total_variation((chains.values @ 2 ** np.arange(SIDE**2)[::-1]).astype(int))
        table.add("total_variation", "gibbs", distance, length=length)
        parts, _ = contrastive_divergence(model, None, starts, random, length, mean_field=False)
        estimate = np.concatenate([parts[name].ravel() for name in model.weights_]) / len(starts)
        error = 100 * np.linalg.norm(estimate - exact) / np.linalg.norm(exact)
        table.add("gradient_error", "cd", error, length=length)
        if length in (LENGTHS[0], LENGTHS[-1]):
            method = "one_step" if length == 1 else "long_chain"
            table.add("total_variation", method, distance)
            table.add("gradient_error", method, error)
    # Even exact samples miss the distribution by this much, being finitely many.
    direct = random.on_host().choice(len(truth), n_chains, p=truth)
    table.add("total_variation", "direct", total_variation(direct))
