"""Motion fields against OpenCV's Farneback and DIS, at 640x480 and on scenes of known motion."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import cv2
import numpy as np

from benchmarks.timing import race
from gatedrbm import flow
from gatedrbm.fields import scenes


def rows(options: Namespace) -> Iterator[dict[str, Any]]:
    dis = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)

    def single(field: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return field, np.full_like(field, np.nan)

    methods: dict[str, Any] = {
        "gatedrbm": flow,
        "farneback": lambda a, b: single(
            cv2.calcOpticalFlowFarneback(a, b, None, 0.5, 3, 15, 3, 5, 1.2, 0)
        ),
        "dis": lambda a, b: single(dis.calc(a, b, None)),
    }
    cases = [scene for seed in range(3) for scene in scenes.scenes(seed)]
    frames = [[np.rint(255 * f).astype(np.uint8) for f in (s.before, s.after)] for s in cases]
    large = [np.tile(frame, (2, 2)) for frame in frames[0]]
    for row in race("640x480", {name: partial(method, *large) for name, method in methods.items()}):
        scores = defaultdict(list)
        for scene, pair in zip(cases, frames, strict=True):
            first, second = methods[row["contestant"]](*pair)
            if len(scene.truth) == 2:
                scores["both of two found"].append(scenes.both_found(first, second, scene).mean())
            else:
                errors = scenes.end_point_errors(np.nan_to_num(first), scene)
                scores[scene.name.partition(".")[0]].append(errors.mean())
        yield row | {"note": "; ".join(f"{name} {np.mean(s):.2f}" for name, s in scores.items())}
