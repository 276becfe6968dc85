"""Photographs and dot fields moved by known motions, on which fields are measured."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from gatedrbm.datasets.stand_ins import photograph

FASTEST = 3  # pixels
BORDER = 8  # pixels that are not scored, since what enters there was never seen
SEPARATIONS = 60, 90, 120, 180  # degrees between transparent motions
FOUND_WITHIN = 15  # degrees


class Scene(NamedTuple):
    name: str
    before: np.ndarray
    after: np.ndarray
    truth: np.ndarray  # (layers, height, width, 2), as (right, down)


def scenes(seed: int, shape: tuple[int, int] = (240, 320)) -> Iterator[Scene]:
    rng = np.random.default_rng(seed)
    places = np.indices(shape)[::-1].transpose(1, 2, 0) - (np.array(shape[::-1]) - 1) / 2
    outwards = FASTEST * places / np.linalg.norm(places, axis=2).max()

    def uniform(speed: float, degrees: float) -> np.ndarray:
        angle = np.radians(degrees)
        return np.broadcast_to(speed * np.array([np.cos(angle), np.sin(angle)]), places.shape)

    def texture(kind: str) -> np.ndarray:
        if kind == "dots":
            return ndimage.gaussian_filter((rng.random(shape) < 0.1).astype(float), 0.6).clip(0, 1)
        photo = photograph(f"{kind}.jpg") / 255
        top, left = rng.integers(0, np.subtract(photo.shape, shape) + 1)
        return photo[top : top + shape[0], left : left + shape[1]]

    for kind in "china", "flower", "dots":
        image, heading = texture(kind), rng.uniform(0, 360)
        for name, field in {
            "translation": uniform(rng.uniform(1, FASTEST), heading),
            "rotation": outwards[..., ::-1] * (-1, 1),
            "zoom": outwards,
            "boundary": np.where(
                places[..., :1] < 0, uniform(2, heading), uniform(2, heading + 120)
            ),
        }.items():
            yield Scene(f"{name}.{kind}", *_frames([image], [field]))
    for separation in SEPARATIONS:
        heading = rng.uniform(0, 360)
        fields = [uniform(2.5, heading), uniform(2.5, heading + separation)]
        yield Scene(
            f"transparent.{separation}", *_frames([texture("dots"), texture("dots")], fields)
        )


def _frames(images: list[np.ndarray], fields: list[np.ndarray]) -> tuple[np.ndarray, ...]:
    """The mean of the layers, in 8-bit steps. Each pixel of the first frame is fetched from where
    its motion takes it, so the truth is exact for that frame."""
    grid = np.indices(images[0].shape)
    moved = [
        ndimage.map_coordinates(image, grid + field.transpose(2, 0, 1)[::-1], mode="mirror")
        for image, field in zip(images, fields, strict=True)
    ]
    before, after = (
        np.rint(255 * np.mean(layers, axis=0).clip(0, 1)) / 255 for layers in (moved, images)
    )
    return before.astype(np.float32), after.astype(np.float32), np.stack(fields)


def inside(values: np.ndarray) -> np.ndarray:
    return values[BORDER:-BORDER, BORDER:-BORDER]


def end_point_errors(found: np.ndarray, scene: Scene) -> np.ndarray:
    """In pixels, and NaN where no motion was given."""
    return inside(np.linalg.norm(found - scene.truth[0], axis=2))


def both_found(first: np.ndarray, second: np.ndarray, scene: Scene) -> np.ndarray:
    """Where each true motion has a found one within 15 degrees."""

    def heading(vectors: np.ndarray) -> np.ndarray:
        return vectors[..., 0] + 1j * vectors[..., 1]

    gaps = abs(
        np.angle(
            heading(np.stack([first, second]))[:, None] * heading(scene.truth).conj(), deg=True
        )
    )
    return inside((gaps <= FOUND_WITHIN).any(axis=0).all(axis=0))
