"""The factored model against the unfactored one, on the clock (section 4.1, Figure 3)."""

import math
import time
from typing import Annotated

from pydantic import Field, PositiveFloat, PositiveInt

from gatedrbm.settings.sections import Experiment, Share, Training
from gatedrbm.settings.streams import Side
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.models.conditional import ConditionalRBM
lazy from gatedrbm.models.factored import FactoredGatedRBM
lazy from gatedrbm.models.gated import GatedRBM
lazy from gatedrbm.streams.stream import Stream
lazy from gatedrbm.streams.synthetic import random_dots

N_TEST_PAIRS = 200
MEASURE_EVERY = 1.15  # the error is measured whenever the training time has grown by this factor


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
    shared = settings.training.recipe() | {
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
            seconds, shares = zip(*learning_curve(model, pairs, budget, settings.goal), strict=True)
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


def learning_curve(
    model: ConditionalRBM, pairs: Stream, budget: float, goal: float
) -> list[tuple[float, float]]:
    """(seconds of training, test share unexplained), up to the goal or the end of the budget."""
    test = pairs.fixed("test", N_TEST_PAIRS)
    next(model.updates(pairs))  # loads the compiled kernels before the clock starts
    updates = model.updates(pairs)
    curve = [(0.0, model.unexplained(*test))]
    spent, started = 0.0, time.process_time()
    for _ in updates:
        now = spent + time.process_time() - started
        if now >= min(budget, max(MEASURE_EVERY * spent, budget / 200)):
            curve.append((now, model.unexplained(*test)))
            if curve[-1][1] <= goal or now >= budget:
                break
            spent, started = now, time.process_time()
    return curve


def speed_up(unfactored: float, factored: float, budget: float) -> float:
    """The ratio of the times to the goal. A model that was cut off counts as arriving at the
    end of the budget, which understates the other's lead."""
    return min(unfactored, budget) / min(factored, budget)
