"""The factored model against the unfactored one, on the clock (section 4.1, Figure 3)."""

import math
from typing import Annotated, Any

from pydantic import Field, PositiveFloat, PositiveInt

from gatedrbm.settings.sections import Experiment, Share, Side, Training
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.experiments.tools.timing import learning_curve
lazy from gatedrbm.models.factored import FactoredGatedRBM
lazy from gatedrbm.models.gated import GatedRBM
lazy from gatedrbm.streams.synthetic import random_dots

N_TEST_PAIRS = 200


class Settings(Experiment):
    seeds = "first"
    timed = True

    sides: Annotated[list[Side], Field(min_length=2)]
    seconds: PositiveFloat  # for each model at the largest side; less, by area, at the others
    goal: Share  # of the variance left unexplained
    max_shift: PositiveInt
    factors_per_pixel: PositiveFloat
    n_mappings: PositiveInt
    training: Training


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    table, sides = Table(), sorted(set(settings.sides))
    shared: dict[str, Any] = settings.training.recipe() | {
        "n_mappings": settings.n_mappings,
        "device": "cpu",
        "random_state": inputs.seed,
    }
    gains = []
    for side in sides:
        pairs = random_dots(
            "shift", (side, side), max_shift=settings.max_shift, random_state=inputs.seed
        )
        n_factors = math.ceil(settings.factors_per_pixel * side**2)
        models = {
            "factored": FactoredGatedRBM(n_factors=n_factors, **shared),
            "unfactored": GatedRBM(**shared),
        }
        budget, times = settings.seconds * (side / sides[-1]) ** 2, {}
        for method, model in models.items():
            curve = learning_curve(
                model, pairs, pairs.fixed("test", N_TEST_PAIRS), budget, settings.goal
            )
            seconds, shares = zip(*curve, strict=True)
            table.add_curve(
                "unexplained", method, [100 * s for s in shares], side=side, seconds=seconds
            )
            table.add(f"reached.{side}", method, shares[-1] <= settings.goal)
            times[method] = seconds[-1] if shares[-1] <= settings.goal else math.inf
        gains.append(speed_up(times["unfactored"], times["factored"], budget))
        table.add(f"gain.{side}", "factored", gains[-1])
        inputs.progress(len(gains) / len(sides))

    table.add("goal", "both", 100 * settings.goal)
    table.add("gain.smallest", "factored", gains[0])
    table.add("gain.largest", "factored", gains[-1])
    lost = [side for side, gain in zip(sides, gains, strict=True) if gain < 1]
    first = next((side for side, gain in zip(sides, gains, strict=True) if gain > 1), math.inf)
    # The true side may lie anywhere above the last one raced before it.
    below = max((side + 1 for side in sides if side < first), default=first)
    table.add("crossover", "factored", first, low=below, high=first)
    table.add("crossover", "unfactored", max(lost, default=0))
    return table


def speed_up(unfactored: float, factored: float, budget: float) -> float:
    """The ratio of the times to the goal. A model that was cut off counts as arriving at the
    end of the budget, which understates the other's lead."""
    return min(unfactored, budget) / min(factored, budget)
