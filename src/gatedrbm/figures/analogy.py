"""Figure 4: the rotation of a bar, applied to images that the model has never seen."""

lazy from matplotlib import figure

from gatedrbm.settings.sections import ExperimentName, Figure
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.figures.tools.drawing import show_analogies
lazy from gatedrbm.figures.tools.style import WIDTH


class Settings(Figure):
    experiment: ExperimentName


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    arrays = inputs.arrays(settings.experiment)
    n_rows, n_columns = arrays["images"].shape[:2]
    page = figure.Figure(figsize=(WIDTH, 0.1 + WIDTH * n_rows / (n_columns + 1)))
    show_analogies(page.subplots(), arrays["bars"], arrays["images"])
    return page
