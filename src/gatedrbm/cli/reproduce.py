"""`gatedrbm reproduce`: bring some targets up to date."""

import time
from argparse import Namespace
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gatedrbm.cli import display
from gatedrbm.pipeline import layout
from gatedrbm.pipeline.jobs import Job, stale
from gatedrbm.pipeline.records import Record
from gatedrbm.pipeline.request import Request
from gatedrbm.settings.loading import anchored, override, read
from gatedrbm.tracking import follower
lazy from gatedrbm.backend.devices import array_module, describe
lazy from gatedrbm.cli import launcher


def run(options: Namespace) -> int:
    request = request_from(options, grid={})
    status = bring_up_to_date(request, options)
    if not options.dry_run and (request.folder / "report.html").exists():
        display.scorecard(request.folder)
        display.say(f"Tables: {request.folder / 'metrics'}")
        display.say(f"Report: {request.folder / 'report.html'}")
    display.errors_last()
    return status


def request_from(options: Namespace, grid: dict[str, list[Any]]) -> Request:
    layers = [anchored(read(path), path.parent) for path in options.config]
    layers += [anchored(override(assignment), Path.cwd()) for assignment in options.set]
    layers += [{"device": options.device}] if options.device else []
    return Request(options.preset, options.name, str(options.out), layers, grid)


def bring_up_to_date(request: Request, options: Namespace) -> int:
    targets = options.targets or ["all"]
    request.select(targets)  # every mistake is found before anything is written
    if options.dry_run:
        display.reasons(_due(request, targets, options.force))
        return 0
    # On a cluster the GPUs are elsewhere.
    if not options.snakemake and any(plan.device == "gpu" for plan in request.plans):
        array_module("gpu")

    with _turn(request, layout.COMMAND_LOCK):
        with _turn(request, layout.RUN_LOCK):  # plain Snakemake, or what a kill left running
            pass
        due = _due(request, targets, options.force)
        if not due and not options.snakemake:
            display.say("Everything is up to date.")
            follower.catch_up(request.folder)
            return 0
        device = request.plans[0].device
        where = (
            "the cluster's nodes"
            if options.snakemake and device == "gpu"
            else f"the {describe(array_module(device))}"
        )
        display.say(f"Running {len(due)} jobs in {request.folder}, on {where}.")
        for job, reason in [item for item in due.items() if " -> " in item[1]][:5]:
            display.say(f"Replacing {job.id} ({reason}). MLflow keeps earlier results.")
        started = time.time()
        status = launcher.launch(request, targets, list(due), options)
    if status:
        _explain_failure(request, list(due), started)
    return status


def _due(request: Request, targets: list[str], force: bool) -> dict[Job, str]:
    forced = {job for job in request.select(targets) if force and job.stage != "download"}
    return stale(request.jobs(targets), request.folder, forced)


def _turn(request: Request, name: str) -> AbstractContextManager[object]:
    lock = FileLock(request.folder / name)
    try:
        return lock.acquire(timeout=0.2)
    except Timeout:
        display.say(f"Waiting for another run that is using {request.folder}.")
        return lock.acquire()


def _explain_failure(request: Request, jobs: list[Job], started: float) -> None:
    """One message a cause, however many jobs it stopped."""
    causes: dict[str, list[str]] = {}
    for job in jobs:
        record = Record.read(request.folder / layout.status(job.id))
        if record and record.started >= started and record.state != "finished":
            cause = record.error or launcher.silent_cause(request.folder)
            causes.setdefault(cause, []).append(job.id)
    for cause, ids in causes.items():
        more = f" and {len(ids) - 1} more" if len(ids) > 1 else ""
        display.error(
            f"{ids[0]}{more} failed. {cause} (Log: {request.folder / layout.log(ids[0])})"
        )
    if not causes:
        display.error(launcher.last_words(request.folder))
