"""The plain RBM against scikit-learn's, with 20 hidden units on binarised MNIST.

Both are scored by the exact log-likelihood. scikit-learn's rate and batch size, and the number of
updates that ours needs to match it, are chosen on the last 5,000 training images.
"""

import time
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.neural_network import BernoulliRBM

from benchmarks.timing import row
from gatedrbm import RBM
from gatedrbm.datasets import labelled
from gatedrbm.datasets.download import fetch
from gatedrbm.datasets.sources import SOURCES

N_HIDDEN, SEEDS = 20, (1, 2, 3)
RATES = {10: (0.003, 0.01, 0.03, 0.1), 100: (0.03, 0.1, 0.3)}  # by batch size


def rows(options: Namespace) -> Iterator[dict[str, Any]]:
    if options.cores != [1]:
        return
    data = labelled.mnist(*map(fetch, SOURCES["mnist"]))
    images, test = (
        (a > 0.5).reshape(len(a), -1).astype(np.float32) for a in (data.train, data.test)
    )
    train, validation = images[:-5000], images[-5000:]

    def run(model: Any, scored_on: np.ndarray) -> tuple[float, float]:
        started = time.perf_counter()
        model.fit(train)
        return time.perf_counter() - started, float(
            _ours(model, train).log_likelihood(scored_on).mean()
        )

    def theirs(batch: int, rate: float, seed: int) -> BernoulliRBM:
        return BernoulliRBM(N_HIDDEN, learning_rate=rate, batch_size=batch, random_state=seed)

    def ours(n_steps: int, seed: int) -> RBM:
        return RBM(n_hidden=N_HIDDEN, n_steps=n_steps, device="cpu", random_state=seed)

    scores = {
        (b, r): run(theirs(b, r, 0), validation)[1] for b, rates in RATES.items() for r in rates
    }
    best = max(scores, key=scores.__getitem__)
    enough = next(
        n for n in 500 * 2 ** np.arange(8) if run(ours(int(n), 0), validation)[1] > scores[best] + 1
    )
    entries = {
        "gatedrbm": (lambda seed: ours(int(enough), seed), f"{enough} updates"),
        "gatedrbm, default": (lambda seed: ours(RBM.n_steps, seed), f"{RBM.n_steps} updates"),
        "scikit-learn": (lambda seed: theirs(*best, seed), "batch {}, rate {}".format(*best)),
    }
    results = [
        {name: run(make(seed), test) for name, (make, _) in entries.items()} for seed in SEEDS
    ]
    for name, (_, setting) in entries.items():
        seconds, likelihoods = zip(*(result[name] for result in results), strict=True)
        note = f"{setting}; test log-likelihood {np.round(likelihoods, 1).tolist()}"
        yield row("20 hidden units on MNIST", name, list(seconds), note)


def _ours(model: Any, examples: np.ndarray) -> RBM:
    if isinstance(model, RBM):
        return model
    same = RBM(n_hidden=N_HIDDEN, centre=False, device="cpu").initialise(examples[:10])
    same.weights_["matrix"][...] = model.components_.T
    same.weights_["output_bias"][...] = model.intercept_visible_
    same.weights_["hidden_bias"][...] = model.intercept_hidden_
    return same
