"""Figure 6: the directions perceived in two overlaid dot patterns."""

import math
from typing import Annotated

from pydantic import Field
lazy import numpy as np
lazy from matplotlib import figure

from gatedrbm.settings.sections import ExperimentName, Figure
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.backend.intervals import interval
lazy from gatedrbm.figures.tools.drawing import select
lazy from gatedrbm.figures.tools.style import INK, RED, SKY, WIDTH


class Settings(Figure):
    experiment: ExperimentName
    separations: Annotated[list[float], Field(min_length=1)]  # the nearest measured ones are shown


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    rows = select(inputs.table(settings.experiment), measure="percept")
    if rows.empty:
        raise ValueError(f"experiments.{settings.experiment}.separations is empty. List some.")
    measured = rows["separation"].unique()
    shown = np.unique([measured[abs(measured - s).argmin()] for s in settings.separations])
    n_rows = math.ceil(len(shown) / 3)
    page = figure.Figure(figsize=(WIDTH, 0.5 + 2 * n_rows))
    panels = page.subplots(n_rows, min(3, len(shown)), sharex=True, sharey=True, squeeze=False)
    for axes, separation in zip(panels.flat, shown, strict=False):
        bars = select(rows, separation=separation).groupby("direction")["value"]
        mean, _, high = np.transpose([interval(values.tolist()) for _, values in bars])
        axes.bar(
            list(bars.groups),
            mean,
            13,
            yerr=high - mean,
            color=SKY,
            error_kw={"lw": 0.7, "ecolor": INK},
        )
        for sign in -1, 1:
            axes.axvline(180 + sign * separation / 2, color=RED, linewidth=1.2)
        axes.set(title=f"{separation:g}° apart", xticks=range(0, 361, 90))
    for axes in panels.flat[len(shown) :]:
        axes.set_visible(False)
    panels[0, 0].set_ylim(bottom=0)
    page.supxlabel("direction (degrees)", fontsize=10)
    page.supylabel("perceived probability", fontsize=10)
    return page
