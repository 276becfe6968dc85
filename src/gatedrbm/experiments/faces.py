"""Recognising upright faces from rotated ones (section 4.2)."""

from pydantic import NonNegativeFloat, PositiveFloat
lazy import numpy as np

from gatedrbm.settings.sections import DatasetName, Experiment, ModelName, Neighbours
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.backend.random import Random
lazy from gatedrbm.datasets.images import above_median, resized
lazy from gatedrbm.datasets.labelled import LabelledImages
lazy from gatedrbm.experiments.tools import invariance, knn
lazy from gatedrbm.experiments.tools.task import Task
lazy from gatedrbm.streams.warps import rotate


class Settings(Experiment):
    model: ModelName
    dataset: DatasetName
    k: Neighbours = "auto"
    max_angle: NonNegativeFloat = 90
    blur_sd: NonNegativeFloat = 1.5
    search_sd: NonNegativeFloat = 1
    search_step: PositiveFloat = 3  # degrees


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    models, data = inputs.with_control(settings.model), inputs.dataset(settings.dataset)
    shape = models["model"].image_shape_
    train, test = (above_median(resized(images, shape)) for images in (data.train, data.test))
    task = Task.of(LabelledImages(train, data.train_labels, test, data.test_labels), len(train))
    rankings = {"unrotated": task.euclidean(len(train))}

    limit, step = settings.max_angle, settings.search_step
    angles = Random(np, inputs.seed, "faces").uniform(-limit, limit, len(train))
    task.references = (rotate(train, angles) > 0.5).astype(np.float32)
    rankings["euclidean"] = everyone = task.euclidean(len(train))
    images = task.references, task.queries
    searched = np.arange(-limit, limit + step / 2, step).tolist()
    distances = {
        "blurred": invariance.blurred(*images, everyone, settings.blur_sd),
        "search": invariance.searched(*images, everyone, settings.search_sd, angles=searched),
    }
    for method, model in models.items():
        distances[method] = model.pairwise_distance(*images, everyone.T).T
    rankings |= {method: knn.rerank(everyone, found) for method, found in distances.items()}

    table = Table()
    for method, ranking in rankings.items():
        task.score(table, method, ranking, settings.k)
    return table
