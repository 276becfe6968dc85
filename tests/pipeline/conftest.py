"""Everything above the numeric core: data, settings, the DAG, MLflow and the command line."""

import os
import shutil

import numpy as np
import pytest
from filelock import FileLock
from harness import Project


@pytest.fixture(autouse=True, scope="session")
def shared_folder(tmp_path_factory):
    """One for all workers. The user's own cache and MLflow store are left alone."""
    base = tmp_path_factory.getbasetemp()
    folder = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GATEDRBM_CACHE", str(folder / "cache"))
        patch.setenv("MPLCONFIGDIR", str(folder / "matplotlib"))
        patch.setenv("NUMBA_NUM_THREADS", "1")
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        yield folder


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def finished(shared_folder, tmp_path):
    """A copy of a project in which `faces`, `experiments.filters` and `fig1` have been run."""
    original = shared_folder / "finished"
    with FileLock(shared_folder / "finished.lock"):
        if not (original / "ready").exists():
            original.mkdir(exist_ok=True)
            Project(original).reproduce("faces", "experiments.filters", "fig1", "--cores", 2)
            (original / "ready").touch()
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    return Project(tmp_path)
