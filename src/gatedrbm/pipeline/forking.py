"""Each job in a process of its own, forked from one that has already imported what jobs need.

Importing Numba, pandas or matplotlib afresh would take longer than most jobs do.
"""

import multiprocessing
import os
import sys
import threading
from collections.abc import Iterable
from importlib import import_module
from multiprocessing import connection, forkserver
from pathlib import Path

from gatedrbm.pipeline.jobs import Job

_CONTEXT = multiprocessing.get_context("forkserver")
# Starting a process polls the others, and an exit status that is read twice becomes 255.
_POLLING = threading.Lock()
_FIRST = "gatedrbm.pipeline.one_thread", "__main__", "gatedrbm.pipeline.worker"
_BY_STAGE = {
    "train": ["gatedrbm.backend.warm_up", "gatedrbm.artefacts.inputs"],
    "evaluate": ["gatedrbm.backend.warm_up", "gatedrbm.models.loading"],
    "figure": [
        "matplotlib.backends.backend_agg",
        "matplotlib.backends.backend_pdf",
        "fontTools.subset",
    ],
}


class JobError(Exception):
    """The job's log and status say why."""


def prepare(jobs: Iterable[Job]) -> None:
    modules = {name: None for job in jobs for name in (*job.code, *_BY_STAGE.get(job.stage, ()))}
    _CONTEXT.set_forkserver_preload([*_FIRST, *modules], on_error="ignore")
    forkserver.ensure_running()


def run(job_id: str, log: str) -> None:
    process = _CONTEXT.Process(target=_logged, args=(job_id, log))
    with _POLLING:
        process.start()
    connection.wait([process.sentinel])
    with _POLLING:
        process.join()
    if process.exitcode:
        raise JobError(f"{job_id} ended with status {process.exitcode}; see {Path(log).absolute()}")


def _logged(job_id: str, log: str) -> None:
    import_module(_FIRST[0])
    with Path(log).open("wb") as file:
        for stream in sys.stdout, sys.stderr:
            os.dup2(file.fileno(), stream.fileno())
    sys.exit(import_module("gatedrbm.pipeline.worker").run(job_id))
