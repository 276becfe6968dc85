"""A rotation seen on a bar, applied to digits and faces (section 4.2, Figure 4)."""

from typing import Annotated

from pydantic import Field
lazy import numpy as np

from gatedrbm.settings.sections import DatasetName, Experiment, ModelName
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.datasets.images import above_median, resized
lazy from gatedrbm.streams.warps import rotate


class Settings(Experiment):
    model: ModelName
    digits: DatasetName
    faces: DatasetName
    # A bar looks the same at +90 and -90 degrees.
    angles: Annotated[list[Annotated[float, Field(gt=-90, lt=90)]], Field(min_length=1)]


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    models = inputs.with_control(settings.model)
    shape = models["model"].image_shape_
    digits, faces = (
        resized(data.train[np.unique(data.train_labels, return_index=True)[1][:10]], shape)
        for data in map(inputs.dataset, (settings.digits, settings.faces))
    )
    images, source = np.concatenate([digits, above_median(faces)]), bar(shape)
    truths = turned(images, settings.angles)  # (angles, images, height, width)
    bars = turned(source[None], settings.angles)[:, 0]
    renderings = {
        method: np.stack([model.analogy(source, after, images) for after in bars])
        for method, model in models.items()
    }
    renderings["copy"] = np.broadcast_to(images, truths.shape)

    table = Table()
    for method, rendered in renderings.items():
        overlaps = 100 * overlap(rendered, truths)
        table.add("overlap", method, overlaps.mean())
        table.add("overlap.digits", method, overlaps[:, : len(digits)].mean())
        table.add("overlap.faces", method, overlaps[:, len(digits) :].mean())
        table.add_curve("overlap", method, overlaps.mean(axis=1), angle=settings.angles)
    table.arrays = {
        "bars": np.concatenate([source[None], bars]),
        "images": np.concatenate([images[None], renderings["model"]]),
    }
    return table


def bar(shape: tuple[int, ...]) -> np.ndarray:
    """A horizontal bar through the centre, a pixel short of each edge."""
    image = np.zeros(shape, np.float32)
    image[(shape[0] - 1) // 2 : shape[0] // 2 + 1, 1:-1] = 1
    return image


def turned(images: np.ndarray, angles: list[float]) -> np.ndarray:
    return np.stack([rotate(images, np.full(len(images), angle)) for angle in angles])


def overlap(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Intersection over union of the pixels above one half."""
    first, second = first > 0.5, second > 0.5
    union = (first | second).sum(axis=(-2, -1))
    return np.asarray((first & second).sum(axis=(-2, -1)) / np.maximum(union, 1))
