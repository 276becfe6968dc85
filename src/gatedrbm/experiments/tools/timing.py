"""Error against training time."""

import time

import numpy as np

from gatedrbm.models.conditional import ConditionalRBM
from gatedrbm.streams.stream import Stream

MEASURE_EVERY = 1.1  # the error is measured whenever the training time has grown by this factor


def learning_curve(
    model: ConditionalRBM,
    pairs: Stream,
    held_out: tuple[np.ndarray, np.ndarray],
    budget: float,
    goal: float,
) -> list[tuple[float, float]]:
    """(seconds of training, share unexplained), up to the goal, the budget or the last update."""
    next(model.updates(pairs))  # loads the compiled kernels before the clock starts
    updates = model.updates(pairs)
    curve = [(0.0, model.unexplained(*held_out))]
    spent, started = 0.0, time.process_time()
    for step in updates:
        now = spent + time.process_time() - started
        if now >= min(budget, max(MEASURE_EVERY * spent, budget / 200)) or step == model.n_steps:
            curve.append((now, model.unexplained(*held_out)))
            if curve[-1][1] <= goal or now >= budget:
                break
            spent, started = now, time.process_time()
    return curve
