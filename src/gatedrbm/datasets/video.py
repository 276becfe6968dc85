"""Decoding video."""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter


def read_frames(path: Path, downscale: float = 1) -> np.ndarray:
    """Grey frames (n, height, width) in uint8, shrunk by area averaging."""
    with av.open(str(path)) as container:
        return _grey(container.decode(video=0), downscale)


def shrink(frames: np.ndarray, downscale: float) -> np.ndarray:
    return _grey((av.VideoFrame.from_ndarray(frame, "gray") for frame in frames), downscale)


def _grey(frames: Iterable[av.VideoFrame], downscale: float) -> np.ndarray:
    reformatter, grey = VideoReformatter(), []
    for frame in frames:
        width, height = round(frame.width / downscale), round(frame.height / downscale)
        small = reformatter.reformat(frame, width, height, "gray", interpolation="AREA")
        grey.append(small.to_ndarray())
    return np.stack(grey)
