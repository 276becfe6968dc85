"""Write a stream's specification, its held-out pairs, a preview, and any frames that it needs."""

import json
from typing import Any

import numpy as np
from PIL import Image

from gatedrbm.artefacts.streams import build
from gatedrbm.backend import pictures
from gatedrbm.backend.files import replacing, write_whole
from gatedrbm.pipeline.worker import Work
from gatedrbm.streams.video import local_contrast

GREY_RANGE = 4  # standard deviations of contrast that 8 bits span on each side
SPLITS = 0.8, 0.9  # where each clip's validation and test frames begin


def run(work: Work) -> None:
    specification, inputs = work.settings, work.inputs()
    parts = []  # (training, validation, test) frames of each clip
    for name in specification.get("clips", []):
        frames = _prepared(inputs.clip(name, specification["downscale"]), specification)
        parts.append(np.split(frames, [round(share * len(frames)) for share in SPLITS]))
    arrays: dict[str, Any] = {f"clip{i}": clip[0] for i, clip in enumerate(parts)}
    for index, split in enumerate(("validation", "test"), start=1):
        stream = build(specification, [clip[index] for clip in parts], seed=0)
        arrays[split] = np.stack(stream.fixed(split, specification["held_out"]))

    write_whole(work.outputs["specification"], json.dumps(specification, indent=2))
    with replacing(work.outputs["pairs"]) as draft:
        np.savez(draft, **arrays)
    shown = arrays["validation"][:, :10]  # x above y
    preview = pictures.mosaic(np.concatenate(shown), shown.shape[1])
    with replacing(work.outputs["preview"]) as draft:
        Image.fromarray(pictures.as_bytes(preview)).save(draft)


def _prepared(frames: np.ndarray, specification: dict[str, Any]) -> np.ndarray:
    """Local contrast, in units of its spread: cut at `level`, or kept as grey."""
    fine, coarse = specification["fine"], specification["coarse"]
    spread = local_contrast(frames[: round(SPLITS[0] * len(frames)) : 10], fine, coarse).std()
    prepared = np.empty_like(frames)
    for start in range(0, len(frames), 50):
        contrast = local_contrast(frames[start : start + 50], fine, coarse) / (spread or 1)
        prepared[start : start + 50] = (
            contrast > specification["level"]
            if specification["binarise"]
            else np.rint(127.5 * (1 + (contrast / GREY_RANGE).clip(-1, 1)))
        )
    return prepared
