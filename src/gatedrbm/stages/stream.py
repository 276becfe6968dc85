"""Write a stream's specification, its held-out pairs, a preview, and any data that it needs."""

import json
from typing import Any

import numpy as np

from gatedrbm.artefacts import pictures
from gatedrbm.artefacts.streams import build, split
from gatedrbm.backend.files import replacing, write_whole
from gatedrbm.pipeline.worker import Work


def run(work: Work) -> None:
    specification, inputs = work.settings, work.inputs()
    names = [need.removeprefix("download/") for need in work.record.inputs]
    parts = [  # (training, validation, test) of each
        split(specification, inputs.sequence(name, specification.get("downscale")), name, 3)
        for name in names
    ]
    arrays: dict[str, Any] = {f"data{i}": part[0] for i, part in enumerate(parts)}
    for index, name in enumerate(("validation", "test"), start=1):
        stream = build(specification, [part[index] for part in parts], seed=0)
        arrays[name] = np.stack(stream.fixed(name, specification["held_out"]))

    write_whole(work.outputs["specification"], json.dumps(specification, indent=2))
    with replacing(work.outputs["pairs"]) as draft:
        np.savez(draft, **arrays)
    shown = arrays["validation"][:, :10]  # x above y
    pictures.save(pictures.mosaic(np.concatenate(shown), shown.shape[1]), work.outputs["preview"])
