"""`gatedrbm train`: a model of the user's own video or pairs."""

import hashlib
import os
import re
import shutil
from argparse import Namespace
from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from gatedrbm.artefacts import pictures
from gatedrbm.artefacts.streams import build, split
from gatedrbm.backend.devices import array_module, describe
from gatedrbm.backend.files import replacing
from gatedrbm.cli import display
from gatedrbm.datasets.own import read_pairs
from gatedrbm.models import progress
from gatedrbm.models.factored import FactoredGatedRBM
from gatedrbm.pipeline import layout, provenance, worker
from gatedrbm.pipeline.jobs import Job
from gatedrbm.settings.streams import Video
from gatedrbm.stages.train import watched_updates
from gatedrbm.streams.video import SHORT_SIDE
from gatedrbm.tracking import follower
lazy from gatedrbm.datasets.video import read_clip

PATCH_SIDE, LARGEST_SIDE = 16, 128
N_HELD_OUT = 1000
CLEAR_GAIN = 0.9  # a model has learned if its error is below this share of every baseline's


def run(options: Namespace) -> int:
    output: Path = options.output
    picture = output.with_name(f"{output.stem}_filters.png")
    _require_free(output, options.force)
    device = describe(array_module(options.device))
    specification, data = _read(options.source, options.size)
    training, held_out = split(specification, data, str(options.source), 2)
    stream = build(specification, [training], options.seed)
    x, y = build(specification, [held_out], 0).fixed("validation", N_HELD_OUT)
    # Rebuilding every pixel takes a little more than a factor for each.
    n_factors = int(np.clip(1.25 * x[0].size, 200, 500))
    recipe: dict[str, Any] = {
        "n_steps": options.steps,
        "n_factors": n_factors,
        "weight_decay": 0.001,
    }
    model = FactoredGatedRBM(**recipe, device=options.device, random_state=options.seed)

    # The model is a job like any other, in a folder of its own, which is what MLflow mirrors.
    name = re.sub(r"\W+", "_", output.stem)[:40]
    folder = options.out / f"train-{name}"
    source = {
        "source": options.source.name,
        "data": hashlib.sha256(data.tobytes()).hexdigest()[:16],
    }
    job = Job(
        "train",
        name,
        options.seed,
        "",
        recipe | source | {"stream": specification, "device": options.device},
        [],
    )
    errors: dict[str, float] = {}

    def train(work: worker.Work) -> None:
        def finish(trained: FactoredGatedRBM) -> None:
            trained.notes_ = {"stream": specification}
            errors.update(_errors(trained, x, y))
            work.record.metrics = {f"held_out_error.{key}": value for key, value in errors.items()}
            pictures.save(
                pictures.filter_pairs(trained.input_filters_, trained.output_filters_), picture
            )

        updates = watched_updates(work, model, stream, (x, y), finish)
        progress.finish(updates, options.steps, verbose=True)

    display.say(
        "Training on {} × {} pairs from {}, on the {}.".format(
            *stream.shape, options.source, device
        )
    )
    with FileLock(folder / layout.COMMAND_LOCK), chdir(folder):
        mirror = follower.start(folder)
        try:
            worker.carry_out(job.order(provenance.commit()), train)
            _require_free(output, options.force)  # another command may have taken the name
            with replacing(output) as draft:
                shutil.copyfile(job.outputs["model"], draft)
            display.say(f"Model: {output}\nFilters: {picture}")
            _judge(errors)
        finally:
            follower.stop(mirror)
    return 0


def _require_free(output: Path, force: bool) -> None:
    if output.is_dir():
        raise ValueError(f"{output} is a folder. Name a file, like {output / 'model.safetensors'}.")
    if output.exists() and not force:
        raise ValueError(f"{output} already exists. Choose another name, or add --force.")
    nearest = next(parent for parent in output.parents if parent.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ValueError(f"Cannot write in {nearest}. Choose another --output.")


def _read(source: Path, size: int | None) -> tuple[dict[str, Any], np.ndarray]:
    if not source.exists():
        raise ValueError(f"There is no file or folder {source}.")
    if size is not None and not 5 <= size <= LARGEST_SIDE:
        raise ValueError(f"--size must lie between 5 and {LARGEST_SIDE}, not {size}.")
    if source.suffix.lower() == ".npy":
        raise ValueError(f"{source} is one array. Save two with numpy.savez(path, x=x, y=y).")
    if source.suffix.lower() != ".npz":
        side = size or PATCH_SIDE
        video = Video(pattern="video", clips=["own"], shape=(side, side))
        display.say(f"Reading {source}.")
        return video.model_dump(mode="json", exclude={"clips", "downscale"}), read_clip(
            source, max(SHORT_SIDE, side)
        )
    pairs = read_pairs(source, (size, size) if size else None)
    if pairs[0, 0].size > LARGEST_SIDE**2:
        raise ValueError(
            f"The images in {source} exceed {LARGEST_SIDE}x{LARGEST_SIDE}. Shrink them with --size."
        )
    return {"pattern": "pairs"}, pairs


def _errors(model: FactoredGatedRBM, x: np.ndarray, y: np.ndarray) -> dict[str, float]:
    # The mapping units see y, and can pass some of it on whatever x is. A wrong x shows how much.
    return {
        "model": float(model.reconstruction_error(x, y).mean()),
        "copy": float(((x - y) ** 2).sum(axis=(1, 2)).mean()),
        "mean": float(y.var(axis=0).sum()),
        "unrelated": float(model.reconstruction_error(np.roll(x, 1, axis=0), y).mean()),
    }


def _judge(errors: dict[str, float]) -> None:
    labels = {
        "model": "the model",
        "copy": "copying the input",
        "mean": "predicting the mean",
        "unrelated": "the model, given an unrelated input",
    }
    display.table(
        ["held-out error", "squared, a pair"], [[labels[k], f"{e:.3g}"] for k, e in errors.items()]
    )
    rival = min(errors.keys() - {"model"}, key=lambda key: (errors[key], key))
    if errors["model"] < CLEAR_GAIN * errors[rival]:
        display.say("The model beats every baseline: it has learned how these images change.")
    else:
        display.say(
            f"Nothing was learned: the model does not clearly beat {labels[rival]}. "
            "Try more --steps, a smaller --size, or data with more regular change."
        )
