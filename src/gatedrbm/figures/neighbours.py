"""Test error against the number of neighbours, a panel an experiment."""

import math
from typing import Annotated, Any

from pydantic import Field
lazy from matplotlib import figure

from gatedrbm.settings.sections import ExperimentName, Figure
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.figures.tools.drawing import curve, select
lazy from gatedrbm.figures.tools.style import WIDTH, method_style


class Settings(Figure):
    experiments: Annotated[list[ExperimentName], Field(min_length=1)]


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    count = len(settings.experiments)
    n_rows = math.ceil(count / 3)
    page = figure.Figure(figsize=(WIDTH, 0.8 + 2.6 * n_rows))
    legend: dict[str, Any] = {}
    for place, name in enumerate(settings.experiments, start=1):
        axes = page.add_subplot(n_rows, min(3, count), place)
        rows = select(inputs.table(name), measure="error", split="test")
        # The untrained model is so far off that it would flatten the rest.
        for method, own in rows[rows["method"] != "untrained"].groupby("method", sort=False):
            label, colour = method_style(str(method))
            curve(axes, own, "k", color=colour, label=label)
        axes.set(title=name, xticks=[1, 5, 10, 15])
        axes.set_ylim(bottom=0)
        legend |= dict(zip(*axes.get_legend_handles_labels()[::-1], strict=True))
    page.supxlabel("neighbours, k", fontsize=10)
    page.supylabel("test error (%)", fontsize=10)
    page.legend(handles=legend.values(), loc="outside upper center", ncols=4)
    return page
