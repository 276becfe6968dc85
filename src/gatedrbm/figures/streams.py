"""A few pairs from each stream."""

import math
from typing import Annotated

from pydantic import Field
lazy import numpy as np
lazy from matplotlib import figure

from gatedrbm.settings.sections import Figure, StreamName
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.pictures import mosaic
lazy from gatedrbm.figures.tools.drawing import show
lazy from gatedrbm.figures.tools.style import WIDTH

N_PAIRS = 5


class Settings(Figure):
    streams: Annotated[list[StreamName], Field(min_length=1)]


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    count = len(settings.streams)
    n_rows = math.ceil(count / 3)
    page = figure.Figure(figsize=(WIDTH, 1.5 * n_rows))
    for place, name in enumerate(settings.streams, start=1):
        x, y = (images[:N_PAIRS] for images in inputs.pairs(name, "validation"))
        axes = page.add_subplot(n_rows, min(3, count), place)
        show(axes, mosaic(np.concatenate([x, y]), len(x)), "{}, {} × {}".format(name, *x.shape[1:]))
    return page
