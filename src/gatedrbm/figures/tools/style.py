"""One look for every figure. The colours are Okabe and Ito's, safe for colour blindness."""

from typing import Any

from cycler import cycler

BLUE, ORANGE, GREEN, PINK, SKY, RED = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
)
GREY, INK = "#8A8A8A", "#222222"
WIDTH = 9  # inches

STYLE: Any = {
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY, INK]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "font.size": 10,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 130,
}

# A method has one name and one colour everywhere.
METHODS = {
    "model": ("learned metric", BLUE),
    "euclidean": ("Euclidean", GREY),
    "blurred": ("blurred Euclidean", ORANGE),
    "search": ("blur and search", GREEN),
    "tangent": ("tangent distance", PINK),
    "untrained": ("untrained model", INK),
    "unrotated": ("Euclidean, nothing rotated", RED),
}


def method_style(method: str) -> tuple[str, str]:
    return METHODS.get(method, (f"{method} model", SKY))
