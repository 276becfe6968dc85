"""The paths that environment variables name. Jobs run in another folder than the user's command."""

import os
from pathlib import Path

# Each variable, and what comes before the path in its value.
PATHS = {"GATEDRBM_DATA_MIRROR": "", "GATEDRBM_CACHE": "", "MLFLOW_TRACKING_URI": "sqlite:///"}


def make_absolute() -> None:
    for name, prefix in PATHS.items():
        value = os.environ.get(name, "")
        path = value.removeprefix(prefix)
        if path and value.startswith(prefix) and "://" not in path:
            os.environ[name] = prefix + str(Path(path).expanduser().absolute())
