"""Validation error during training, to tell a healthy run from a stalled one."""

from typing import Annotated

from pydantic import Field
lazy from matplotlib import figure

from gatedrbm.settings.sections import Figure, ModelName
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.figures.tools.style import WIDTH


class Settings(Figure):
    models: Annotated[list[ModelName], Field(min_length=1)]


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    page = figure.Figure(figsize=(WIDTH, 3.6))
    axes = page.subplots()
    for name in settings.models:
        history = inputs.history(name)
        axes.plot(history["step"], history["validation_unexplained"], label=name)
    axes.set(xlabel="updates", ylabel="validation variance unexplained (%)", ylim=(0, 110))
    page.legend(loc="outside right center")
    return page
