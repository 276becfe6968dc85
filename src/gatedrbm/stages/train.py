"""Train one model under one seed, from its checkpoint if it has one."""

import json
import time
from pathlib import Path

import numpy as np
from PIL import Image

from gatedrbm.artefacts.rows import write_rows
from gatedrbm.backend import pictures
from gatedrbm.backend.files import replacing, write_whole
from gatedrbm.models.factored import FactoredGatedRBM
from gatedrbm.models.loading import load
from gatedrbm.pipeline.worker import Work

N_MEASUREMENTS, N_PICTURES = 20, 4
CHECKPOINT_EVERY = 3.0  # seconds


def run(work: Work) -> None:
    inputs, history = work.inputs(), work.record.history
    name = work.settings.pop("stream")
    validation = inputs.pairs(name, "validation")
    checkpoint, past = work.scratch / "checkpoint.safetensors", work.scratch / "history.json"
    if resume := checkpoint.exists():
        model = load(checkpoint, work.device)
        history += [
            row for row in json.loads(past.read_text()) if row["step"] <= model.trainer_.step
        ]
        print(f"Resuming from update {model.trainer_.step}.")
    else:
        model = FactoredGatedRBM(**work.settings, device=work.device, random_state=inputs.seed)
    updates = model.updates(inputs.stream(name), resume=resume)
    history += [] if resume else [_measure(model, *validation)]

    measured, pictured = (_evenly(n, model.n_steps) for n in (N_MEASUREMENTS, N_PICTURES))
    saved = time.monotonic()
    for step in updates:
        if step in pictured:
            _save_filters(model, work.scratch / f"filters_{step:07}.png")
        if step in measured:
            history.append(_measure(model, *validation))
        if time.monotonic() - saved > CHECKPOINT_EVERY:
            write_whole(past, json.dumps(history))  # first, so that it never lags the weights
            model.save(checkpoint, resumable=True)
            saved = time.monotonic()
        work.progress(step / model.n_steps)

    model.save(work.outputs["model"])
    write_rows(work.outputs["history"], history)
    checkpoint.unlink(missing_ok=True)


def _evenly(count: int, n_steps: int) -> set[int]:
    return {round(n_steps * (i + 1) / count) for i in range(count)}


def _measure(model: FactoredGatedRBM, x: np.ndarray, y: np.ndarray) -> dict[str, float]:
    share = model.unexplained(x, y)
    return {
        "step": model.trainer_.step,
        "validation_error": share * float(y.var(axis=0).sum()),
        "validation_unexplained": 100 * share,
        "mapping_activity": float(model.infer(x[:200], y[:200]).mean()),
        "filter_norm": float(np.linalg.norm(model.input_filters_, axis=(1, 2)).mean()),
    }


def _save_filters(model: FactoredGatedRBM, path: Path) -> None:
    picture = pictures.filter_pairs(model.input_filters_, model.output_filters_)
    with replacing(path) as draft:
        Image.fromarray(pictures.as_bytes(picture)).save(draft, compress_level=1)
