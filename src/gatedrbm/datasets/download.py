"""Getting a verified copy of a published file."""

import hashlib
import os
from pathlib import Path

import pooch

from gatedrbm.datasets.sources import Source

MIRROR, CACHE = "GATEDRBM_DATA_MIRROR", "GATEDRBM_CACHE"


class UnavailableError(OSError):
    """A file could not be had from any of its sources."""


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE) or pooch.os_cache("gatedrbm")).expanduser()


def fetch(source: Source, progress: object = False) -> Path:
    """The path of a copy whose checksum is right. `progress` is pooch's `progressbar`."""
    checksums = list(dict.fromkeys(source.urls.values()))
    cache = cache_folder()
    mirror = os.environ.get(MIRROR, "")
    if not mirror:
        path, attempts = cache / source.path, list(source.urls.items())
    elif mirror.startswith(("http://", "https://")):
        # A cache of its own, so that the mirror really is the only source.
        path = cache / "mirrors" / hashlib.sha256(mirror.encode()).hexdigest()[:12] / source.path
        attempts = [(f"{mirror.rstrip('/')}/{source.path}", sha256) for sha256 in checksums]
    else:
        path, attempts = Path(mirror).expanduser() / source.path, []

    if path.is_file() and pooch.file_hash(path) in checksums:
        return path
    failures = [f"{path}: {'wrong checksum' if path.exists() else 'no such file'}"]
    downloader = pooch.HTTPDownloader(progressbar=progress, timeout=(10, 30))
    for url, sha256 in attempts:
        try:
            # pooch downloads to a temporary name, and renames only after the checksum holds.
            return Path(pooch.retrieve(url, sha256, path.name, path.parent, downloader=downloader))
        except ValueError:
            failures.append(f"{url}: wrong checksum")
        except OSError as error:
            failures.append(f"{url}: {error.strerror or type(error).__name__}")
    raise UnavailableError(
        f"Could not get {source.path} ({'; '.join(failures)}). Download it from "
        f"{next(iter(source.urls))} and save it as {path}, or set {MIRROR} to a folder or URL "
        f"that holds {source.path}."
    )
