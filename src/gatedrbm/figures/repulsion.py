"""The error in the perceived angle between two motions, for both read-outs."""

lazy from matplotlib import figure

from gatedrbm.settings.sections import ExperimentName, Figure
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.figures.tools.drawing import curve, select
lazy from gatedrbm.figures.tools.style import BLUE, GREY, ORANGE, WIDTH

READ_OUTS = {"perceived": "Vector averaging", "logistic.perceived": "Logistic regression"}
LINES = {"model": ("overlaid", BLUE), "control": ("control: each layer seen alone", ORANGE)}


class Settings(Figure):
    experiment: ExperimentName


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    table = inputs.table(settings.experiment)
    table["excess"] = table["value"] - table["separation"]
    page = figure.Figure(figsize=(WIDTH, 3.8))
    panels = page.subplots(1, 2, sharey=True)
    for axes, (measure, title) in zip(panels, READ_OUTS.items(), strict=True):
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.plot([0, 50], [0, -50], ":", color=GREY, label="merged into one")
        for method, (label, colour) in LINES.items():
            rows = select(table, measure=measure, method=method)
            curve(axes, rows, "separation", "excess", color=colour, label=label, marker=".")
        axes.set(title=title, xlabel="true separation (degrees)", xticks=range(0, 181, 30))
    panels[0].set(ylabel="perceived minus true (degrees)", ylim=(-50, 20))
    panels[1].legend(loc="lower right")
    return page
