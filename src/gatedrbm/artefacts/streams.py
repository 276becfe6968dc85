"""Rebuilding a stream from its specification."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gatedrbm.streams.stream import Stream
from gatedrbm.streams.synthetic import random_blobs, random_dots
from gatedrbm.streams.video import video_patches


def build(specification: dict[str, Any], clips: Sequence[np.ndarray], seed: int) -> Stream:
    """`clips` are the prepared frames of a video stream."""
    options = {key: value for key, value in specification.items() if key != "held_out"}
    match options.pop("pattern"):
        case "dots":
            return random_dots(**options, random_state=seed)
        case "blobs":
            return random_blobs(**options, random_state=seed)
        case _:
            chosen = {key: options[key] for key in ("shape", "max_gap", "augment")}
            return video_patches(clips, **chosen, random_state=seed)
