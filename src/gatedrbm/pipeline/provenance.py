"""Which code and which machine made a result."""

import os
import platform
import shutil
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path

lazy import psutil
lazy from llvmlite.binding import get_host_cpu_name

from gatedrbm import __version__

LIBRARIES = "numpy", "scipy", "numba", "scikit-learn", "snakemake", "mlflow", "matplotlib", "av"


@cache
def commit() -> str:
    """The checkout's commit, marked if it has been edited; an installed copy has its version."""
    checkout = Path(__file__).resolve().parents[3]
    if not (checkout / ".git").exists() or not shutil.which("git"):
        return f"v{__version__}"
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    found = subprocess.run(command, cwd=checkout, capture_output=True, text=True, check=False)
    return found.stdout.strip() or f"v{__version__}"


def versions() -> dict[str, str]:
    own = {"gatedrbm": __version__, "Python": platform.python_version()}
    return own | {library: version(library) for library in LIBRARIES}


def hardware() -> str:
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"{os.process_cpu_count()} cores ({platform.machine()}, {get_host_cpu_name()}), "
        f"{memory:.0f} GiB of memory, {platform.system()}"
    )
