"""Running one job in this process, and keeping its record."""

import hashlib
import shutil
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path

from filelock import FileLock

from gatedrbm.artefacts.rows import read_rows
from gatedrbm.backend.files import explain
from gatedrbm.pipeline import layout
from gatedrbm.pipeline.records import Record, State
lazy from gatedrbm.artefacts.inputs import Inputs
lazy from gatedrbm.backend.devices import array_module, describe
lazy from gatedrbm.pipeline.gpus import least_busy

REPORT_EVERY = 0.5  # seconds


class Work:
    """A job in progress, as its stage sees it."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.settings = dict(record.settings)
        self.device: str = self.settings.pop("device", "cpu")
        self.outputs = {role: Path(path) for role, path in record.outputs.items()}
        # Keyed, so that a checkpoint made under other settings or code is never picked up.
        self.scratch = Path(layout.scratch(record.id), record.key)
        self._reported = 0.0

    def inputs(self) -> Inputs:
        return Inputs(self.record.inputs, self.record.seed or 0, self.device, self.progress)

    def tables(self) -> dict[str, list[dict[str, str]]]:
        """The rows of each experiment among the inputs."""
        return {
            role.removeprefix("tabulate/"): read_rows(files["table"])
            for role, files in self.record.inputs.items()
            if role.startswith("tabulate/")
        }

    def progress(self, share: float) -> None:
        self.record.progress = share
        if time.monotonic() - self._reported > REPORT_EVERY:
            self.report("running")

    def report(self, state: State) -> None:
        self.record.state, self.record.seconds = state, time.time() - self.record.started
        self.record.write(layout.status(self.record.id))
        self._reported = time.monotonic()


def run(job_id: str) -> int:
    """Carry out a job's order, in the folder of its named run, and return an exit status."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    record = Record.read(layout.order(job_id))
    if record is None:
        sys.exit(f"There is no order for {job_id}. Jobs are started by `gatedrbm reproduce`.")
    try:
        carry_out(record, lambda work: import_module(f"gatedrbm.stages.{record.stage}").run(work))
    except KeyboardInterrupt:
        return 130
    print(f"{record.id} finished in {record.seconds:.1f} s on the {record.device or 'cpu'}.")
    return 0


def carry_out(record: Record, action: Callable[[Work], None]) -> None:
    # A job that outlived a killed Snakemake may still be writing these files.
    with FileLock(layout.lock(record.id)):
        record.started, work = time.time(), Work(record)
        try:
            _attempt(work, action)
        except KeyboardInterrupt:
            work.report("killed")
            raise
        except Exception as error:
            record.error = explain(error)
            with suppress(OSError):  # the disk may be full
                work.report("failed")
            raise


def _attempt(work: Work, action: Callable[[Work], None]) -> None:
    record = work.record
    for other in work.scratch.parent.glob("*"):
        if other != work.scratch:
            shutil.rmtree(other)
    for path in work.outputs.values():
        for draft in path.parent.glob(f".draft*-{path.name}"):
            draft.unlink()
    with ExitStack() as claims:
        if "device" in record.settings:
            record.device = describe(xp := array_module(work.device))
            if xp.__name__ == "cupy":
                print(f"Using GPU {claims.enter_context(least_busy(xp))}.")
        work.report("running")
        action(work)
    first = next(iter(work.outputs.values()))
    record.digest = hashlib.sha256(first.read_bytes()).hexdigest()[:16] if first.is_file() else ""
    record.state, record.seconds, record.progress = "finished", time.time() - record.started, 1
    record.write(layout.receipt(record.id))  # first, so that whoever sees the status finds it
    work.report("finished")
