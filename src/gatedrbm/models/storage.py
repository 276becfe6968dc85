"""The model file: safetensors, with a versioned JSON header. Reading one never runs code."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from gatedrbm.backend.devices import Array, to_host
from gatedrbm.backend.files import write_whole

FORMAT_VERSION = 1


def write(path: str | Path, header: dict[str, Any], tensors: dict[str, Array]) -> None:
    # One metadata entry, because safetensors writes several in a random order.
    text = json.dumps({"format": FORMAT_VERSION, **header}, default=lambda value: value.item())
    on_host = {name: np.ascontiguousarray(to_host(array)) for name, array in tensors.items()}
    write_whole(path, save(on_host, metadata={"gatedrbm": text}))


def read(path: str | Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    if Path(path).is_dir():
        raise ValueError(f"{path} is a folder. Name a model's file, such as model.safetensors.")
    try:
        with safe_open(path, framework="numpy") as file:
            header = json.loads((file.metadata() or {})["gatedrbm"])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        is_newer = header["format"] > FORMAT_VERSION
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise damaged(path, error) from error
    if is_newer:
        raise ValueError(
            f"{path} has model format {header['format']}, and this gatedrbm reads up to "
            f"{FORMAT_VERSION}. Upgrade gatedrbm."
        )
    return header, tensors


def damaged(path: str | Path, cause: Exception) -> ValueError:
    return ValueError(
        f"{path} is damaged or is not a gatedrbm model ({cause}). Copy or train it again."
    )
