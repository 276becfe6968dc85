"""Everything else that users call, at the usual size and at ten times it."""

import io
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks.timing import race
from gatedrbm import FactoredGatedRBM, MetricNeighbours, plot_filters, streams
from gatedrbm.datasets.download import fetch
from gatedrbm.datasets.sources import SOURCES
from gatedrbm.datasets.video import read_clip
from gatedrbm.experiments.tools import knn
from gatedrbm.streams.video import prepared

SHAPE = 28, 28


def rows(options: Namespace) -> Iterator[dict[str, Any]]:
    if options.cores != [1]:
        return
    blobs = streams.random_blobs("shift", SHAPE, random_state=0)
    model = FactoredGatedRBM(n_steps=100, device="cpu", random_state=0).fit_stream(blobs)
    x, y = blobs.sample(10000)
    h, path = model.infer(x, y), fetch(SOURCES["river"][0])
    clip = read_clip(path, 160)[0]
    classifier = MetricNeighbours(model, shortlist=100).fit(x, np.arange(len(x)) % 10)

    calls: dict[str, Callable[[int], object]] = {
        f"{family} dots": streams.random_dots(family, SHAPE, random_state=0).sample
        for family in streams.FAMILIES
    }
    calls |= {
        "shifted blobs": blobs.sample,
        "video patches": streams.video_patches([clip], SHAPE, random_state=0).sample,
        "video contrast, a frame for 20": lambda n: prepared(clip[: n // 20], 0.6, 5, 0, True),
        "infer": lambda n: model.infer(x[:n], y[:n]),
        "apply": lambda n: model.apply(x[:n], h[:n]),
        "sample, one in ten": lambda n: model.sample(x[: n // 10]),
        "Euclidean neighbours among 10,000": lambda n: knn.nearest(x, y[:n], 100),
        "metric neighbours, one in ten": lambda n: classifier.predict(y[: n // 10]),
    }
    for name, call in calls.items():
        yield from race(name, {f"{n:,}": partial(call, n) for n in (1000, 10000)}, repeats=3)
    yield from race("decoding", {"793 frames": partial(read_clip, path, 160)}, repeats=3)
    yield from race(
        "figure", {"64 filters": lambda: plot_filters(model).savefig(io.BytesIO())}, repeats=3
    )
