"""The time of one CD-1 update. Ours includes making the dots; the peers' pairs are free."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from benchmarks.peers import PEERS
from benchmarks.timing import race
from gatedrbm import FactoredGatedRBM, streams
from gatedrbm.backend.devices import to_host

# pattern, side, factors, mappings, batch
CASES = [
    ("dots", 8, 200, 100, 100),
    ("dots", 13, 200, 100, 100),
    ("dots", 20, 200, 100, 100),
    ("dots", 28, 200, 100, 100),
    ("dots", 40, 400, 200, 100),
    ("dots", 64, 400, 200, 100),
    ("dots", 13, 200, 100, 20),
    ("dots", 28, 200, 100, 1000),
    ("dense", 13, 200, 100, 100),
    ("dense", 28, 200, 100, 100),
    ("dense", 40, 400, 200, 100),
]
WORK_A_REPEAT = 1e10  # multiply-adds
N_PROOF_ROUNDS = 20  # of 100 updates, on the first case


def rows(options: Namespace) -> Iterator[dict[str, Any]]:
    for case in CASES:
        name = "{} {side}x{side}, {} factors, {} mappings, batch {}".format(
            case[0], *case[2:], side=case[1]
        )
        if options.only in name:
            yield from _case(name, options, *case)


def _case(
    name: str,
    options: Namespace,
    pattern: str,
    side: int,
    n_factors: int,
    n_mappings: int,
    batch: int,
) -> Iterator[dict[str, Any]]:
    work = 7 * batch * n_factors * (side**2 + n_mappings)
    n = 200 if options.device == "gpu" else int(np.clip(WORK_A_REPEAT / work, 10, 200))
    make = streams.random_dots if pattern == "dots" else partial(streams.random_blobs, steepness=2)
    pairs = make("shift", (side, side), random_state=0)
    xs, ys = (images.reshape(n, batch, -1) for images in pairs.sample(n * batch))
    source = pairs if pattern == "dots" else _Ready(xs, ys, side)

    def fresh() -> tuple[FactoredGatedRBM, Iterator[int]]:
        model = FactoredGatedRBM(
            n_factors=n_factors, n_mappings=n_mappings, batch_size=batch, n_steps=10**9, anneal=0,
            device=options.device, random_state=0,
        )  # fmt: skip
        return model, model.updates(source)

    contestants: dict[str, Callable[[], object]] = {}
    trained: dict[str, Callable[[], FactoredGatedRBM]] = {}
    model, updates = fresh()
    contestants["gatedrbm"], trained["gatedrbm"] = (
        partial(_advance, model, updates, n),
        lambda: model,
    )
    for label in options.peers:
        peer = PEERS[label](fresh()[0], options.device)
        contestants[label], trained[label] = (
            partial(peer.train, peer.place(xs), peer.place(ys)),
            peer.as_model,
        )
    if options.device == "cpu":
        contestants["floor"] = _floor(n, batch, side**2, n_factors, n_mappings)

    timed = list(race(name, contestants, per=n))
    # Large cases take minutes to leave their plateau, so the smallest carries the proof.
    is_proof, test = (pattern, side) == CASES[0][:2], pairs.fixed("test", 200)
    for row in timed:
        if (label := row["contestant"]) in trained:
            for _ in range(N_PROOF_ROUNDS * 100 // n if is_proof else 0):
                contestants[label]()
            share = trained[label]().unexplained(*test)
            if not share < (0.2 if is_proof else 1.05):
                raise RuntimeError(f"{label} did not learn {name}: {share:.0%} unexplained.")
            row["note"] = f"{share:.0%} unexplained"
        yield row


def _advance(model: FactoredGatedRBM, updates: Iterator[int], n: int) -> None:
    for _ in islice(updates, n):
        pass
    to_host(model.weights_["hidden_bias"])  # waits for a GPU


class _Ready(streams.Stream):
    """Dense patches that are already in memory, as the peers' are."""

    def __init__(self, xs: np.ndarray, ys: np.ndarray, side: int) -> None:
        super().__init__((side, side), 0)
        self.pairs = {np: np.stack([xs, ys]).reshape(2, *xs.shape[:2], side, side)}

    def draw(self, n: int, random: Any) -> tuple[Any, Any]:
        x, y = self.pairs[np].reshape(2, -1, *self.shape)[:, :n]
        return x, y

    def batch(self, index: Any, size: int, xp: Any = np) -> tuple[Any, Any]:
        if xp not in self.pairs:
            self.pairs[xp] = xp.asarray(self.pairs[np])
        x, y = self.pairs[xp][:, int(index) % self.pairs[np].shape[1]]
        return x, y


def _floor(
    n: int, batch: int, n_pixels: int, n_factors: int, n_mappings: int
) -> Callable[[], None]:
    """The update's fourteen dense products by BLAS, and nothing else."""
    rng = np.random.default_rng(0)
    gains, products = rng.random((batch, n_factors), np.float32), []
    for units, n_forward, n_back, n_gradient in (n_pixels, 3, 1, 3), (n_mappings, 3, 2, 2):
        states, weights = (rng.random(s, np.float32) for s in ((batch, units), (units, n_factors)))
        products += [(states, weights, gains.copy())] * n_forward
        products += [(gains, weights.T, states.copy())] * n_back
        products += [(states.T, gains, weights.copy())] * n_gradient

    def multiply() -> None:
        for left, right, out in products * n:
            np.matmul(left, right, out=out)

    return multiply
