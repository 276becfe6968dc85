"""Train one model under one seed, from its checkpoint if it has one."""

import json
import time
from collections.abc import Callable, Iterator

import numpy as np

from gatedrbm.artefacts import pictures
from gatedrbm.artefacts.rows import write_rows
from gatedrbm.backend.files import write_whole
from gatedrbm.models.factored import FactoredGatedRBM
from gatedrbm.models.loading import load
from gatedrbm.pipeline.worker import Work
from gatedrbm.streams.stream import Stream

N_MEASUREMENTS, N_PICTURES = 20, 4
CHECKPOINT_EVERY = 3.0  # seconds


def run(work: Work) -> None:
    inputs, name = work.inputs(), work.settings.pop("stream")
    model = FactoredGatedRBM(**work.settings, device=work.device, random_state=inputs.seed)

    def annotate(trained: FactoredGatedRBM) -> None:
        trained.notes_ = {"stream": inputs.specification(name)}

    for _ in watched_updates(
        work, model, inputs.stream(name), inputs.pairs(name, "validation"), annotate
    ):
        pass


def watched_updates(
    work: Work,
    model: FactoredGatedRBM,
    stream: Stream,
    validation: tuple[np.ndarray, np.ndarray],
    before_saving: Callable[[FactoredGatedRBM], None],
) -> Iterator[int]:
    """Train with measurements, pictures and checkpoints, then write the job's outputs."""
    history = work.record.history
    checkpoint, past = work.scratch / "checkpoint.safetensors", work.scratch / "history.json"
    if resume := checkpoint.exists():
        model = load(checkpoint, work.device)
        done = model.trainer_.step
        history += [row for row in json.loads(past.read_text()) if row["step"] <= done]
        print(f"Resuming from update {done}.")
    updates = model.updates(stream, resume=resume)
    history += [] if resume else [_measure(model, *validation)]

    measured, pictured = (_evenly(n, model.n_steps) for n in (N_MEASUREMENTS, N_PICTURES))
    saved = time.monotonic()
    for step in updates:
        is_due = time.monotonic() - saved > CHECKPOINT_EVERY
        if is_due or step in measured:
            model.trainer_.check(model)
        if step in pictured:
            picture = pictures.filter_pairs(model.input_filters_, model.output_filters_)
            pictures.save(picture, work.scratch / f"filters_{step:07}.png")
        if step in measured:
            history.append(_measure(model, *validation))
        if is_due:
            write_whole(past, json.dumps(history))  # first, so that it never lags the weights
            model.save(checkpoint, resumable=True)
            saved = time.monotonic()
        work.progress(step / model.n_steps)
        yield step

    before_saving(model)
    model.save(work.outputs["model"])
    write_rows(work.outputs["history"], history)
    checkpoint.unlink(missing_ok=True)


def _evenly(count: int, n_steps: int) -> set[int]:
    return {round(n_steps * (i + 1) / count) for i in range(count)}


def _measure(model: FactoredGatedRBM, x: np.ndarray, y: np.ndarray) -> dict[str, float]:
    error = float(model.reconstruction_error(x, y).mean())
    return {
        "step": model.trainer_.step,
        "validation_error": error,
        "validation_unexplained": 100 * error / (float(y.var(axis=0).sum()) or np.nan),
        "mapping_activity": float(model.infer(x[:200], y[:200]).mean()),
        "filter_norm": float(np.linalg.norm(model.input_filters_, axis=(1, 2)).mean()),
    }
