"""Writing a file so that it is either whole or absent."""

import errno
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DISK_FULL = "The disk is full. Free some space, and run the same command again."


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a draft path with the same suffix, which becomes `path` if the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft{os.getpid()}-{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def explain(error: Exception) -> str:
    """An error as a sentence for the user."""
    if isinstance(error, MemoryError):
        return "There is not enough memory. Use fewer cores, or smaller settings."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if isinstance(error, OSError) and error.strerror and error.filename:
        return f"{error.filename}: {error.strerror}."
    # These carry a message for the user; anything else is a fault in the code.
    is_explained = isinstance(error, ValueError | OSError | FloatingPointError)
    return str(error) if is_explained else f"{type(error).__name__}: {error}"


def write_whole(path: str | Path, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def stamp(path: Path) -> str:
    """Changes when a file does, or any visible file in a folder."""
    if path.is_file() and path.stat().st_size < 2**24:  # quick enough to read at every call
        return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
    files = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    states = [
        (f.relative_to(path), f.stat().st_size, f.stat().st_mtime_ns) for f in files if f.is_file()
    ]
    return hashlib.sha256(repr(states).encode()).hexdigest()[:16]
