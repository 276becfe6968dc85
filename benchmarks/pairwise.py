"""`pairwise_distance` over all pairs of two sets. Peers share filter responses too."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks.peers import PEERS
from benchmarks.timing import race
from gatedrbm import FactoredGatedRBM, streams

CASES = [(16, 1000, 128), (28, 1000, 64), (32, 200, 200)]  # side, sources, targets


def rows(options: Namespace) -> Iterator[dict[str, Any]]:
    for side, n_sources, n_targets in CASES:
        pairs = streams.random_blobs("rotation", (side, side), random_state=0)
        model = FactoredGatedRBM(n_steps=100, device=options.device, random_state=0).fit_stream(
            pairs
        )
        a, b = pairs.sample(n_sources)[0], pairs.sample(n_targets)[1]
        contestants = {"gatedrbm": partial(model.pairwise_distance, a, b)}
        # Blocks that fit the cache suit a CPU, and large ones a GPU.
        block = n_targets // 2 if options.device == "gpu" else max(1, 1000 // n_sources)
        for name in options.peers:
            contestants[name] = partial(PEERS[name](model, options.device).distances, a, b, block)
            np.testing.assert_allclose(contestants[name](), contestants["gatedrbm"](), rtol=1e-3)
        yield from race(f"{side}x{side}, {n_sources} by {n_targets}", contestants)
