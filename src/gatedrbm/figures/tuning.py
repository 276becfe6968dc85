"""Figure 5: filters learned from video, and the direction tuning of the second-level units."""

import math

lazy import numpy as np
lazy from matplotlib import figure, patches
lazy from matplotlib.axes import Axes

from gatedrbm.settings.sections import ExperimentName, Figure, ModelName
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.figures.tools.drawing import select, show_filters
lazy from gatedrbm.figures.tools.style import BLUE, WIDTH

COLUMNS = 6


class Settings(Figure):
    model: ModelName
    experiment: ExperimentName


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    page = figure.Figure(figsize=(1.2 * WIDTH, 0.46 * WIDTH))
    left, right, tuning = page.subplots(1, 3, width_ratios=[8, 8, COLUMNS])
    model = inputs.model(settings.model)
    show_filters(left, right, model.input_filters_, model.output_filters_, 64, 8)
    left.set_title("Input filters, from video")
    right.set_title("Output filters")

    rows = select(inputs.table(settings.experiment), measure="tuning", seed=inputs.seed)
    curves = rows.pivot_table("value", "unit", "direction")
    _polar_grid(tuning, curves.to_numpy(), np.radians(curves.columns.to_numpy()))
    tuning.set_title("Direction tuning, on dots")
    return page


def _polar_grid(axes: Axes, curves: np.ndarray, angles: np.ndarray) -> None:
    """All on one scale, so that silent units look silent, and in order of preferred direction."""
    order = np.lexsort((curves.argmax(axis=1), curves.max(axis=1) < 0.1))
    outlines = 0.45 * (curves / curves.max())[..., None] * np.c_[np.cos(angles), np.sin(angles)]
    for place, outline in enumerate(outlines[order]):
        centre = place % COLUMNS, -(place // COLUMNS)
        axes.add_patch(patches.Circle(centre, 0.45, fill=False, ec="0.8", linewidth=0.7))
        axes.add_patch(patches.Polygon(centre + outline, color=BLUE, linewidth=0.8))
    n_rows = math.ceil(len(curves) / COLUMNS)
    axes.set(xlim=(-0.5, COLUMNS - 0.5), ylim=(0.5 - n_rows, 0.5), aspect="equal")
    axes.set_axis_off()
