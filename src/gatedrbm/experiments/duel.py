"""Ways of training one small model, compared at equal time on one core (section 6)."""

import time
from typing import Any

from pydantic import PositiveFloat, PositiveInt

from gatedrbm.settings.sections import Experiment, Name, Share, StreamName, Training
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.experiments.tools.timing import learning_curve
lazy from gatedrbm.models.factored import FactoredGatedRBM

N_TRIAL_STEPS = 200


class Settings(Experiment):
    stream: StreamName
    n_factors: PositiveInt
    n_mappings: PositiveInt
    seconds: PositiveFloat  # of this process's time, so other jobs take none of it
    contestants: dict[Name, Training]
    goal: Share | None = None  # of the variance unexplained; if given, the time to it is measured
    n_likelihood: int = 0  # pairs whose exact log p(y | x) is computed, which needs few mappings


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    table, stream = Table(), inputs.stream(settings.stream)
    x, y = inputs.pairs(settings.stream, "validation")
    sizes: dict[str, Any] = {"n_factors": settings.n_factors, "n_mappings": settings.n_mappings}
    for done, (name, training) in enumerate(settings.contestants.items(), start=1):
        model = FactoredGatedRBM(
            **training.recipe(), **sizes, device="cpu", random_state=inputs.seed
        )
        # The rate falls to zero at the last update, so their number has to be known beforehand.
        model.set_params(n_steps=1).fit_stream(stream)
        started = time.process_time()
        model.set_params(n_steps=N_TRIAL_STEPS).fit_stream(stream)
        model.n_steps = round(N_TRIAL_STEPS * settings.seconds / (time.process_time() - started))
        curve = learning_curve(model, stream, (x, y), 2 * settings.seconds, goal=0)
        seconds, shares = zip(*curve, strict=True)
        table.add_curve("unexplained", name, [100 * share for share in shares], seconds=seconds)
        table.add("unexplained", name, 100 * model.unexplained(x, y))
        table.add("updates", name, model.trainer_.step)
        if settings.goal:  # one that never arrives counts as arriving at the end
            arrival = next((t for t, share in curve if share <= settings.goal), seconds[-1])
            table.add("seconds_to_goal", name, arrival)
        if n := settings.n_likelihood:
            table.add("log_likelihood", name, model.log_likelihood(x[:n], y[:n]).mean())
        inputs.progress(done / len(settings.contestants))
    return table
