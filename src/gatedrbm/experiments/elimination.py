"""The lecture notes' LU examples, and the heated rod."""

import time
from collections.abc import Callable

from pydantic import PositiveInt
lazy import numpy as np

from gatedrbm.settings.sections import Experiment
lazy from gatedrbm import linear
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table

# The worked example, with the answers that the notes give.
A, B, X = [[2, 1, 0], [-2, 0, -1], [2, 3, -3]], [1, 0, 1], [-1, 3, 2]
L, U = [[1, 0, 0], [-1, 1, 0], [1, 2, 1]], [[2, 1, 0], [0, 1, -1], [0, 0, -1]]
MISPRINTED_L = [[1, 0, 0], [1, 1, 0], [-1, 2, 1]]
EXCHANGE = [[0, 1], [1, 0]]

# A source f, and the closed form of -y'' = f with y(0) = y(1) = 0.
SOURCES: dict[str, tuple[Callable[..., np.ndarray], Callable[..., np.ndarray]]] = {
    "sin(πx)": (lambda x: np.sin(np.pi * x), lambda x: np.sin(np.pi * x) / np.pi**2),
    "exp(x)": (lambda x: np.exp(x), lambda x: 1 + (np.e - 1) * x - np.exp(x)),
    "12x²": (lambda x: 12 * x**2, lambda x: x - x**4),
}
POINTS = [2**power - 1 for power in range(3, 11)]
N_TIMED_SOURCES = 10


class Settings(Experiment):
    seeds = "none"

    timed_points: PositiveInt = 1_000_000


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    table = Table()
    lower, upper = linear.lu(A)
    for method, used in ("elimination", lower), ("misprint", np.array(MISPRINTED_L)):
        gaps = used - L, upper - U, linear.lu_solve(used, upper, B) - X
        table.add("example", method, max(abs(gap).max() for gap in gaps))

    permutation, lower, upper = linear.plu(EXCHANGE)
    table.add("solved", "pivoting", np.array_equal(permutation @ EXCHANGE, lower @ upper))
    try:
        table.add(
            "solved", "elimination", np.array_equal(EXCHANGE, np.matmul(*linear.lu(EXCHANGE)))
        )
    except linear.ZeroPivotError:
        table.add("solved", "elimination", False)

    rods, orders = [linear.Rod(n) for n in POINTS], []
    for name, (source, truth) in SOURCES.items():
        errors = [abs(rod.solve(source) - truth(rod.positions)).max() for rod in rods]
        orders.append(np.polyfit(np.log([rod.spacing for rod in rods]), np.log(errors), 1)[0])
        table.add_curve("error", name, errors, points=POINTS)
        table.add_curve("temperature", name, rods[1].solve(source), x=rods[1].positions)
        table.add_curve("closed_form", name, truth(rods[3].positions), x=rods[3].positions)
    table.add("order", "rod", min(orders), low=min(orders), high=max(orders))

    for n in np.geomspace(1000, settings.timed_points, 4).round().astype(int).tolist():
        seconds = {"once": _seconds(n, refactor=False), "each time": _seconds(n, refactor=True)}
        for method, value in seconds.items():
            table.add("seconds", method, value, points=n)
    table.add("saving", "once", seconds["each time"] / seconds["once"])
    return table


def _seconds(n_points: int, refactor: bool) -> float:
    """The best of three times to solve for several sources, factoring included."""
    source, times = np.ones(n_points), []
    for _ in range(3):
        started, rod = time.process_time(), None
        for _ in range(N_TIMED_SOURCES):
            rod = linear.Rod(n_points) if refactor or rod is None else rod
            rod.solve(source)
        times.append(time.process_time() - started)
    return min(times)
