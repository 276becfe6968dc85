"""Motion fields from the convolutional model, against known motions (section 6)."""

from collections import defaultdict

from pydantic import PositiveInt
lazy import numpy as np

from gatedrbm.settings.sections import Experiment
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.artefacts.table import Table
lazy from gatedrbm.fields import estimation, learning, scenes
lazy from gatedrbm.models.convolutional import Convolutional

SHOWN = "rotation.china", "zoom.flower", "boundary.dots", "transparent.90"


class Settings(Experiment):
    n_steps: PositiveInt = 8000


def evaluate(settings: Settings, inputs: Inputs) -> Table:
    table, cases = Table(), list(scenes.scenes(inputs.seed))
    # The untrained model gets a read-out of its own, fitted with the same labels.
    for method, n_steps in ("model", settings.n_steps), ("untrained", 0):
        model = learning.train(inputs.seed, n_steps, verbose=False)
        tools = Convolutional(model, learning.STRIDE), learning.read_out(model)
        results = defaultdict(list)
        for scene in cases:
            field = estimation.estimate(scene.before, scene.after, *tools)
            if len(scene.truth) == 2:
                measures = {"both_found": 100 * scenes.both_found(*field, scene).mean()}
            else:
                errors = scenes.end_point_errors(field.first, scene)
                known = np.isfinite(errors)
                measures = {
                    "known": 100 * known.mean(),
                    # Here an unknown motion counts as none, so that silence does not pay.
                    "error": scenes.end_point_errors(np.nan_to_num(field.first), scene).mean(),
                    "false_second": 100 * np.isfinite(scenes.inside(field.second)).mean(),
                } | ({"error_where_known": errors[known].mean()} if known.any() else {})
            for measure, value in measures.items():
                table.add(measure, method, value, scene=scene.name)
                results[measure].append(value)
            if method == "model" and scene.name in SHOWN:
                table.arrays[f"{scene.name}/frame"] = scene.before
                table.arrays[f"{scene.name}/fields"] = np.array(
                    [scene.truth[0], *field], np.float16
                )
        for measure, values in results.items():
            table.add(measure, method, min(values) if measure == "both_found" else np.mean(values))
        inputs.progress(0.7)
    return table
