"""One invocation of Snakemake: what its rules look up, and what happens around its jobs."""

import atexit
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from filelock import FileLock, Timeout

from gatedrbm.backend.files import write_whole
from gatedrbm.pipeline import layout, provenance
from gatedrbm.pipeline.jobs import Job
from gatedrbm.pipeline.request import Request
from gatedrbm.settings.loading import dump
from gatedrbm.settings.schema import SettingsError
from gatedrbm.tracking import follower

JOB_COMMAND = [sys.executable, "-m", "gatedrbm.stages"]


class Session:
    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self._follower: subprocess.Popen[bytes] | None = None
        try:
            self.request = Request.from_snakemake(workflow.config)
            self.targets = list(self.request.plans[0].targets)
        except SettingsError as error:
            sys.exit(f"Error: {error}")
        self.folder = self.request.folder
        self._lock = FileLock(self.folder / layout.RUN_LOCK, thread_local=False)
        # Snakemake calls no handler when it has nothing to do, yet MLflow may be behind.
        atexit.register(self._finish)

    # For the rules

    def job(self, stage: str, wildcards: Any) -> Job:
        return self._jobs[layout.job_id(stage).format(**dict(wildcards.items()))]

    def files_of(self, target: str) -> Callable[[Any], list[str]]:
        def files(wildcards: Any) -> list[str]:
            return [path for job in self.request.jobs([target]) for path in job.files]

        return files

    def inputs(self, stage: str) -> Callable[[Any], list[str]]:
        def files(wildcards: Any) -> list[str]:
            return [path for need in self.job(stage, wildcards).needs for path in need.files]

        return files

    def causes(self, stage: str) -> dict[str, Callable[[Any], Any]]:
        """As `params`, these make Snakemake rerun a job when one of them changes."""

        def lookup(cause: str) -> Callable[[Any], Any]:
            return lambda wildcards: self.job(stage, wildcards).causes[cause]

        return {cause: lookup(cause) for cause in ("settings", "code", "upstream")}

    @cached_property
    def _jobs(self) -> dict[str, Job]:
        named = [name for name in self._workflow.dag_settings.targets if name in self.targets]
        asked = self.request.jobs(named or ["all"])
        return {job.id: job for jobs in (*(p.jobs for p in self.request.plans), asked) for job in jobs}

    # Around the jobs

    def start(self) -> None:
        """Take the folder, and hand out the orders for the jobs that Snakemake is about to run."""
        try:
            self._lock.acquire(timeout=1)
        except Timeout:
            sys.exit(f"Error: another run is using {self.folder}. Wait for it, or use a new name.")
        for plan in self.request.plans[1:] or self.request.plans:
            write_whole(self.folder / plan.variant / "config.yaml", dump(plan.settings))
        due = (job for job in self._workflow.dag.needrun_jobs() if job.name in layout.OUTPUTS)
        self._order(self.job(job.name, job.wildcards) for job in due)
        self._follower = follower.start(self.folder)

    def _order(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            # From here on its old files must not pass for results, even if this run is killed.
            (self.folder / layout.receipt(job.id)).unlink(missing_ok=True)
            if job.stage in layout.SUMMARY_STAGES:
                for path in job.outputs.values():
                    (self.folder / path).unlink(missing_ok=True)
            job.order(provenance.commit()).write(self.folder / layout.order(job.id))

    def _finish(self) -> None:
        """Sum up whatever exists, even after a failure, and let MLflow catch up."""
        workflow = self._workflow
        if not self._lock.is_locked:
            if workflow.is_main_process and workflow.execution_settings and not workflow.dryrun:
                follower.catch_up(self.folder)
            return
        if self._follower:
            for job in self.request.summaries([]):
                if job.why_stale(self.folder):
                    self._order([job])
                    subprocess.run([*JOB_COMMAND, job.id], cwd=self.folder, check=False)
            follower.stop(self._follower)
        self._lock.release()
