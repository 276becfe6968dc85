"""Hashes of what a job depends on. Comments, docstrings and layout do not count as code."""

import ast
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

SOURCE_ROOT = Path(__file__).resolve().parents[2]

# This one only opens the results of other jobs, whose own keys cover the code that it calls.
READER = "gatedrbm.artefacts.inputs"
# Scheduling and progress reports change no result.
IGNORED = "gatedrbm.pipeline."


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


@cache
def code_used_by(*modules: str) -> dict[str, str]:
    """A hash for each of the package's modules that these import, directly or not."""
    hashes: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        if (module := waiting.pop()) not in hashes and not module.startswith(IGNORED):
            hashes[module], imports = _read(module)
            waiting += imports if module != READER else []
    return dict(sorted(hashes.items()))


def _source(module: str) -> Path:
    stem = SOURCE_ROOT.joinpath(*module.split("."))
    return stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")


@cache
def _read(module: str) -> tuple[str, list[str]]:
    path = _source(module)
    tree = ast.parse(path.read_bytes(), path)
    imports: list[str] = []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                imports += [name.name for name in names]
            case ast.ImportFrom(str(parent), names) if parent.startswith("gatedrbm"):
                children = (f"{parent}.{name.name}" for name in names)
                imports += [child if _source(child).exists() else parent for child in children]
            case ast.Module() | ast.ClassDef() | ast.FunctionDef() if ast.get_docstring(node):
                del node.body[0]
    # A template or CUDA file beside a module is part of it.
    beside = (path.with_suffix(suffix) for suffix in (".html", ".cu"))
    content = [ast.dump(tree), *(file.read_text() for file in beside if file.exists())]
    return digest(content), [name for name in imports if name.startswith("gatedrbm")]
