"""Motion fields beside the truth."""

lazy import numpy as np
lazy from matplotlib import figure

from gatedrbm.settings.sections import ExperimentName, Figure
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.fields.formats import coloured
lazy from gatedrbm.figures.tools.drawing import show
lazy from gatedrbm.figures.tools.style import WIDTH

TITLES = "First frame", "True motion (of one layer)", "Motion found", "Second motion found"


class Settings(Figure):
    experiment: ExperimentName


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    arrays = inputs.arrays(settings.experiment)
    names = [key.removesuffix("/frame") for key in arrays if key.endswith("/frame")]
    page = figure.Figure(figsize=(WIDTH, 0.3 + 1.7 * len(names)))
    for name, row in zip(names, page.subplots(len(names), 4, squeeze=False), strict=True):
        fields = (np.asarray(coloured(field.astype(float))) for field in arrays[f"{name}/fields"])
        for axes, picture, title in zip(
            row, [arrays[f"{name}/frame"], *fields], TITLES, strict=True
        ):
            show(axes, picture, title if name == names[0] else "")
        row[0].set_ylabel(name.partition(".")[0])
    return page
