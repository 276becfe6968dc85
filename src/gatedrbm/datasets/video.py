"""Decoding video, in memory that does not grow with its length."""

import os
from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from gatedrbm.datasets.images import read_folder, resized

MOST_PIXELS = 150_000_000  # kept of one clip
SNIPPET = 12  # consecutive frames, where a clip has to be thinned


def read_clip(path: Path, short_side: int) -> np.ndarray:
    """A video or a folder of frames as (snippets, frames, height, width), grey in 8 bits.

    Frames are shrunk until their shorter side is at most `short_side`. A clip that fits in memory
    is one snippet; of a longer one, snippets are kept at even intervals.
    """
    frames = _folder_frames(path, short_side) if path.is_dir() else _video_frames(path, short_side)
    clip = _thinned(frames)
    if clip.size == 0 or clip.shape[1] < 2:
        raise ValueError(f"{path} has fewer than two frames, so it shows no change to learn.")
    return clip


def shrunk(clip: np.ndarray, downscale: float) -> np.ndarray:
    shape = tuple(max(1, round(side / downscale)) for side in clip.shape[2:])
    return resized(clip.reshape(-1, *clip.shape[2:]), shape).reshape(*clip.shape[:2], *shape)


def fitted(shape: tuple[int, ...], short_side: int) -> tuple[int, ...]:
    return tuple(round(side * min(1, short_side / min(shape))) for side in shape)


def _folder_frames(folder: Path, short_side: int) -> Iterator[np.ndarray]:
    for frame in read_folder(folder):
        levels = np.rint(255 * frame).astype(np.uint8)
        yield resized(levels[None], fitted(frame.shape, short_side))[0]


def _video_frames(path: Path, short_side: int) -> Iterator[np.ndarray]:
    advice = "Copy or export it again."
    if path.stat().st_size == 0:
        raise ValueError(f"{path} is empty. {advice}")
    try:
        # An open file, so that no part of its name is taken for a protocol.
        with path.open("rb") as file, av.open(file, "r") as container:
            if not container.streams.video:
                raise ValueError(f"{path} has no picture track. Name a video.")
            stream, reformatter, reached = container.streams.video[0], VideoReformatter(), 0.0
            height, width = fitted((stream.cctx.height or 1, stream.cctx.width or 1), short_side)
            for packet in container.demux():
                if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
                    reached = max(
                        reached, float((stamp + (packet.duration or 1)) * packet.time_base)
                    )
                if packet.stream is not stream:
                    continue
                if packet.is_corrupt:
                    raise ValueError(f"{path} is truncated or damaged. {advice}")
                for frame in stream.decode(packet):
                    grey = reformatter.reformat(frame, width, height, "gray", interpolation="AREA")
                    yield np.rot90(grey.to_ndarray(), round(frame.rotation / 90))
            # A file that stops between two packets decodes without complaint.
            counted = stream.frames / stream.average_rate if stream.average_rate else 0
            promised = max((container.duration or 0) / av.time_base, float(counted))
            file.seek(-1, os.SEEK_END)
            if container.format.name == "gif" and file.read() != b";":  # it states no length
                raise ValueError(f"{path} is truncated: its closing mark is missing. {advice}")
            if reached < 0.95 * promised - 0.1:
                raise ValueError(
                    f"{path} is truncated: it ends at {reached:.1f} s of {promised:.1f}. {advice}"
                )
    except av.FFmpegError as error:
        raise ValueError(
            f"{path} is truncated, damaged or no video ({error.strerror}). {advice}"
        ) from None


def _thinned(frames: Iterable[np.ndarray]) -> np.ndarray:
    kept: list[np.ndarray] = []
    every = 1
    for index, snippet in enumerate(batched(frames, SNIPPET, strict=False)):
        if index % every == 0:
            if len(kept) > 1 and len(kept) * kept[0].size > MOST_PIXELS and len(kept) % 2 == 0:
                kept, every = kept[::2], 2 * every
            kept.append(np.stack(snippet))
    if every == 1:
        return np.concatenate(kept)[None] if kept else np.empty(0)
    return np.stack([snippet for snippet in kept if len(snippet) == SNIPPET])
