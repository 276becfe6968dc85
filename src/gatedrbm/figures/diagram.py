"""Figure 1: the unfactored model seen in two ways, and one factor."""

from itertools import product

lazy from matplotlib import figure, patches
lazy from matplotlib.axes import Axes

from gatedrbm.settings.sections import Figure
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.figures.tools.style import BLUE, GREEN, GREY, INK, ORANGE, WIDTH

type Point = tuple[float, float]

INPUTS = [(0.0, 0.6 * i) for i in range(4)]
OUTPUTS = [(3.6, 0.6 * j) for j in range(4)]
MAPPINGS = [(1.2 + 0.6 * k, 3.2) for k in range(3)]
FACTOR = 1.8, 1.2


class Settings(Figure):
    pass


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    page = figure.Figure(figsize=(WIDTH, 3.5))
    blend, modulated, factored = page.subplots(1, 3)

    _connect(blend, INPUTS, OUTPUTS, GREY)
    _gate(blend, MAPPINGS, GREEN, INPUTS[3], OUTPUTS[2])
    blend.set_title("A blend of regressors\n$w_{ij} = \\sum_k h_k w_{ijk}$")

    _connect(modulated, MAPPINGS, OUTPUTS, GREY)
    _gate(modulated, INPUTS, BLUE, MAPPINGS[0], OUTPUTS[0])
    modulated.set_title("A modulated RBM\n$w_{jk} = \\sum_i x_i w_{ijk}$")

    for layer, colour, label, place in (
        (INPUTS, BLUE, "$w^x_{if}$", (0.9, 0.0)),
        (OUTPUTS, ORANGE, "$w^y_{jf}$", (2.7, 0.0)),
        (MAPPINGS, GREEN, "$w^h_{kf}$", (2.6, 2.3)),
    ):
        _connect(factored, layer, [FACTOR], colour)
        factored.text(*place, label, ha="center", va="center", fontsize=12)
    factored.add_patch(patches.RegularPolygon(FACTOR, 3, radius=0.42, fc="white", ec=INK, zorder=3))
    factored.text(*FACTOR, "$f$", ha="center", va="center", fontsize=12, zorder=4)
    factored.set_title("One factor\n$w_{ijk} = \\sum_f w^x_{if} w^y_{jf} w^h_{kf}$")

    for axes in blend, modulated, factored:
        for layer, colour, label, place in (
            (INPUTS, BLUE, "input $x$", (0, -0.6)),
            (OUTPUTS, ORANGE, "output $y$", (3.6, -0.6)),
            (MAPPINGS, GREEN, "mapping $h$", (0.05, 3.2)),
        ):
            for unit in layer:
                axes.add_patch(patches.Circle(unit, 0.21, fc=colour, ec=INK, zorder=3))
            axes.text(*place, label, ha="center", va="center")
        axes.set(xlim=(-0.9, 4.5), ylim=(-0.9, 3.6), aspect="equal")
        axes.set_axis_off()
    return page


def _connect(axes: Axes, first: list[Point], second: list[Point], colour: str) -> None:
    for ends in product(first, second):
        axes.plot(*zip(*ends, strict=True), color=colour, linewidth=0.9)


def _gate(axes: Axes, gates: list[Point], colour: str, start: Point, end: Point) -> None:
    """Show one connection being set by every unit of the third layer."""
    middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    axes.plot(*zip(start, end, strict=True), color=INK, linewidth=2)
    _connect(axes, gates, [middle], colour)
    axes.plot(*middle, "s", color=INK, markersize=8)
