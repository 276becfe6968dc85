"""`gatedrbm analogy`: do to some images what turned one image into another."""

from argparse import Namespace

import numpy as np

from gatedrbm.artefacts import pictures
from gatedrbm.backend.images import squarest
from gatedrbm.cli import display
from gatedrbm.datasets.images import read_image, resized
from gatedrbm.datasets.video import fitted
from gatedrbm.models.conditional import ConditionalRBM
from gatedrbm.models.convolutional import Convolutional
from gatedrbm.models.factored import FactoredGatedRBM
from gatedrbm.models.loading import load
from gatedrbm.streams.video import PREPARATION, SHORT_SIDE, prepared


def run(options: Namespace) -> int:
    paths = [options.before, options.after, *options.images]
    if options.output.suffix.lower() != ".png" or options.output in paths:
        raise ValueError(f"--output must be a .png file, and none of the inputs: {options.output}.")
    model, images = load(options.model), [read_image(path) for path in paths]
    if not isinstance(model, ConditionalRBM):
        raise ValueError(f"{options.model} is a plain RBM, which knows no transformations.")
    shape, stream = model.image_shape_, model.notes_.get("stream", {})
    if len(shape) == 1:
        shape = squarest(shape[0])

    if stream.get("pattern") == "video" and isinstance(model, FactoredGatedRBM):
        # It knows patches of prepared frames, so it is slid over frames prepared in the same way.
        shape = tuple(np.maximum(fitted(images[0].shape, SHORT_SIDE), shape).tolist())
        frames = np.stack([np.rint(255 * resized(image[None], shape)) for image in images])
        frames = prepared(frames.astype(np.uint8), **{key: stream[key] for key in PREPARATION})[
            :, 0
        ]
        given = frames / np.float32(1 if stream["binarise"] else 255)
        sliding = Convolutional(model, stride=min(4, *model.image_shape_))
        mappings = sliding.infer(given[0], given[1])
        rendered = np.stack([sliding.apply(image, mappings) for image in given[2:]])
    else:
        given = np.concatenate([resized(image[None], shape) for image in images])
        rows = given.reshape(len(given), -1)
        rendered = model.analogy(rows[0], rows[1], rows[2:]).reshape(-1, *shape)

    cells = np.concatenate([given[:1], given[2:], given[1:2], rendered])
    pictures.save(pictures.mosaic(cells, len(given) - 1), options.output)
    display.say(
        f"Wrote {options.output}: BEFORE and the images above, AFTER and the analogies below."
    )
    return 0
