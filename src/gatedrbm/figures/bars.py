"""Summary rows side by side: a dot a seed, and a bar for their mean and its 95% interval."""

from typing import Annotated

from pydantic import Field
lazy from matplotlib import figure

from gatedrbm.settings.claims import Row
from gatedrbm.settings.sections import ExperimentName, Figure
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.rows import SUMMARY_COLUMNS
lazy from gatedrbm.backend.intervals import interval
lazy from gatedrbm.figures.tools.drawing import select
lazy from gatedrbm.figures.tools.style import INK, SKY, WIDTH


class Settings(Figure):
    experiments: list[ExperimentName]  # all that the rows cite
    panels: Annotated[dict[str, dict[str, Row]], Field(min_length=1)]  # axis label: {label: row}


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    tables = {name: inputs.table(name) for name in settings.experiments}
    page = figure.Figure(figsize=(WIDTH, 3))
    panels = page.subplots(1, len(settings.panels), squeeze=False)[0]
    for axes, (quantity, rows) in zip(panels, settings.panels.items(), strict=True):
        for place, row in enumerate(rows.values()):
            experiment, measure, method = row.split("/")
            found = select(tables[experiment], measure=measure, method=method)
            on_curve = found[found.columns.difference([*SUMMARY_COLUMNS])].notna().any(axis=1)
            values = found["value"][~on_curve].tolist()
            mean, _, high = interval(values)
            axes.bar(place, mean, 0.6, yerr=high - mean, color=SKY, capsize=4)
            axes.plot([place + 0.12] * len(values), values, ".", color=INK)
        axes.set_xticks(range(len(rows)), rows)
        axes.set_ylabel(quantity)
    return page
