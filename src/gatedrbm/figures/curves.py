"""Any curves of an experiment's table, a panel a measure."""

from typing import Annotated, Literal

from pydantic import Field
lazy from matplotlib import figure

from gatedrbm.settings.sections import ExperimentName, Figure, Section
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.figures.tools.drawing import curve, select
lazy from gatedrbm.figures.tools.style import GREY, WIDTH


class Panel(Section):
    measure: str
    x: str  # a column of the table
    xlabel: str
    ylabel: str
    log: Literal["", "x", "y", "xy"] = ""
    labels: dict[str, str] = {}  # of methods
    levels: dict[str, str] = {}  # methods whose summary is drawn as a level line, and their labels
    behind: str | None = None  # a measure to draw in grey behind the points
    each_seed: bool = False  # for seeds that were not measured at the same x


class Settings(Figure):
    experiment: ExperimentName
    panels: Annotated[list[Panel], Field(min_length=1)]


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    table, count = inputs.table(settings.experiment), len(settings.panels)
    page = figure.Figure(figsize=(min(WIDTH, 5.5 * count), 3.8))
    for axes, panel in zip(page.subplots(1, count, squeeze=False)[0], settings.panels, strict=True):
        rows = select(table, measure=panel.measure)
        for _, own in select(table, measure=panel.behind).groupby("method"):
            axes.plot(own[panel.x], own["value"], color=GREY, linewidth=1)
        methods = rows.dropna(subset=panel.x).groupby("method", sort=False)
        for place, (method, own) in enumerate(methods):
            label = panel.labels.get(str(method), str(method))
            for _, part in own.groupby("seed") if panel.each_seed else [(0, own)]:
                look = "" if panel.each_seed else ".", "none" if panel.behind else "-"
                curve(
                    axes, part, panel.x, color=f"C{place}", label=label, marker=look[0], ls=look[1]
                )
                label = "_once"  # matplotlib leaves such labels out
        for method, label in panel.levels.items():
            axes.axhline(select(rows, method=method)["value"].mean(), c=GREY, ls=":", label=label)
        axes.set(xlabel=panel.xlabel, ylabel=panel.ylabel)
        axes.set(**{f"{axis}scale": "log" for axis in panel.log})
        axes.legend(fontsize=9, loc="lower left", bbox_to_anchor=(0, 1))
    return page
