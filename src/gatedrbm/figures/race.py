"""Figure 3: test error against training time, a panel a patch size."""

lazy from matplotlib import figure

from gatedrbm.settings.sections import ExperimentName, Figure
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.figures.tools.drawing import select
lazy from gatedrbm.figures.tools.style import BLUE, GREY, ORANGE, WIDTH


class Settings(Figure):
    experiment: ExperimentName


def draw(settings: Settings, inputs: Inputs) -> figure.Figure:
    table = inputs.table(settings.experiment)
    goal = select(table, measure="goal")["value"].item()
    sizes = select(table, measure="unexplained").groupby("side")
    page = figure.Figure(figsize=(WIDTH, 3.2))
    panels = page.subplots(1, sizes.ngroups, sharey=True)
    for axes, (side, rows) in zip(panels, sizes, strict=True):
        for method, colour in ("factored", BLUE), ("unfactored", ORANGE):
            run = select(rows, method=method)
            axes.plot(run["seconds"], run["value"], color=colour, label=method)
            last = run.iloc[-1]
            axes.plot(
                last["seconds"], last["value"], "o" if last["value"] <= goal else "x", c=colour
            )
        axes.axhline(goal, color=GREY, linestyle=":", label="goal")
        axes.set(title=f"{side:g} × {side:g}", ylim=(0, 110))
        axes.set_xlim(left=0)
    panels[0].set_ylabel("test variance unexplained (%)")
    page.supxlabel("training time on one core (s)", fontsize=10)
    page.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return page
