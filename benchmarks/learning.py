"""The time to a held-out squared error of 1.0 on 13x13 shifts, over three seeds.

Each recipe runs with a constant rate, and the clock stops while the error is measured.
"""

import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from benchmarks.peers import Jax
from benchmarks.timing import row
from gatedrbm import FactoredGatedRBM, streams

GOAL, CHUNK, MOST_STEPS = 1.0, 100, 400_000
PAPER = {
    "optimiser": "sgd",
    "learning_rate": 0.01,
    "initial_sd": 0.01,
    "centre": False,
    "mean_field": False,
}
# The quickest recipe that was known before this project, and the quickest found for it.
KNOWN = {"learning_rate": 0.006, "initial_sd": 0.2}
TUNED = {
    "n_factors": 300,
    "n_mappings": 50,
    "batch_size": 200,
    "learning_rate": 0.015,
    "momentum": 0.7,
    "initial_sd": 0.07,
    "bias_sd": 1,
}


def rows(options: Namespace) -> Iterator[dict[str, Any]]:
    if options.cores != [1]:
        return
    entries: dict[str, Callable[[int], tuple[float, int]]] = {
        "gatedrbm": partial(_ours, TUNED),
        "gatedrbm, default rate": partial(_ours, {}),
        "gatedrbm, paper recipe": partial(_ours, PAPER),
    }
    if "jax" in options.peers:
        entries |= {"jax": partial(_jax, KNOWN), "jax, our recipe": partial(_jax, TUNED)}
    for name, entry in entries.items():
        seconds, steps = zip(
            *(entry(seed) for seed in range(1 if "paper" in name else 3)), strict=True
        )
        yield row("error 1.0 on 13x13 shifts", name, list(seconds), f"updates: {list(steps)}")


def _start(recipe: dict[str, Any], seed: int) -> tuple[FactoredGatedRBM, streams.Stream]:
    model = FactoredGatedRBM(
        **recipe, n_steps=MOST_STEPS, anneal=0, device="cpu", random_state=seed
    )
    return model, streams.random_dots("shift", random_state=seed)


def _ours(recipe: dict[str, Any], seed: int) -> tuple[float, int]:
    model, pairs = _start(recipe, seed)
    next(model.updates(pairs))
    updates = model.updates(pairs)
    return _to_goal(lambda: partial(list, islice(updates, CHUNK)), lambda: model, pairs)


def _jax(recipe: dict[str, Any], seed: int) -> tuple[float, int]:
    model, pairs = _start(recipe, seed)
    model.updates(pairs)
    peer = Jax(model, "cpu")

    def prepare() -> Callable[[], None]:
        xs, ys = (
            peer.place(a.reshape(CHUNK, model.batch_size, -1))
            for a in pairs.sample(CHUNK * model.batch_size)
        )
        return partial(peer.train, xs, ys)

    prepare()()  # compiles; these first updates are a gift
    return _to_goal(prepare, peer.as_model, pairs)


def _to_goal(
    prepare: Callable[[], Callable[[], object]],
    model: Callable[[], FactoredGatedRBM],
    pairs: streams.Stream,
) -> tuple[float, int]:
    test, spent = pairs.fixed("test", 500), 0.0
    for step in range(CHUNK, MOST_STEPS, CHUNK):
        train, started = prepare(), time.perf_counter()
        train()
        spent += time.perf_counter() - started
        if model().reconstruction_error(*test).mean() <= GOAL:
            return spent, step
    raise RuntimeError(f"No error of {GOAL} within {MOST_STEPS} updates.")
