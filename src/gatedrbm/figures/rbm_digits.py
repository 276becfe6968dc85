"""What an RBM learns of digits: its filters, its samples, and how it cleans noisy images."""

lazy from matplotlib import figure

from gatedrbm.settings.sections import ExperimentName, Figure
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.pictures import mosaic, shaded
lazy from gatedrbm.figures.tools.drawing import show
lazy from gatedrbm.figures.tools.style import WIDTH


class Settings(Figure):
    experiment: ExperimentName


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    arrays = inputs.arrays(settings.experiment)
    n_columns = len(arrays["denoising"]) // 3
    page = figure.Figure(figsize=(WIDTH, 1 + 7 * WIDTH / n_columns))
    filters, samples, denoising = page.subplots(3, height_ratios=[2, 2, 3])
    show(filters, mosaic(shaded(arrays["filters"]), n_columns), "The largest filters")
    show(samples, mosaic(arrays["samples"], n_columns), "Samples, as pixel probabilities")
    show(denoising, mosaic(arrays["denoising"], n_columns), "Test images, with noise, and rebuilt")
    return page
