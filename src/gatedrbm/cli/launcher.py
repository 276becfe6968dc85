"""Running Snakemake, and showing how far its jobs are."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from argparse import Namespace
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import psutil
from rich.progress import (
    BarColumn,
    Progress,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)

from gatedrbm.backend.files import DISK_FULL, write_whole
from gatedrbm.cli import display
from gatedrbm.pipeline import layout
from gatedrbm.pipeline.jobs import Job
from gatedrbm.pipeline.records import Record
from gatedrbm.pipeline.request import Request
from gatedrbm.settings.loading import PROJECT

LOG = layout.log("snakemake")
MEMORY_A_JOB = 1.5 * 2**30  # bytes; the largest default job needs a little less
NEARLY_FULL = 20 * 2**20  # bytes; about what a failed write gives back
REFRESH = 0.5  # seconds


def launch(request: Request, targets: list[str], due: list[Job], options: Namespace) -> int:
    folder = request.folder
    write_whole(folder / layout.REQUEST, json.dumps(asdict(request), default=str))
    affordable = max(1, int(psutil.virtual_memory().total / MEMORY_A_JOB))
    cores = options.cores or min(os.process_cpu_count() or 1, affordable)
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *targets,
        "--snakefile",
        str(PROJECT / "Snakefile"),
    ]
    command += ["--configfile", layout.REQUEST, "--cores", str(cores)]
    if options.force:
        command += ["--forcerun", *(layout.receipt(job.id) for job in due)]
    # Snakemake runs inside the run's folder, where a relative profile would not be found.
    command += [_resolved(argument) for argument in options.snakemake]

    # A shell's background jobs ignore this signal, and Snakemake would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    (folder / LOG).parent.mkdir(exist_ok=True)
    with (folder / LOG).open("wb") as log:
        started = time.time()
        with subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        ) as snakemake:
            try:
                n_started = _watch(snakemake, folder, due, started)
            except KeyboardInterrupt:
                display.say("Stopping. The same command will carry on from here.")
                _interrupt(snakemake)
                raise
    said = (folder / LOG).read_text(errors="replace")
    if options.snakemake and not n_started:  # --dag, --list-rules and the like
        sys.stdout.write(said)
    for line in said.splitlines():
        if line.startswith("MLflow is behind"):
            display.say(line)
    return int(snakemake.returncode != 0)


def silent_cause(folder: Path) -> str:
    """Why a job stopped without a word. On a full disk it cannot write one."""
    if _is_full(folder):
        return DISK_FULL
    return "It was killed, perhaps for lack of memory. The same command will carry on."


def last_words(folder: Path) -> str:
    if _is_full(folder):
        return DISK_FULL
    lines = (folder / LOG).read_text(errors="replace").splitlines()
    return "\n".join([f"Snakemake stopped. The end of {folder / LOG}:", *lines[-12:]])


def _is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < NEARLY_FULL


def _resolved(argument: str) -> str:
    found = [base / argument for base in (Path.cwd(), PROJECT) if "/" in argument]
    return next((str(path) for path in found if path.exists()), argument)


def _watch(snakemake: subprocess.Popen[bytes], folder: Path, due: list[Job], started: float) -> int:
    """Bars in a terminal, and a line a job elsewhere. Returns how many jobs were seen to start."""
    waiting = {job.id: folder / layout.status(job.id) for job in due}
    bars: dict[str, TaskID] = {}
    columns = (
        TextColumn("{task.description:34}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    is_live = display.console.is_terminal
    with Progress(
        *columns, console=display.console, auto_refresh=False, transient=True, disable=not is_live
    ) as progress:
        total, is_over = progress.add_task("starting", total=len(due)), False
        while not is_over:
            with suppress(subprocess.TimeoutExpired):
                is_over = snakemake.wait(REFRESH) is not None
            for job_id, path in list(waiting.items()):
                if not (record := _attempt(path, started)):
                    continue
                if job_id not in bars:
                    bars[job_id] = progress.add_task(f"  {job_id}", total=1)
                    if not is_live and record.state == "running":
                        display.say(f"{'':9} {job_id} started")
                progress.update(bars[job_id], completed=record.progress)
                if record.state != "running":
                    progress.remove_task(bars[job_id])
                    del waiting[job_id]
                    count = f"[{len(due) - len(waiting)}/{len(due)}]"
                    if not is_live or record.state != "finished":
                        display.say(
                            f"{count:9} {job_id} {record.state} after {record.seconds:.1f} s"
                        )
            done = len(due) - len(waiting)
            label = f"{done} of {len(due)} jobs" if waiting else "updating MLflow"
            progress.update(total, completed=done, description=label, refresh=True)
    return len(bars)


def _attempt(status: Path, since: float) -> Record | None:
    if not status.exists() or status.stat().st_mtime < since - 2:  # some disks round file times
        return None
    record = Record.read(status)
    return record if record and record.started >= since else None


def _interrupt(snakemake: subprocess.Popen[bytes]) -> None:
    """Do what Ctrl-C does, for a signal that reached this process alone."""
    with suppress(psutil.Error):
        for process in [
            psutil.Process(snakemake.pid),
            *psutil.Process(snakemake.pid).children(True),
        ]:
            with suppress(psutil.Error, ProcessLookupError):
                if os.getsid(process.pid) == os.getsid(0):  # MLflow's follower has work left
                    process.send_signal(signal.SIGINT)
    snakemake.wait()
