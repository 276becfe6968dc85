"""Direction tuning and transparent motion, read from the mapping units (section 5)."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field, PositiveFloat, PositiveInt
lazy import numpy as np
lazy from sklearn.linear_model import LogisticRegression

from gatedrbm.settings.sections import Experiment, ModelName, StreamName, Training
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.experiments.tools import percepts
lazy from gatedrbm.models.factored import FactoredGatedRBM
lazy from gatedrbm.models.rbm import RBM
lazy from gatedrbm.streams.stream import Stream
lazy from gatedrbm.streams.warps import translate

N_DIRECTIONS, N_BISECTORS = 24, 72
BIMODAL_FROM = 90  # degrees
CONTROL_SHARE = 5  # the untrained model gets this many times fewer transparent trials

type ReadOut = Callable[[np.ndarray], np.ndarray]  # mappings (n, units) -> percepts (n, 24)


class Settings(Experiment):
    model: ModelName
    stream: StreamName  # gives the second level its shifts, and the stimuli their patterns
    speed: PositiveFloat  # pixels from one frame to the next
    n_hidden: PositiveInt = 48
    n_examples: PositiveInt = 20000
    second_level: Training
    n_trials: PositiveInt = 200  # a direction
    separations: list[Annotated[float, Field(ge=0, le=180)]] = []
    n_repeats: PositiveInt = 25  # a separation and bisector


class Stimuli:
    """Moving patterns. Directions are degrees anticlockwise from rightwards."""

    def __init__(self, stream: Stream, speed: float) -> None:
        self.stream, self.speed = stream, speed

    def layer(self, name: str, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x, _ = self.stream.fixed(name, directions.size)
        angles = np.radians(directions.ravel())
        return x, translate(x, -self.speed * np.sin(angles), self.speed * np.cos(angles), wrap=True)


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    table, stimuli = Table(), Stimuli(inputs.stream(settings.stream), settings.speed)
    for method, model in inputs.with_control(settings.model).items():
        read_outs = _single_motion(table, method, model, stimuli, settings, inputs)
        inputs.progress(0.2 if method == "model" else 0.9)
        if settings.separations:
            _transparent_motion(table, method, model, read_outs, stimuli, settings)
    return table


def _single_motion(
    table: Table,
    method: str,
    model: FactoredGatedRBM,
    stimuli: Stimuli,
    settings: Settings,
    inputs: Inputs,
) -> dict[str, ReadOut]:
    """Train and test the two read-outs."""
    second_level = RBM(
        **settings.second_level.recipe(),
        n_hidden=settings.n_hidden,
        device=inputs.device,
        random_state=inputs.seed,
    )
    starts = range(0, settings.n_examples, 2000)
    blocks = (stimuli.stream.fixed(f"{s}", min(2000, settings.n_examples - s)) for s in starts)
    second_level.fit(np.concatenate([model.infer(*pairs) for pairs in blocks]))

    angles = percepts.directions(N_DIRECTIONS)
    labels = np.repeat(np.arange(N_DIRECTIONS), settings.n_trials)
    known, test = (model.infer(*stimuli.layer(name, angles[labels])) for name in ("tuning", "test"))

    def tuning(activities: np.ndarray) -> np.ndarray:
        return np.asarray(activities.reshape(N_DIRECTIONS, settings.n_trials, -1).mean(axis=1).T)

    curves = tuning(second_level.transform(known))  # (units, directions)
    fields = curves / curves.sum(axis=1, keepdims=True)

    def vector_average(mappings: np.ndarray) -> np.ndarray:
        weighted = second_level.transform(mappings) @ fields
        return np.asarray(weighted / weighted.sum(axis=1, keepdims=True))

    logistic = LogisticRegression(max_iter=1000).fit(known, labels)
    read_outs: dict[str, ReadOut] = {
        "direction": vector_average,
        "logistic": logistic.predict_proba,
    }
    for measure, read_out in read_outs.items():
        table.add_share(measure, method, read_out(test).argmax(axis=1) == labels)

    indifferent, tuned = percepts.classify_tuning(curves)
    table.add("tuned", method, 100 * tuned.mean())
    table.add("tuned_or_indifferent", method, 100 * (tuned | indifferent).mean())
    first_level = tuning(known)
    raised = first_level - first_level.min(axis=1, keepdims=True) > 0.25
    table.add("population", method, 100 * raised.mean())
    if method == "model":
        units = np.arange(settings.n_hidden)[:, None]
        table.add_curve("tuning", method, curves, unit=units, direction=angles)
    return read_outs


def _transparent_motion(
    table: Table,
    method: str,
    model: FactoredGatedRBM,
    read_outs: dict[str, ReadOut],
    stimuli: Stimuli,
    settings: Settings,
) -> None:
    """Two overlaid layers. The control sees each layer alone, and averages the two percepts."""
    separations, bisectors = np.unique(settings.separations), percepts.directions(N_BISECTORS)
    n_repeats = settings.n_repeats if method == "model" else -(-settings.n_repeats // CONTROL_SHARE)
    # [read-out, overlaid or control, validation or test, separation]
    perceived = np.empty((len(read_outs), 2, 2, len(separations)))
    both_found = []
    for split, s in np.ndindex(2, len(separations)):
        true = [
            np.repeat(bisectors[:, None] + sign * separations[s] / 2, n_repeats, axis=1)
            for sign in (-1, 1)
        ]
        layers = [stimuli.layer(f"layer {i} {split} {separations[s]}", true[i]) for i in (0, 1)]
        overlaid = [a + b - a * b for a, b in zip(*layers, strict=True)]
        mappings = [model.infer(*pair) for pair in (overlaid, *layers)]
        for r, read_out in enumerate(read_outs.values()):
            seen, *alone = (read_out(h).reshape(N_BISECTORS, n_repeats, -1) for h in mappings)
            for c, percept in enumerate((seen, alone[0] + alone[1])):
                perceived[r, c, split, s] = percepts.separation(percept, bisectors)
            if r == 0 and split == 1 and separations[s] >= BIMODAL_FROM:
                both_found.append(percepts.finds_both(seen, *true))
            if r == 0 and split == 1 and method == "model":
                # The bisector points left, so that both modes are far from the plot's edges.
                shown = seen[N_BISECTORS // 2].mean(axis=0)
                angles = percepts.directions(N_DIRECTIONS)
                table.add_curve(
                    "percept", method, shown, separation=separations[s], direction=angles
                )

    if both_found:
        table.add_share("bimodal", method, np.concatenate(both_found))
    for prefix, (seen, control) in zip(("", "logistic."), perceived, strict=True):
        # The largest of noisy values is biased, so one set of trials picks and another measures.
        peak = (seen[0] - separations).argmax()
        compared = {method: seen[1]} | ({"control": control[1]} if method == "model" else {})
        for name, angles in compared.items():
            table.add(f"{prefix}repulsion", name, angles[peak] - separations[peak])
            table.add(f"{prefix}merging", name, separations[angles == 0].max(initial=0))
            table.add_curve(f"{prefix}perceived", name, angles, separation=separations)
