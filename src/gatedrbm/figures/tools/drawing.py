"""Pictures and curves with intervals, drawn the same way in every figure."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from gatedrbm.artefacts import pictures
from gatedrbm.backend.intervals import interval
from gatedrbm.figures.tools.style import ORANGE, SKY


def show(axes: Axes, picture: np.ndarray, title: str = "") -> None:
    """A picture from 0 (black) to 1 (white), with sharp pixels."""
    axes.imshow(picture, cmap="gray", vmin=0, vmax=1, interpolation="none")
    axes.set(title=title, xticks=[], yticks=[], frame_on=False)


def show_filters(
    left: Axes, right: Axes, inputs: np.ndarray, outputs: np.ndarray, n: int, n_columns: int
) -> None:
    """The `n` strongest factors. A factor has the same place on both sides."""
    chosen = pictures.strongest(inputs, outputs, n)
    for axes, bank in (left, inputs), (right, outputs):
        show(axes, pictures.mosaic(pictures.shaded(bank[chosen]), n_columns))


def curve(axes: Axes, rows: pd.DataFrame, x: str, y: str = "value", **style: Any) -> None:
    """The mean over seeds, in a band that is its 95% interval."""
    groups = {place: interval(values.tolist()) for place, values in rows.groupby(x)[y]}
    mean, low, high = np.transpose(list(groups.values()))
    places = np.array(list(groups))
    (line,) = axes.plot(places, mean, **style)
    axes.fill_between(places, low, high, color=line.get_color(), alpha=0.2, linewidth=0)


def select(table: pd.DataFrame, **values: Any) -> pd.DataFrame:
    return table[(table[list(values)] == pd.Series(values)).all(axis=1)]


def show_analogies(axes: Axes, sources: np.ndarray, images: np.ndarray) -> None:
    """`sources` (rows, h, w) go down the left and `images` (rows, columns, h, w) beside them.

    The first row is what the model was given, and is framed.
    """
    cells = np.concatenate([sources[:, None], images], axis=1)
    n_rows, n_columns, height, width = cells.shape
    show(axes, pictures.mosaic(cells.reshape(-1, height, width), n_columns))
    for across, down, colour in (n_columns, 1, ORANGE), (1, n_rows, SKY):
        size = across * (width + 1), down * (height + 1)
        axes.add_patch(Rectangle((-1, -1), *size, fill=False, ec=colour, lw=2.5, clip_on=False))
