"""Pairs of patches cut from the same place in nearby frames (section 4.3)."""

from collections.abc import Sequence

import numpy as np

from gatedrbm.backend.devices import Array
from gatedrbm.backend.random import Random, RandomState
from gatedrbm.streams.stream import Shape, Stream
from gatedrbm.streams.warps import blur

PREPARATION = "fine", "coarse", "level", "binarise"
SHORT_SIDE = 160  # pixels; at this size, most motion between frames is a few pixels
GREY_RANGE = 4  # standard deviations of contrast that 8 bits span on each side
ROUNDING = 1e-3


def video_patches(
    clips: Sequence[np.ndarray],
    shape: Shape = (28, 28),
    *,
    max_gap: int = 1,
    augment: bool = True,
    random_state: RandomState = None,
) -> Stream:
    """Patch pairs from clips (frames, height, width), from 1 to `max_gap` frames apart.

    With `augment`, pairs are also reversed in time, mirrored and (if square) turned by quarters,
    so that a camera that mostly pans one way teaches every direction.
    """
    return _Patches(clips, shape, max_gap, augment, random_state)


def prepared(
    clip: np.ndarray, fine: float, coarse: float, level: float, binarise: bool
) -> np.ndarray:
    """The local contrast of 8-bit frames (..., height, width): a fine blur less a coarse one, in
    units of its spread. It is cut at `level` into zeros and ones, or kept as 8-bit grey."""

    def contrast(frames: np.ndarray) -> np.ndarray:
        return blur(frames, fine, "rescale") - blur(frames, coarse, "rescale")

    frames = clip.reshape(-1, *clip.shape[-2:])
    spread = max(float(contrast(frames[:: 1 + len(frames) // 30]).std()), 1.0)
    result = np.empty_like(frames)
    for start in range(0, len(frames), 50):
        values = contrast(frames[start : start + 50]) / spread
        result[start : start + 50] = (
            values > level + ROUNDING  # or a blank region would turn into noise
            if binarise
            else np.rint(127.5 * (1 + (values / GREY_RANGE).clip(-1, 1)))
        )
    return result.reshape(clip.shape)


class _Patches(Stream):
    stays_on_device = True

    def __init__(
        self,
        clips: Sequence[np.ndarray],
        shape: Shape,
        max_gap: int,
        augment: bool,
        random_state: RandomState,
    ) -> None:
        super().__init__(shape, random_state)
        if max_gap < 1 or len(clips) == 0:
            raise ValueError("Give at least one clip, and a max_gap of 1 or more.")
        least = (max_gap + 1, *self.shape)
        for clip in clips:
            if np.ndim(clip) != 3 or any(np.less(clip.shape, least)):
                raise ValueError(
                    f"Each clip must be (frames, height, width) and at least {least}, but one is "
                    f"{np.shape(clip)}. Use a longer or larger clip, or smaller patches."
                )
        self.max_gap, self.augment = max_gap, augment
        pixels = np.concatenate([clip.ravel() for clip in clips])
        self.divisor = 255 if pixels.dtype == np.uint8 and pixels.max() > 1 else 1
        sizes = np.array([clip.shape for clip in clips])
        self._tables = {
            np: (
                pixels,
                np.cumsum([0, *(clip.size for clip in clips[:-1])]),  # where each clip starts
                sizes,
                np.repeat(np.arange(len(clips)), sizes[:, 0]),  # longer clips are drawn more often
                np.stack([self._layouts(width) for width in sizes[:, 2]]),
            )
        }

    def _layouts(self, width: int) -> np.ndarray:
        """Each pixel's distance in memory from the patch's corner, (orientations, h, w)."""
        rows, columns = np.indices(self.shape)
        layouts = [rows * width + columns]
        if self.augment:
            layouts += [layouts[0][::-1], layouts[0][:, ::-1], layouts[0][::-1, ::-1]]
            if self.shape[0] == self.shape[1]:
                layouts += [layout.T for layout in layouts]
        return np.stack(layouts)

    def draw(self, n: int, random: Random) -> tuple[Array, Array]:
        xp = random.xp
        if xp not in self._tables:
            self._tables[xp] = tuple(map(xp.asarray, self._tables[np]))
        pixels, starts, sizes, clip_of_frame, layouts = self._tables[xp]
        clip = clip_of_frame[random.integers(0, len(clip_of_frame), n)]
        n_frames, height, width = sizes[clip].T
        gap = random.integers(1, self.max_gap + 1, n)
        first = random.integers(0, n_frames - gap, n)
        row = random.integers(0, height - self.shape[0] + 1, n)
        column = random.integers(0, width - self.shape[1] + 1, n)
        backwards = random.integers(0, 2 if self.augment else 1, n)
        layout = layouts[clip, random.integers(0, layouts.shape[1], n)]

        def patches(frame: Array) -> Array:
            corner = starts[clip] + (frame * height + row) * width + column
            values = pixels.take(corner[:, None, None] + layout).astype(np.float32)
            return values if self.divisor == 1 else values / self.divisor

        return patches(first + gap * backwards), patches(first + gap * (1 - backwards))
