"""Input filters as features for nearest neighbours (section 4.1 and footnote 4)."""

from pydantic import PositiveInt
lazy import numpy as np

from gatedrbm.settings.sections import (
    MOST_NEIGHBOURS,
    DatasetName,
    Experiment,
    ModelName,
    Neighbours,
)
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.datasets.images import resized
lazy from gatedrbm.experiments.tools.task import Task


class Settings(Experiment):
    model: ModelName
    dataset: DatasetName
    k: Neighbours = "auto"
    n_validation: PositiveInt = 5000


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    models, data = inputs.with_control(settings.model), inputs.dataset(settings.dataset)
    shape, n_features = models["model"].image_shape_, models["model"].n_factors
    data = data._replace(train=resized(data.train, shape), test=resized(data.test, shape))
    task = Task.of(data, settings.n_validation)
    pixels = np.concatenate([task.references, task.queries]).reshape(-1, shape[0] * shape[1])

    variances, axes = np.linalg.eigh(np.cov(pixels[: len(task.references)].T))
    components = pixels @ axes[:, -n_features:]
    features = {
        "pixels": pixels,
        "pca": components,
        "pca_whitened": components / np.sqrt(variances[-n_features:] + 1e-12),
    }
    table = Table()
    x, y = inputs.pairs(inputs.stream_of(settings.model), "validation")
    for method, model in models.items():
        filters = model.input_filters_.reshape(n_features, -1).T
        features[method] = pixels @ filters
        before, after = (
            (images - images.mean()).reshape(len(x), -1) @ filters for images in (x, y)
        )
        table.add("invariance", method, 100 * np.median(_correlation(before, after)))
        if method == "model":
            first, second = quadrature_pairs(before, after)
            features["energy"] = np.hypot(features[method][:, first], features[method][:, second])
    for method, values in features.items():
        task.score(table, method, task.euclidean(MOST_NEIGHBOURS, values), settings.k)
    return table


def quadrature_pairs(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Pair up filters, given their responses (n, filters) before and after a transformation.

    Affine filters have no phase to compare. What marks a quadrature pair is that it keeps its
    summed energy: what one filter loses in a transformation, the other gains.
    """
    strength = -np.corrcoef((after**2 - before**2).T)
    np.fill_diagonal(strength, -np.inf)
    pairs = []
    for _ in range(len(strength) // 2):
        pair = np.unravel_index(strength.argmax(), strength.shape)
        strength[pair, :] = strength[:, pair] = -np.inf
        pairs.append(pair)
    return np.transpose(pairs)


def _correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    covariance = (first * second).mean(axis=0) - first.mean(axis=0) * second.mean(axis=0)
    return np.asarray(covariance / (first.std(axis=0) * second.std(axis=0) + 1e-30))
