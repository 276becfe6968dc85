"""A stream from its specification and the data behind it."""

import runpy
from collections.abc import Sequence
from typing import Any

import numpy as np

from gatedrbm.streams.pairs import StoredPairs
from gatedrbm.streams.stream import Stream
from gatedrbm.streams.synthetic import random_blobs, random_dots
from gatedrbm.streams.video import PREPARATION, prepared, video_patches

HELD_OUT = 0.1  # of the data for validation, and as much again for testing


def build(specification: dict[str, Any], data: Sequence[np.ndarray], seed: int) -> Stream:
    """`data` is one part of what `split` gives."""
    options = {k: value for k, value in specification.items() if k not in ("held_out", "stamp")}
    pattern = options.pop("pattern")
    if pattern == "pairs":
        return StoredPairs(data[0], seed)
    if pattern == "video":
        chosen = {key: options[key] for key in ("shape", "max_gap", "augment")}
        snippets = [snippet for clip in data for snippet in clip]
        return video_patches(snippets, **chosen, random_state=seed)
    file, _, function = options["family"].rpartition(":")
    if file:  # the user's own family
        options["family"] = runpy.run_path(file).get(function)
        if not callable(options["family"]):
            raise ValueError(f"{file} defines no function {function}.")
    return (random_dots if pattern == "dots" else random_blobs)(**options, random_state=seed)


def split(
    specification: dict[str, Any], data: np.ndarray, name: str, n_parts: int
) -> list[np.ndarray]:
    """Stored pairs or a clip, made ready and cut into a training part and held-out ones."""
    if specification["pattern"] == "pairs":
        choices = [(1, 1)]
    else:
        height, width = specification["shape"]
        least = specification["max_gap"] + 1
        if any(np.less(data.shape[1:], (least, height, width))):
            raise ValueError(
                f"{name} has {data.shape[1]} frames of {data.shape[3]}x{data.shape[2]} pixels, too "
                f"few or too small for {width}x{height} patches. Use smaller ones, or another clip."
            )
        data = prepared(data, **{k: specification[k] for k in PREPARATION})
        # By snippet, or else in time; only a very short clip is cut into strips.
        choices = [(0, 1), (1, least), (3, width), (2, height)]
    for axis, least in choices:
        length = data.shape[axis]
        size = max(least, round(HELD_OUT * length))
        if length >= n_parts * size:
            return np.split(data, [length - i * size for i in range(n_parts - 1, 0, -1)], axis)
    raise ValueError(f"{name} is too small for any of it to be held out. Give more data.")
