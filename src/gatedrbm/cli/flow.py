"""`gatedrbm flow`: the motion field between two frames."""

from argparse import Namespace

import numpy as np

from gatedrbm.cli import display
from gatedrbm.datasets.images import read_image
from gatedrbm.fields import formats
from gatedrbm.fields.estimation import flow
from gatedrbm.models.loading import load


def run(options: Namespace) -> int:
    output = options.output
    write = formats.WRITERS.get(output.suffix.lower())
    if write is None:
        raise ValueError(f"--output must end in {', '.join(formats.WRITERS)}.")
    second = output.with_name(f"{output.stem}_second{output.suffix}")
    if clash := {output, second.resolve()} & {*options.frames, options.model}:
        raise ValueError(f"That would overwrite the input {clash.pop()}. Choose another --output.")
    frames = [read_image(path) for path in options.frames]
    field = flow(frames[0], frames[1], load(options.model) if options.model else None)
    for path, vectors, what in (
        (output, field.first, "A motion"),
        (second, field.second, "A second one"),
    ):
        write(vectors, path)
        display.say(f"{what} at {np.isfinite(vectors[..., 0]).mean():.0%} of positions: {path}")
    if np.isnan(field.first[..., 0]).mean() > 0.5:
        display.say("Elsewhere the frames are blank, or move by over 3 pixels. If so, shrink them.")
    return 0
