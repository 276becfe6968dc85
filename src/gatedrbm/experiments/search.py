"""A digit task, its Euclidean shortlist, and the hand-built distances that re-rank it.

None of this depends on a seed or a model, so it is done once for every `metric` that cites it.
"""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt
lazy import numpy as np

from gatedrbm.settings.sections import MOST_NEIGHBOURS, DatasetName, Experiment, Share, Side
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.backend.random import Random
lazy from gatedrbm.datasets.images import resized
lazy from gatedrbm.experiments.tools import invariance, knn
lazy from gatedrbm.experiments.tools.task import Task
lazy from gatedrbm.streams.warps import translate

STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


class Settings(Experiment):
    seeds = "none"

    dataset: DatasetName
    shape: tuple[Side, Side] | None = None  # to which the images are resized
    binarise: Share | None = None  # the grey level above which a pixel is on
    shift: bool = False  # move every image by a pixel, in one of eight directions
    n_validation: NonNegativeInt = 5000
    shortlist: Annotated[int, Field(ge=MOST_NEIGHBOURS)] = 100
    # The blur of each hand-built distance; one that has none is left out.
    blur_sd: NonNegativeFloat | None = None
    search_sd: NonNegativeFloat | None = None
    tangent_sd: NonNegativeFloat | None = None


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    data = inputs.dataset(settings.dataset)
    train, test = (_prepared(getattr(data, part), part, settings) for part in ("train", "test"))
    task = Task.of(data._replace(train=train, test=test), settings.n_validation)
    shortlist = task.euclidean(settings.shortlist)
    rankings = {"euclidean": shortlist}
    for method, sd, distance in (
        ("blurred", settings.blur_sd, invariance.blurred),
        ("search", settings.search_sd, invariance.shifted),
        ("tangent", settings.tangent_sd, invariance.tangent),
    ):
        inputs.progress(len(rankings) / 4)
        if sd is not None:
            found = distance(task.references, task.queries, shortlist, sd)
            rankings[method] = knn.rerank(shortlist, found)[:, :MOST_NEIGHBOURS]

    table = Table()
    for method, ranking in rankings.items():
        task.score(table, method, ranking, "auto" if task.n_validation else 1)
    table.arrays = {name: np.asarray(value) for name, value in vars(task).items()}
    table.arrays |= {name: _compact(table.arrays[name]) for name in ("references", "queries")}
    table.arrays |= {f"ranking.{method}": ranking for method, ranking in rankings.items()}
    return table


def _prepared(images: np.ndarray, part: str, settings: Settings) -> np.ndarray:
    images = resized(images, settings.shape or images.shape[1:])
    if settings.binarise is not None:
        images = (images > settings.binarise).astype(np.float32)
    if settings.shift:
        steps = np.array(STEPS)[Random(np, "shift", part).integers(0, len(STEPS), len(images))]
        for start in range(0, len(images), 2000):
            block = slice(start, start + 2000)
            images[block] = translate(images[block], *steps[block].T)
    return images


def _compact(images: np.ndarray) -> np.ndarray:
    """In 8 bits, which models read as 0-255, if that loses nothing."""
    levels = np.rint(255 * images).astype(np.uint8)
    return levels if np.array_equal(levels / np.float32(255), images) else images
