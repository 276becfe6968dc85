"""Figure 2: input filters beside their output filters, a row a model."""

from typing import Annotated

from pydantic import Field, PositiveInt
lazy from matplotlib import figure

from gatedrbm.settings.sections import Figure, ModelName
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.figures.tools.drawing import show_filters
lazy from gatedrbm.figures.tools.style import WIDTH


class Settings(Figure):
    models: Annotated[list[ModelName], Field(min_length=1)]
    rows: PositiveInt = 6
    columns: PositiveInt = 10


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    row_height = 0.48 * WIDTH * settings.rows / settings.columns + 0.1
    page = figure.Figure(figsize=(WIDTH, 0.3 + row_height * len(settings.models)))
    grid = page.subplots(len(settings.models), 2, squeeze=False)
    for name, (left, right) in zip(settings.models, grid, strict=True):
        model = inputs.model(name)
        banks = model.input_filters_, model.output_filters_
        show_filters(left, right, *banks, settings.rows * settings.columns, settings.columns)
        left.set_ylabel("{}, {} × {}".format(name, *model.image_shape_), fontsize=11)
    grid[0, 0].set_title("Input filters")
    grid[0, 1].set_title("Output filters")
    return page
