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
    if write is None or output in options.frames:
        raise ValueError(f"--output must be a new file ending in {', '.join(formats.WRITERS)}.")
    frames = [read_image(path) for path in options.frames]
    field = flow(frames[0], frames[1], load(options.model) if options.model else None)
    second = output.with_name(f"{output.stem}_second{output.suffix}")
    for path, vectors, what in (
        (output, field.first, "A motion"),
        (second, field.second, "A second one"),
    ):
        write(vectors, path)
        display.say(f"{what} at {np.isfinite(vectors[..., 0]).mean():.0%} of positions: {path}")
    if np.isnan(field.first[..., 0]).mean() > 0.5:
        display.say("Elsewhere the frames are blank, or move by over 3 pixels. If so, shrink them.")
    return 0
