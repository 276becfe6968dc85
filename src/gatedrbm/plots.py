"""Pictures of a model, as matplotlib figures: show them in a notebook, or call `savefig`."""

import math
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from gatedrbm.backend.images import as_images
from gatedrbm.figures.tools.drawing import show_analogies, show_filters
from gatedrbm.figures.tools.style import STYLE, WIDTH
from gatedrbm.models.conditional import ConditionalRBM
from gatedrbm.models.factored import FactoredGatedRBM


@matplotlib.rc_context(STYLE)
def plot_filters(model: FactoredGatedRBM, n: int = 64) -> Figure:
    """The `n` strongest input filters beside their output filters, with zero at mid-grey."""
    if not isinstance(model, FactoredGatedRBM) or not model.is_fitted:
        raise ValueError("Only a trained FactoredGatedRBM has pairs of filters.")
    page = Figure(figsize=(WIDTH, WIDTH / 2))
    left, right = page.subplots(1, 2)
    n_columns = math.ceil(math.sqrt(min(n, model.n_factors)))
    show_filters(left, right, model.input_filters_, model.output_filters_, n, n_columns)
    left.set_title("Input filters")
    right.set_title("Output filters")
    return page


@matplotlib.rc_context(STYLE)
def plot_analogy(model: ConditionalRBM, before: Any, after: Any, images: Any) -> Figure:
    """`before` and the `images` above; `after` and what the model makes of the images below."""
    rendered = model.analogy(before, after, images)
    sources, given = (
        as_images(a, "images", binary=False) for a in (np.stack([before, after]), images)
    )
    if given.ndim == 2:
        sources, given, rendered = (
            a.reshape(-1, *model.image_shape_) for a in (sources, given, rendered)
        )
    page = Figure(figsize=(min(WIDTH, 1.2 * (len(given) + 1)), 2.6))
    show_analogies(
        page.subplots(), sources.reshape(2, *given.shape[1:]), np.stack([given, rendered])
    )
    return page
